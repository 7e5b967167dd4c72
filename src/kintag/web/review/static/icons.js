// Line icons on a grid of 24, and the buttons that carry them.

import { el } from "/static/dom.js";

const SVG = "http://www.w3.org/2000/svg";
const PATHS = {
  tick: "M5 12.5l4.5 4.5L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  search: "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5",
  back: "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-5",
  again: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .5 5",
  export: "M12 4v11M7 10l5 5 5-5M4 20h16",
  theme: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 3v18M12 9l5-4M12 15l8-7M13 20l7-6",
  keys: "M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}

/** A button that shows only an icon. `classes` is like ".quiet.square". */
export function iconButton(name, label, onclick, classes = ".quiet.square") {
  return el(`button${classes}`, { onclick, title: label, "aria-label": label }, icon(name));
}

/** A button that names the key which does the same. */
export function keyButton(label, key, onclick, classes = "") {
  return el(`button${classes}`, { onclick }, label, el("kbd", { "aria-hidden": "true" }, key));
}
