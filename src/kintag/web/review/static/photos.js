// All photos, or those that a search finds, and tagging several at once.

import { get } from "/static/api.js";
import { count, el, fill, notify } from "/static/dom.js";
import { link } from "./address.js";
import { decide, verdictOf } from "./decisions.js";
import { Grid } from "./grid.js";
import { bindKeys } from "./keys.js";
import { heading, tabs, tagText } from "./labels.js";
import { tagBox } from "./tag-box.js";
import { matching } from "./tags.js";
import { image } from "./tile.js";

const FILTERS = { all: "All", untagged: "Untagged", tagged: "Tagged" };

export function photos({ text, like, only = "all" }, signal) {
  const searching = Boolean(text || like);
  const beneath = el("p.muted", {}, "Looking…");
  const load = async (range) => {
    const page = searching
      ? await get("/api/search", { text, like, ...range })
      : await get("/api/photos", { only, ...range });
    fill(beneath, `${count(page.total, "photo")}, ${searching ? "best match first" : "by path"}`);
    return page;
  };
  const grid = new Grid({ load, empty: "There are no photos to show.", signal });
  const title = like ? "Similar photos" : text ? `“${tagText(text)}”` : "Photos";
  const example = like && el("div.example", {}, image({ id: Number(like), path: "The example" }));
  const filters = !searching && tabs(FILTERS, only, (name) => link({ view: "photos", only: name }));
  const header = heading(title, beneath, example, filters);
  return el("section.view", {}, header, grid.node, taggingBar(grid.selection, signal));
}

function taggingBar(selection, signal) {
  const take = async (tag) => {
    const ids = selection.tiles.map((tile) => tile.card.id);
    box.input.blur();
    await decide(ids, tag, "accepted");
    // A decision on several photos announces itself.
    if (ids.length === 1 && verdictOf(ids[0], tag) === "accepted") notify(`Added ${tagText(tag)}`);
  };
  const complete = (text) => (text ? matching(text) : []);
  const box = tagBox({ label: "Tag the selection", complete, take });
  bindKeys(document, { t: () => box.input.focus() }, signal);
  const selected = el("span.clipped.muted");
  selection.addEventListener("changed", () => {
    fill(selected, `${count(selection.tiles.length, "photo")} selected`);
  });
  return el("div.bar", {}, box.node, selected);
}
