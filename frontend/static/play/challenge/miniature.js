/** A small picture of a challenge's board, on a card or on the wall. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Marks } from "./marks.js" */
import { Planes } from "../../life/engine/planes.js";
import { decodeBase64, isHexagonal, LIFE } from "../../life/engine/rules.js";
import { Camera } from "../../life/view/camera.js";
import { HexPen } from "../../life/view/hex-pen.js";
import { contextOf, Palette } from "../../life/view/palette.js";
import { Pen } from "../../life/view/pen.js";
import { theme } from "../../shared/theme.js";
import { drawMarks } from "./marks.js";

/** @typedef {{view: Box, planes: string}} Picture The view's cells as in a key frame, in base64 */
/** @typedef {Marks & {slug: string, picture: Picture & {colours: (string | null)[], neighbourhood: string}}} Card */

const GRID_FROM_SCALE = 8;

/** The challenges that this page is about. @type {Card[]} */
export const cards = JSON.parse(document.getElementById("cards")?.textContent ?? "[]");

/** @param {Picture} picture */
export const planesOf = ({ view, planes }) => new Planes(view, new Int32Array(decodeBase64(planes).buffer));

export class Miniature {
  #camera = new Camera();
  /** @type {Palette | null} */
  #palette = null;

  /** @param {HTMLCanvasElement} canvas @param {Card} card @param {Picture | null} picture */
  constructor(canvas, card, picture = card.picture) {
    this.canvas = canvas;
    this.card = card;
    this.picture = picture;
    const hexagonal = isHexagonal({ ...LIFE, neighbourhood: card.picture.neighbourhood });
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.#camera = new Camera({ width: contentRect.width, height: contentRect.height, hexagonal });
      [canvas.width, canvas.height] = [contentRect.width * devicePixelRatio, contentRect.height * devicePixelRatio];
      this.show(this.picture);
    });
    sizes.observe(canvas);
    const forgetTheme = theme.subscribe(() => {
      this.#palette = new Palette(document.body, card.picture.colours);
      this.show(this.picture);
    });
    this.destroy = () => {
      sizes.disconnect();
      forgetTheme();
    };
  }

  /** @param {Picture | null} picture */
  show(picture) {
    this.picture = picture;
    if (!picture || !this.#palette) return;
    const [context, camera] = [contextOf(this.canvas), this.#camera.fitted(picture.view)];
    const pen = new (camera.hexagonal ? HexPen : Pen)(context, camera, this.#palette, devicePixelRatio);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillBox(camera.box, pen.palette.background);
    pen.fillDrawing(planesOf(picture).drawing());
    if (camera.scale >= GRID_FROM_SCALE) pen.drawGrid(camera.box, 1);
    drawMarks(pen, this.card, { small: true });
  }
}
