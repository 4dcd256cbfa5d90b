// A page shows its buttons before the modules that wire them have come, which on a slow network takes seconds. So this
// is a plain script, which holds a press until then.
{
  /** @type {HTMLButtonElement | undefined} */
  let pressed;
  /** @param {MouseEvent} event */
  const hold = (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    pressed = button;
  };
  addEventListener("click", hold, { capture: true });
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("click", hold, { capture: true });
    pressed?.click();
  });
}
