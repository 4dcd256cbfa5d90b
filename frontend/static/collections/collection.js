/** A collection's page, for anyone. */
import { fileFrom, saveFile } from "../shared/files.js";
import { find, onPress } from "../site/dom.js";
import { openNewRoom } from "../site/rooms.js";

const LONGEST_ROOM_NAME = 80;

const { slug, name = "" } = find("#collection", HTMLElement).dataset;

export const path = `collections/${slug}/`;

onPress("#use", () => openNewRoom({ name: [...name].slice(0, LONGEST_ROOM_NAME).join("") }, `?collection=${slug}`));

onPress("#zip", async () => saveFile(await fileFrom("GET", `${path}zip/`), `${name}.zip`));
