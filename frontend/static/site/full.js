/** The page of a full server. It reloads, since a link or a Refresh header would lose the address's fragment. */

const button = /** @type {HTMLElement} */ (document.getElementById("retry"));
const retry = () => location.reload();

button.addEventListener("click", retry);
setTimeout(retry, 1000 * Number(button.dataset.seconds) * (1 + Math.random()));
