/** The pattern that was last searched for, kept in this tab so that it can be uploaded if it was not found. */

const KEY = "sought-pattern";

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.readAsDataURL(file);
  });
}

/** @param {File | string} source */
export async function keepSought(source) {
  const entry = source instanceof File ? { name: source.name, base64: await base64Of(source) } : { text: source };
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify(entry));
  } catch {
    // It is larger than a tab may keep. The upload page then asks for it again.
  }
}

/** @returns {File | string | null} */
export function sought() {
  const { text, name, base64 } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  if (!name) return text ?? null;
  return new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], name);
}
