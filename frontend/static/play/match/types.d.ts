import type { Cell } from "../../life/geometry.js";

/** With no fields, a pass. One that is being tried may lack part of its sacrifice. */
export interface Move {
  kill?: Cell;
  birth?: Cell;
  sacrifice?: Cell[];
}

export interface Player {
  id: number;
  name: string;
  state: number;
  population: number;
  missed: number;
  level: "easy" | "hard" | null;
}

/** As docs/matches.md describes it. */
export interface Match {
  kind: "match";
  state: "waiting" | "playing" | "over";
  turn: number | null;
  round: number;
  generation: number;
  winner: number | null;
  players: Player[];
  ending: "no_cells" | "rounds" | "resigned" | "timed_out" | null;
  clock: number;
  deadline: number | null;
  last_move: Move | null;
  invited: number | null;
  rematch: { slug: string; by: number } | null;
}
