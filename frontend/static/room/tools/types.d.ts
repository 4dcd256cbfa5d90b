import type { Box, Cell } from "../../life/geometry.js";
import type { Power } from "../session/protocol.js";

/** A `paint` draws in the chosen state if it is `alive`, and otherwise erases. */
export type Edit =
  | { kind: "paint"; cells: Cell[]; alive: boolean }
  | { kind: "select"; box: Box | null }
  | { kind: "move"; box: Box; dx: number; dy: number };

/** How things stood when the gesture began, so that nobody else's edit can change its meaning. */
export interface Start {
  /** Whether the first cell was already in the state that is being drawn. */
  isDrawn: boolean;
  /** The selection, if the first cell lies in it. */
  selection: Box | null;
}

/** Gesture in, edit out: no DOM and no socket. */
export interface Tool {
  id: string;
  label: string;
  icon: string;
  key: string;
  power?: Power;
  /** `drag` gets each stretch of the path and the edits add up. Otherwise it gets the two ends, and the last edit holds. */
  freehand?: boolean;
  /** For a tool that does not draw in the chosen state: whether a state shows its work, and the state with it on or off. */
  ink?: { isOn(state: number): boolean; applied(state: number, on: boolean): number };
  /** Without it, dragging pans. `shift` is the Shift key. */
  drag?(from: Cell, to: Cell, start: Start & { shift: boolean }): Edit;
  /** For a tool that does not drag. */
  tap?(cell: Cell): void;
}
