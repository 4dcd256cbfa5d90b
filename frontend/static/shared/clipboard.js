/**
 * Tries the old way first, since there is no clipboard object over plain HTTP, which is how a class reaches its teacher.
 * @param {string} text @returns {Promise<boolean>} Whether the browser allowed it
 */
export async function copyText(text) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", fill, { capture: true });
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill, { capture: true });
  if (isCopied || !navigator.clipboard) return isCopied;
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}
