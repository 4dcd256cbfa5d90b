/** The dialogs on a pattern's page that make a picture or a population series to order. */
import { fileFrom, saveFile } from "../shared/files.js";
import { PictureMaker } from "../shared/picture-maker.js";
import { SeriesForm } from "../shared/series.js";
import { html } from "../shared/ui.js";
import { fillWhileOpen } from "./dialogs.js";
import { slug } from "./pattern-player.js";

fillWhileOpen("picture", (data) => {
  /** @type {Parameters<typeof PictureMaker>[0]} */
  const props = {
    draw: (kind, query, signal) => fileFrom("GET", `/p/${slug}.${kind}`, { query: { ...query, wait: false }, signal }),
    save: (picture, kind) => saveFile(picture, `${data.stem}.${kind}`),
    hasBoard: "hasBoard" in data,
  };
  return html`<${PictureMaker} ...${props} />`;
});

const loadSeries = (/** @type {object} */ asking) => fileFrom("GET", `patterns/${slug}/population/`, asking);
fillWhileOpen("series", ({ name }) => html`<${SeriesForm} name=${name} load=${loadSeries} />`);
