/** The messages of docs/protocol.md that the board and its tools depend on. */

import type { Rule } from "../../life/engine/rules.js";
import type { Space, Topology } from "../../life/engine/space.js";
import type { Box, Cell } from "../../life/geometry.js";

export type Power = "chat" | "draw" | "run" | "clear" | "randomize" | "rewind" | "settings" | "manage";
export type Role = "viewer" | "editor" | "owner";
export type { Topology };
export type StampMode = "or" | "copy" | "xor";
export type Speed = number | "max";
export type Moment = { seq: number; generation: number };
export type FrameName = { epoch: number; frame: number };

export interface You {
  id: number;
  name: string;
  role: Role;
  muted: boolean;
  can: Power[];
}

export interface Room {
  slug: string;
  name: string;
  visibility: "public" | "unlisted" | "private";
  default_role: Role;
  drawing: "everyone" | "edit_link" | "nobody";
  reserved: Power[];
  locked: boolean;
}

export interface BoardState {
  running: boolean;
  speed: Speed;
  rule: string;
  topology: Topology;
  width: number | null;
  height: number | null;
  notice: string | null;
  /** What the room's referee shows, if it has rules. */
  play?: { kind: string; reserved?: Power[] };
  /** In a room with colours, the ids of those who have one. The first has state 2. */
  owners?: number[];
}

export type Budget = { cells: number; seconds: number };

export interface KeyFrame extends Box, FrameName {
  type: "key";
  generation: number;
  population: number;
  shift: number;
  margin: number | null;
  bounds: Box | null;
  definition: Rule;
  space: Space;
  state: BoardState;
}

export interface Patch {
  generation: number;
  by: number;
  on: number[];
  off: number[];
  /** Of each cell of `on`, under a rule of more than two states. */
  states?: number[];
  /** The same in a room with colours, unless they are all the author's. */
  colours?: number[];
}

export interface StepFrame extends FrameName {
  type: "step";
  generation: number;
  population: number;
  patches?: Patch[];
  bounds?: Box | null;
  checksum?: number;
  state?: BoardState;
}

export type StampSource = { rle: string } | { pattern: string };
export type Configuration = {
  rule?: string;
  topology?: Topology;
  width?: number;
  height?: number;
  colours?: boolean;
  budget?: Budget | null;
};

export type Command = { gesture?: string; careful?: boolean } & (
  | { type: "paint"; cells: Cell[]; state?: number; mark?: boolean }
  | ({ type: "stamp"; x: number; y: number; mode?: StampMode; orientation?: number; sixths?: number } & StampSource)
  | { type: "erase"; box: Box; outside?: boolean; wrap?: boolean }
  | { type: "move"; box: Box; dx: number; dy: number; orientation?: number; sixths?: number; wrap?: boolean }
  | { type: "randomize"; density: number; box?: Box; wrap?: boolean; seed?: number }
  | { type: "clear" | "play" | "pause" }
  | { type: "step"; generations?: number }
  | { type: "speed"; generations_per_second: Speed }
  | ({ type: "configure" } & Configuration)
  | { type: "undo" | "redo"; rewind?: boolean; of?: number }
  | ({ type: "rewind" } & (Moment | { generation: number } | { to: "last_edit" }))
  | { type: "restore"; snapshot: number }
  | { type: "take_back"; person: number }
  | { type: "turn"; kill?: Cell; birth?: Cell; sacrifice?: Cell[]; round?: number }
  | { type: "resign" }
);

export interface Pace {
  spectator: boolean;
  /** Between batches of frames. */
  seconds: number;
  /** The seconds within which to confirm a step frame. */
  confirm: number;
}

export interface Ack extends FrameName {
  type: "ack";
  id: string;
  generation: number;
  population: number;
  seq: number;
  notices?: string[];
  budget_left?: number;
}

export interface Refusal {
  type: "refused";
  id: string | null;
  code: string;
  detail: string;
  retry_after?: number;
  budget_left?: number;
  cells?: number;
  missing_rule?: string;
  moment?: Moment;
  loses?: Losses;
  replaced?: { by: number; action: string; seq: number };
}

export interface Losses {
  generations: number;
  edits: { by: number; action: string; count: number }[];
}

export interface ActivityEvent {
  by: number;
  name: string;
  action: string;
  seq: number;
  before: Moment;
  box: Box | null;
  person: number | null;
  loses: Losses | null;
  paused: boolean;
}

export type Answer = Ack | Refusal;
