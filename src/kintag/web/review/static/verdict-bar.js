// The bar and the keys that accept or reject a grid's selection.

import { count, el, fill } from "/static/dom.js";
import { redraw } from "./address.js";
import { takeBack } from "./decisions.js";
import { icon, iconButton, keyButton } from "./icons.js";
import { bindKeys } from "./keys.js";
import { decideOn } from "./tile.js";

export function verdictBar(grid, signal) {
  const { selection } = grid;
  const answer = (tiles, verdict) => {
    decideOn(tiles, verdict);
    const last = grid.tiles.indexOf(tiles.at(-1));
    if (last >= 0) selection.choose(grid.tiles.slice(last).find((tile) => !tile.verdict));
  };
  const upToHere = () => {
    const before = grid.tiles.slice(0, grid.tiles.indexOf(selection.cursor) + 1);
    return before.filter((tile) => !tile.verdict);
  };
  const keys = {
    a: () => answer(selection.tiles, "accepted"),
    x: () => answer(selection.tiles, "rejected"),
    "Shift+a": () => answer(upToHere(), "accepted"),
    "Shift+x": () => answer(upToHere(), "rejected"),
    d: grid.rounds && (() => answer(grid.unanswered, "rejected")),
  };
  bindKeys(document, keys, signal);

  const selected = el("span.clipped.muted");
  selection.addEventListener("changed", () => {
    const { length } = selection.tiles;
    fill(selected, length > 1 && `${count(length, "photo")} selected`);
  });
  const label = (text) => el("span.verb", {}, text);
  const wide = grid.rounds ? ".wide-only" : "";
  return el(
    "div.bar",
    { role: "group", "aria-label": "Decide" },
    keyButton([icon("tick"), label("Accept")], "A", keys.a, `.accept${wide}`),
    keyButton([icon("cross"), label("Reject")], "X", keys.x, `.reject${wide}`),
    selected,
    iconButton("back", "Take back", takeBack, ".quiet.square.narrow-only"),
    grid.rounds
      ? keyButton("Reject the rest, and go on", "D", keys.d, ".primary")
      : [
          keyButton("New order", "R", redraw, ".quiet.roomy"),
          keyButton("Accept up to here", "⇧A", keys["Shift+a"], ".quiet"),
          keyButton("Reject up to here", "⇧X", keys["Shift+x"], ".quiet.roomy"),
        ],
  );
}
