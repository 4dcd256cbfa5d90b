/** @import { Tool } from "./types.js" */
import { isMarked, marked } from "../../life/history.js";
import { pencil } from "./pencil.js";

/** Marks cells under a History rule, and leaves them alive or dead. A stroke that starts on a mark removes marks. @type {Tool} */
export const marker = {
  ...pencil,
  id: "marker",
  label: "Marker pen",
  icon: "highlighter",
  key: "Shift+D",
  ink: { isOn: isMarked, applied: marked },
};
