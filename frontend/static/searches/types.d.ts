import type { Rule } from "../life/engine/rules.js";

/** A search, and what makes its soups. */
export interface Series {
  id: string;
  rule: string;
  symmetry: string;
  seed: string;
}

/** As `GET searches/{id}/progress/` gives it. */
export interface Search extends Series {
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  stopped: "explosive" | "census_full" | "out_of_time" | null;
  error: { detail: string } | null;
  soups: number;
  soups_done: number;
  progress: number;
  rate: number | null;
  longest: { soup: number; generations: number }[];
  undetermined: number[];
  undetermined_count: number;
  visibility: string;
  mine: boolean;
  expires: string | null;
}

export interface Find {
  apgcode: string;
  name: string;
  kind: "still life" | "oscillator" | "spaceship";
  period: number;
  count: number;
  rle: string | null;
  search: Series;
  samples: number[];
  in_gallery: boolean;
  pattern: string | null;
}

export interface Soup {
  search: Series;
  soup: number;
  /** Missing if it did not settle. */
  generations?: number;
  rle: string;
}

export interface Page<Item> {
  count: number;
  results: Item[];
}

/** What the server wrote into a page. A search's has `search`, and a rule's has the rest. */
export interface PageData {
  rule: string;
  definition: Rule;
  mayList: boolean;
  search: Search;
  symmetry: string | null;
  soups: number;
  longest: Omit<Soup, "rle">[];
}
