// The list of keys.

import { el } from "/static/dom.js";
import { openDialog } from "./dialog.js";

const KEYS = {
  "In a grid": [
    ["← → ↑ ↓", "Move; with Shift, select a range"],
    ["A X", "Accept, or reject, the selection"],
    ["⇧A ⇧X", "Accept, or reject, everything unanswered up to here"],
    ["D", "While teaching: reject the rest, and go on"],
    ["R", "Clear the answered photos and show the new order"],
    ["J K F", "Next tag, previous tag, find a tag"],
    ["V", "Best first, teach it most, tagged, doubts"],
    ["Enter", "Open the photo"],
    ["+ -", "Larger or smaller pictures"],
  ],
  "On a photo": [
    ["← → Esc", "Previous, next, close"],
    ["1 2 3", "Accept the suggestion with that number"],
    ["T S", "Add a tag, find similar photos"],
  ],
  Anywhere: [
    ["Z", "Take back the last decision"],
    ["1 2 3", "Review, Photos, Tags"],
    ["/ N L", "Search, teach a new tag, learn again"],
    ["W U E", "Write, undo a write, export"],
  ],
};

export function openHelp() {
  const row = ([keys, meaning]) => [
    el(
      "dt",
      {},
      keys.split(" ").map((key) => [el("kbd", {}, key), " "]),
    ),
    el("dd", {}, meaning),
  ];
  const group = ([title, rows]) => [el("h3", {}, title), el("dl.keys", {}, rows.map(row))];
  openDialog("Keys", Object.entries(KEYS).map(group));
}
