/** The glow is the cells again, blurred while they are small, which costs little. */

/** @import { Palette } from "./palette.js" */
/** @import { CellImage } from "./raster.js" */
import { contextOf, sized } from "./palette.js";

const HALO_PIXELS = 6; // of the window, to one of the blurred image
const GRAIN_PIXELS = 3; // a step this small in the glow is not seen

/** Blending is dear where there is no GPU, so it is done on an image with a fraction of the window's pixels. */
export class Glow {
  #halo = contextOf(document.createElement("canvas"), { alpha: false });
  #lit = contextOf(document.createElement("canvas"), { alpha: false });

  /** @param {CellImage} image @param {number} scale Pixels to a cell @param {Palette} palette @returns {CellImage} */
  around({ canvas, box, width, height }, scale, palette) {
    const pixelsToSquare = (box.width * scale) / width;
    const shrink = Math.min(pixelsToSquare / HALO_PIXELS, 2);
    const halo = sized(this.#halo, Math.ceil(width * shrink), Math.ceil(height * shrink));
    Object.assign(halo, { fillStyle: palette.background, filter: "none" });
    halo.fillRect(0, 0, halo.canvas.width, halo.canvas.height);
    halo.filter = "blur(1.2px)";
    halo.drawImage(canvas, 0, 0, width, height, 0, 0, halo.canvas.width, halo.canvas.height);

    const grain = Math.ceil(pixelsToSquare / GRAIN_PIXELS);
    const [across, down] = [width * grain, height * grain];
    const lit = sized(this.#lit, across, down);
    Object.assign(lit, { imageSmoothingEnabled: true, globalCompositeOperation: "source-over" });
    lit.drawImage(halo.canvas, 0, 0, across, down);
    lit.imageSmoothingEnabled = false;
    lit.globalCompositeOperation = palette.isDark ? "lighten" : "darken";
    lit.drawImage(canvas, 0, 0, width, height, 0, 0, across, down);
    return { canvas: lit.canvas, box, width, height, grain };
  }
}
