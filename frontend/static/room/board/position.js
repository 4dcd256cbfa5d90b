/** Where the camera starts, and links to a position: /r/slug#at=x,y,scale. */

import { effect, untracked } from "@preact/signals";
import { scene } from "../replica/client.js";
import { address } from "../session/state.js";
import { camera, fitPattern, navigate } from "./view.js";

export function positionLink() {
  const { x, y, scale } = camera.value;
  return `${address}#at=${Math.round(x)},${Math.round(y)},${Number(scale.toPrecision(3))}`;
}

function goToLinkedPosition() {
  const [x, y, scale] = (new URLSearchParams(location.hash.slice(1)).get("at") ?? "").split(",").map(Number);
  const isPosition = Number.isSafeInteger(Math.round(x)) && Number.isSafeInteger(Math.round(y)) && scale > 0;
  if (isPosition) navigate(camera.value.with({ x, y, scale }));
  return isPosition;
}

addEventListener("hashchange", goToLinkedPosition);

const stopWaiting = effect(() => {
  if (!scene.value) return;
  stopWaiting();
  untracked(() => goToLinkedPosition() || fitPattern());
});
