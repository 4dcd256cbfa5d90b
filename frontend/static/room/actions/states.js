/** Choosing the state to draw in. */

import { effect } from "@preact/signals";
import { isHistoryOn } from "../editing/configuring.js";
import { letGo } from "../editing/stamp.js";
import { chosenState, chosenTool } from "../editing/state.js";
import { rule } from "../replica/client.js";
import { eraser } from "../tools/eraser.js";
import { marker } from "../tools/marker.js";
import { pencil } from "../tools/pencil.js";
import { addActions } from "./registry.js";

const SAME_NUMBER_MILLISECONDS = 800;

let typed = { number: 0, at: -Infinity };

/** State 0 is the eraser's. @param {number} state */
export function chooseState(state) {
  if (state) chosenState.value = state;
  if (!state) chosenTool.value = eraser;
  else if ([eraser, marker].includes(chosenTool.value) || chosenTool.value.power !== "draw") chosenTool.value = pencil;
}

/** Digits in quick succession make one number, if the rule has that state. @param {number} digit */
function typeDigit(digit) {
  const at = performance.now();
  const longer = at - typed.at < SAME_NUMBER_MILLISECONDS ? 10 * typed.number + digit : digit;
  typed = { number: longer < rule.value.states ? longer : digit, at };
  if (typed.number < rule.value.states) chooseState(typed.number);
}

effect(() => {
  if (chosenTool.value === marker && !isHistoryOn()) chosenTool.value = pencil;
});

addActions("Tools", [
  {
    id: marker.id,
    label: marker.label,
    icon: marker.icon,
    keys: [marker.key],
    power: "draw",
    when: isHistoryOn,
    pressed: () => chosenTool.value === marker,
    run() {
      letGo();
      chosenTool.value = chosenTool.value === marker ? pencil : marker;
    },
  },
  {
    id: "state",
    label: "Draw in that state, under a rule of more than two",
    keys: [..."0123456789"],
    hint: "1, 2, …",
    power: "draw",
    when: () => rule.value.states > 2,
    run: (event) => typeDigit(Number(event?.key)),
  },
]);
