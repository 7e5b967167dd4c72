// Tags that look wrong, or missing, on photos that are already tagged.

import { get } from "/static/api.js";
import { el } from "/static/dom.js";
import { Grid } from "./grid.js";
import { heading } from "./labels.js";
import { verdictBar } from "./verdict-bar.js";

export const NO_DOUBTS = "No doubts. Kintag checks only the tags that it recognises reliably.";

export async function loadDoubts(query) {
  const { items, total } = await get("/api/doubts", query);
  const card = ({ photo, tag, kind }) => {
    const question = `${kind === "wrong" ? "Keep" : "Add"} ${tag.split("|").at(-1)}?`;
    return { ...photo, tag, question, score: null };
  };
  return { total, items: items.map(card) };
}

export function doubts(_, signal) {
  const grid = new Grid({ load: loadDoubts, empty: NO_DOUBTS, signal });
  const hint = el("p.muted", {}, "Accept if the photo should have the tag, and reject if not.");
  const title = heading("Tags that look wrong or missing", hint);
  return el("section.view", {}, title, grid.node, verdictBar(grid, signal));
}
