/** The front page: a live soup, New room, and the rooms that there are. */
import { render } from "preact";
import { Player } from "../life/player.js";
import { html } from "../shared/ui.js";
import { find, onPress, onSubmit } from "./dom.js";
import { PlayButton } from "./player-controls.js";
import { openNewRoom, Rooms } from "./rooms.js";

const soup = find("#soup", HTMLElement);
const cellPixels = Math.max(6, Math.round(soup.clientWidth / 150));
const player = new Player(find("canvas", HTMLCanvasElement, soup), {
  soup: {
    width: Math.ceil(soup.clientWidth / cellPixels),
    height: Math.ceil(soup.clientHeight / cellPixels),
    density: 0.22,
  },
  speed: 12,
  cover: true,
  look: { age: true, glow: true },
});
player.autoplay();
player.frame.subscribe(({ generation }) => {
  find("#soup-generation", HTMLElement).textContent = generation.toLocaleString();
});
soup.addEventListener("click", () => player.reset());
render(html`<${PlayButton} player=${player} look="quiet" />`, find("#soup-pause", HTMLElement));

onPress("#new-room", () => openNewRoom({}));
// The board is small enough for people's patterns to meet.
onPress("#new-coloured-room", () => openNewRoom({ colours: true, width: 128, height: 96 }));

const form = find("#board-form", HTMLFormElement);
const size = find("#size", HTMLFieldSetElement);
const offerSize = (/** @type {boolean} */ hasSize) => Object.assign(size, { disabled: !hasSize, hidden: !hasSize });
form.addEventListener("change", () => offerSize(new FormData(form).get("topology") !== "infinite"));
form.addEventListener("reset", () => offerSize(true));
onSubmit(form, (fields) => openNewRoom(Object.fromEntries([...fields].filter(([, value]) => value))));

const rooms = find("#rooms", HTMLElement);
render(
  html`
    ${"hasPerson" in rooms.dataset && html`<${Rooms} title="Your rooms" mine />`}
    <${Rooms} title="Live now" whenEmpty="Nobody is in a public room just now. Make yours public and it shows here." />
  `,
  rooms,
);
