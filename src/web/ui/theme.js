import { button } from "./buttons.js";

const KEY = "guildhall.theme";

export function restoreTheme() {
  const saved = localStorage.getItem(KEY);
  if (saved) document.documentElement.dataset.theme = saved;
}

/** Until it is pressed, the theme follows the system's. */
export function themeButton() {
  const toggle = () => {
    const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    localStorage.setItem(KEY, (document.documentElement.dataset.theme ?? systemTheme) === "dark" ? "light" : "dark");
    restoreTheme();
  };
  return button("Switch between light and dark", toggle, { tone: "bare", icon: "moon" });
}
