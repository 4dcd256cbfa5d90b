/** A rule table is the text of a .rule file. A pattern carries one by having that text after it. */

import { ApiError } from "./api.js";
import { html } from "./ui.js";

/** @param {Blob | string} file Gzipped or not */
export async function textOf(file) {
  if (typeof file === "string") return file;
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  return new Response(isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file).text();
}

/** The name of the table that a text starts with, if it does. @param {string} text */
export function tableName(text) {
  return text.match(/^\s*@RULE\s+(\S+)/)?.[1];
}

/** The table that follows a pattern, or "". @param {string} text */
export function tableIn(text) {
  const start = text.search(/^@RULE\s/m);
  return start < 0 ? "" : text.slice(start);
}

/** @param {string} pattern @param {string} table May be "" */
export function withTable(pattern, table) {
  return table ? `${pattern.trimEnd()}\n\n${table}` : pattern;
}

/** The name of the table for want of which a pattern or a rule was refused. @param {unknown} error @returns {string | undefined} */
export function missingTable(error) {
  return error instanceof ApiError ? error.body.missing_rule : undefined;
}

/** @param {string} a @param {string} [b] */
export function isSameName(a, b = "") {
  return a.toLowerCase() === b.toLowerCase();
}

/** The text of a .rule file. @param {Blob} file @param {string} [wanted] The table that it has to hold */
export async function readTable(file, wanted) {
  const table = tableIn((await textOf(file)).trimStart());
  const name = tableName(table);
  if (!name) throw new Error("That is not a .rule file, which starts with @RULE and the rule's name.");
  if (wanted && !isSameName(name, wanted)) throw new Error(`That file holds the rule ${name}, and not ${wanted}.`);
  return table;
}

/**
 * A field that takes a .rule file.
 * @param {{label: string, wanted?: string, take: (table: string) => unknown, run: (work: () => unknown) => unknown}} props
 *   `run` does the work, and shows why if it fails
 */
export function TableField({ label, wanted, take, run }) {
  /** @param {Event & {currentTarget: HTMLInputElement}} event */
  function choose({ currentTarget: field }) {
    const file = field.files?.[0];
    field.value = ""; // so that the same file, once mended, can be chosen again
    if (file) run(async () => take(await readTable(file, wanted)));
  }
  return html`<label class="field">${label} <input type="file" onChange=${choose} /></label>`;
}
