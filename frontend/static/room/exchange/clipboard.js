/** Copy, cut, paste and drop. They use the browser's own events, which need no permission and work on plain http. */

import { signal } from "@preact/signals";
import { decodeRle } from "../../life/rle.js";
import { copyText } from "../../shared/clipboard.js";
import { tableIn } from "../../shared/rule-files.js";
import { attempt, toast } from "../../shared/toasts.js";
import { isTyping } from "../actions/focus.js";
import { deleteSelection, fetchRegion, visibleRle } from "../editing/selection.js";
import { float } from "../editing/stamp.js";
import { shapeOf } from "../editing/stamp-shape.js";
import { selection } from "../editing/state.js";
import { rule } from "../replica/client.js";
import { board, can } from "../session/state.js";
import { dialog } from "../ui/slots.js";
import { FORMATS } from "./exporting.js";
import { importPattern } from "./importing.js";
import { ownTable } from "./own-table.js";
import { isMacrocell } from "./reading.js";

const LONGEST_TO_DECODE = 50_000;

/** What we last copied, for the Paste button: a page may not read the clipboard unasked. */
const copied = signal("");

/** @param {{cuts: boolean, event?: ClipboardEvent}} options */
export async function copySelection({ cuts, event }) {
  const box = selection.value;
  if (!box) return;
  const visible = visibleRle(box);
  if (visible && event) event.clipboardData?.setData("text/plain", visible);
  copied.value = visible ?? (await fetchRegion(box));
  const isOnClipboard = (visible && event) || (await copyText(copied.value));
  if (cuts) await deleteSelection(box);
  else
    toast(
      isOnClipboard
        ? `Copied as ${FORMATS[isMacrocell(copied.value) ? "mc" : "rle"].label}.`
        : "Copied for the Paste button.",
    );
}

export function hasCopied() {
  return copied.value !== "";
}

/** @param {string} text */
export function pasteText(text = copied.value) {
  const isOurs = text === copied.value && text.length <= LONGEST_TO_DECODE && can("draw");
  const isSameRule =
    isOurs && text.split("\n", 1)[0].endsWith(` ${board.value?.rule}`) && tableIn(text) === ownTable.value;
  const shape = isSameRule && board.value && shapeOf(decodeRle(text), board.value.rule, rule.value);
  return shape ? float({ ...shape, name: "Copy" }) : importPattern(text);
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  if (!selection.value || isTyping(event.target) || String(getSelection())) return;
  event.preventDefault();
  attempt(() => copySelection({ cuts: event.type === "cut" && can("draw"), event }));
}

document.addEventListener("copy", onCopy);
document.addEventListener("cut", onCopy);

document.addEventListener("paste", (event) => {
  const file = event.clipboardData?.files[0];
  const text = event.clipboardData?.getData("text/plain").trim() && event.clipboardData.getData("text/plain");
  if (isTyping(event.target) || !(text || file)) return;
  event.preventDefault();
  attempt(() => (text ? pasteText(text) : file && importPattern(file)));
});

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const file =
    event.dataTransfer?.files[0] ?? (isTyping(event.target) ? "" : event.dataTransfer?.getData("text/plain"));
  if (!file) return;
  event.preventDefault();
  dialog.value = null;
  attempt(() => importPattern(file));
});
