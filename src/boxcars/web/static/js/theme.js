// Light or dark: the system's choice, until the button is pressed.

import { byId } from "./dom.js";
import { isEmbedded } from "./storage.js";

const KEY = "boxcars-theme";
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const isDark = () => root.dataset.theme === "dark";

export function startTheme(onSwitch) {
  const apply = (choice) => {
    root.dataset.theme = choice ?? (systemIsDark.matches ? "dark" : "light");
    byId("theme").setAttribute("aria-pressed", isDark());
    onSwitch();
  };
  byId("theme").addEventListener("click", () => {
    const choice = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, choice));
    apply(choice);
  });
  const applyRemembered = () => apply(withStorage((storage) => storage.getItem(KEY)));
  systemIsDark.addEventListener("change", applyRemembered);
  applyRemembered();
}

/** A browser that blocks cookies also throws at any mention of its storage. */
function withStorage(use) {
  try {
    return isEmbedded ? null : use(localStorage);
  } catch {
    return null;
  }
}
