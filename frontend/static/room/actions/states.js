/** Choosing the state to draw in. */

import { chosenState, chosenTool } from "../editing/state.js";
import { rule } from "../replica/client.js";
import { eraser } from "../tools/eraser.js";
import { pencil } from "../tools/pencil.js";
import { addActions } from "./registry.js";

const SAME_NUMBER_MILLISECONDS = 800;

let typed = { number: 0, at: -Infinity };

/** State 0 is the eraser's. @param {number} state */
export function chooseState(state) {
  if (state) chosenState.value = state;
  if (!state) chosenTool.value = eraser;
  else if (chosenTool.value === eraser || chosenTool.value.power !== "draw") chosenTool.value = pencil;
}

/** Digits in quick succession make one number, if the rule has that state. @param {number} digit */
function typeDigit(digit) {
  const at = performance.now();
  const longer = at - typed.at < SAME_NUMBER_MILLISECONDS ? 10 * typed.number + digit : digit;
  typed = { number: longer < rule.value.states ? longer : digit, at };
  if (typed.number < rule.value.states) chooseState(typed.number);
}

addActions("Tools", [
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
