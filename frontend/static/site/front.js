/** The front page: a live soup, New room, and the rooms that there are. */
import { render } from "preact";
import { html } from "../shared/ui.js";
import { find, onPress, onSubmit } from "./dom.js";
import { openNewRoom, Rooms } from "./rooms.js";
import { PlayButton, Playback } from "./transport.js";

const soup = find("#soup", HTMLElement);
const cellPixels = Math.max(6, Math.round(soup.clientWidth / 150));
const playback = new Playback(find("canvas", HTMLCanvasElement, soup), {
  soup: {
    width: Math.ceil(soup.clientWidth / cellPixels),
    height: Math.ceil(soup.clientHeight / cellPixels),
    density: 0.22,
  },
  speed: 12,
  cover: true,
  look: { age: true, glow: true },
});
playback.autoplay();
playback.frame.subscribe(({ generation }) => {
  find("#soup-generation", HTMLElement).textContent = generation.toLocaleString();
});
soup.addEventListener("click", () => playback.player.reset());
render(html`<${PlayButton} playback=${playback} look="quiet" />`, find("#soup-pause", HTMLElement));

onPress("#new-room", () => openNewRoom({}));

const form = find("#board-form", HTMLFormElement);
form.addEventListener("change", () => {
  const size = find("#size", HTMLFieldSetElement);
  size.disabled = size.hidden = new FormData(form).get("topology") === "infinite";
});
onSubmit(form, (fields) => openNewRoom(Object.fromEntries([...fields].filter(([, value]) => value))));

const rooms = find("#rooms", HTMLElement);
render(
  html`
    ${"hasPerson" in rooms.dataset && html`<${Rooms} title="Your rooms" mine />`}
    <${Rooms} title="Live now" whenEmpty="Nobody is in a public room just now. Make yours public and it shows here." />
  `,
  rooms,
);
