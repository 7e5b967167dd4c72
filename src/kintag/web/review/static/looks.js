// Light or dark, and the size of the pictures.

const root = document.documentElement;
const SIZES = [132, 184, 250, 360];
let size = 1;

if (localStorage.theme) root.dataset.theme = localStorage.theme;

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const now = root.dataset.theme ?? system;
  localStorage.theme = root.dataset.theme = now === "dark" ? "light" : "dark";
}

export function resizeTiles(by) {
  size = Math.max(0, Math.min(size + by, SIZES.length - 1));
  root.style.setProperty("--tile", `${SIZES[size]}px`);
}
