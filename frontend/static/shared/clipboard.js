/**
 * Tries the old way first, since there is no clipboard object over plain HTTP, which is how a class reaches its teacher.
 * @param {string} text @returns {Promise<boolean>} Whether the browser allowed it
 */
export async function copyText(text) {
  const isCopied = copyByCommand(text);
  if (isCopied || !navigator.clipboard) return isCopied;
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}

/** @param {string} text */
function copyByCommand(text) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  // Safari before 2025 copies only while something is selected, and nothing behind a modal dialog can be.
  const marker = Object.assign(document.createElement("span"), { className: "visually-hidden", textContent: "text" });
  if (!String(getSelection())) {
    ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(marker);
    getSelection()?.selectAllChildren(marker);
  }
  addEventListener("copy", fill, { capture: true });
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill, { capture: true });
  marker.remove();
  return isCopied;
}
