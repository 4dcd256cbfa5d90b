/** Reading the fields of gallery/source_fields.html and gallery/about_fields.html. */
import { find } from "./dom.js";

/** The file that was chosen, or else the text that was pasted. @param {FormData} fields */
export function sourceOf(fields) {
  const file = fields.get("file");
  if (file instanceof File && file.name) return file;
  const text = String(fields.get("source"));
  if (!text.trim()) throw new Error("Paste a pattern or choose a file.");
  return text;
}

/** Let the last one used, text or file, be the source. @param {HTMLFormElement} form */
export function keepOneSource(form) {
  const [text, file] = [find("#source", HTMLTextAreaElement, form), find("#file", HTMLInputElement, form)];
  text.addEventListener("input", () => Object.assign(file, { value: "" }));
  file.addEventListener("input", () => Object.assign(text, { value: "" }));
  return { text, file };
}

/** @param {FormData} fields */
export function aboutOf(fields) {
  const text = (/** @type {string} */ name) => String(fields.get(name) ?? "").trim();
  return {
    name: text("name"),
    description: text("description"),
    discoverer: text("discoverer"),
    visibility: text("visibility"),
    tags: text("tags")
      .split(",")
      .filter((tag) => tag.trim()),
  };
}
