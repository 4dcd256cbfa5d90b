/** The dialog on a pattern's page that makes a picture to order. */
import { render } from "preact";
import { fileFrom, saveFile } from "../shared/files.js";
import { PictureMaker } from "../shared/picture-maker.js";
import { html } from "../shared/ui.js";
import { find } from "./dom.js";
import { slug } from "./pattern-player.js";

const root = find("#picture .dialog-body", HTMLElement);

/** @type {Parameters<typeof PictureMaker>[0]} */
const props = {
  draw: (kind, query, signal) => fileFrom("GET", `/p/${slug}.${kind}`, { query, signal }),
  save: (picture, kind) => saveFile(picture, `${root.dataset.stem}.${kind}`),
  hasBoard: "hasBoard" in root.dataset,
};

// Nothing is drawn until the dialog opens. This captures, so that there is a control to focus by then.
find('[data-opens="picture"]', HTMLElement).addEventListener(
  "click",
  () => render(html`<${PictureMaker} ...${props} />`, root),
  { capture: true },
);
