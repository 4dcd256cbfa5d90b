/** The presence messages of docs/protocol.md. */

import type { Box } from "../../life/geometry.js";
import type { Moment, Role } from "../session/protocol.js";

export interface Person {
  id: number;
  name: string;
  role: Role;
  muted: boolean;
  /** Known of those who are here. */
  bot?: boolean;
  /** Known to the owner. */
  removed?: boolean;
  invited?: boolean;
  can_enter?: boolean;
}

/** Lists of cells run x, y, x, y, ... */
export interface Presence {
  cursor: [number, number];
  view: Box;
  selection: Box;
  draft: number[];
  stamp: Box & { cells?: number[] };
  /** Whose view they follow. */
  following: number;
}

export interface ChatMessage {
  id: number;
  by: number;
  name: string;
  text: string;
  at: string;
}

export interface Activity {
  by: number;
  name: string;
  action: string;
  before?: Moment;
  place?: [number, number];
}

export interface Link {
  url: string;
  qr: string;
}
