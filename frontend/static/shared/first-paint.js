// A blocking classic script, so that no page flashes in the wrong theme. The rest is in theme.js.
{
  const wantsContrast = matchMedia("(prefers-contrast: more)").matches;
  const wantsLight = matchMedia("(prefers-color-scheme: light)").matches;
  const { dataset } = document.documentElement;
  dataset.theme = wantsContrast ? "contrast" : wantsLight ? "light" : "dark";
  try {
    dataset.theme = localStorage.getItem("lifeserver.theme") ?? dataset.theme;
  } catch {
    // An embedded page may be denied storage.
  }
}
