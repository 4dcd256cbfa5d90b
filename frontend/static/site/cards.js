/** A card shows its pattern's animation while it is pointed at or has the focus. */
import { reducedMotion } from "../shared/theme.js";

/** @param {HTMLImageElement} picture @param {Element} card */
function animateOnHover(picture, card) {
  const still = picture.src;
  const show = async () => {
    if (reducedMotion.matches) return;
    const animation = Object.assign(new Image(), { src: picture.dataset.animation });
    const hasLoaded = await animation.decode().then(
      () => true,
      () => false, // it is not drawn yet, so the still picture stays
    );
    if (hasLoaded && card.matches(":hover, :focus-visible")) picture.src = animation.src;
  };
  const hide = () => {
    picture.src = still;
  };
  for (const event of ["pointerenter", "focus"]) card.addEventListener(event, show);
  for (const event of ["pointerleave", "blur"]) card.addEventListener(event, hide);
}

for (const card of document.querySelectorAll("a.card")) {
  const picture = card.querySelector("img");
  if (picture?.dataset.animation) animateOnHover(picture, card);
}
