// The tags beside the grid: a list on a wide screen, a menu on a narrow one.

import { count, el, fill } from "/static/dom.js";
import { go, here, link } from "./address.js";
import { icon } from "./icons.js";
import { number, tagText } from "./labels.js";
import { hierarchy, indented, matching, tags } from "./tags.js";
import { openTeaching } from "./teach.js";

const MOST_IDLE = 100;

const list = el("nav", { "aria-label": "Tags to review" });
const menu = el("select", { "aria-label": "Tag", onchange: () => go(placeOf(menu.value)) });
const filter = el("input", {
  type: "search",
  placeholder: "Filter tags",
  "aria-label": "Filter tags",
  oninput: draw,
  onkeydown: ({ key }) => ["Enter", "Escape"].includes(key) && leaveFilter(key === "Enter"),
});
const teach = el("button", { onclick: () => openTeaching() }, icon("plus"), "Teach a new tag");
const node = el("aside.tag-list", {}, teach, filter, list, menu);
let scrolled = 0;

list.addEventListener("scroll", () => (scrolled = list.scrollTop));

/** The list keeps its filter and its scrolling from one tag to the next. */
export function tagList(signal) {
  tags.addEventListener("changed", draw, { signal });
  draw();
  requestAnimationFrame(() => {
    list.scrollTop = scrolled;
    list
      .querySelector("[aria-current]")
      ?.scrollIntoView({ block: "nearest", container: "nearest" });
  });
  return node;
}

export const tagListKeys = { j: () => step(1), k: () => step(-1), f: () => filter.select() };

function placeOf(tag) {
  return { view: "review", tag, tab: here().tab };
}

function step(by) {
  const links = [...list.querySelectorAll("a")];
  links[links.findIndex((each) => each.ariaCurrent) + by]?.click();
}

function leaveFilter(choosing) {
  const [first] = matching(filter.value);
  filter.blur();
  if (choosing) first ? go(placeOf(first)) : setTimeout(openTeaching, 0, filter.value);
  filter.value = "";
  draw();
}

function draw() {
  const current = here().tag;
  const rows = hierarchy(filter.value ? matching(filter.value) : worthListing(current));
  fill(
    list,
    rows.map((row) => indented(entry(row, current), row.depth)),
  );
  const option = ({ tag }) => el("option", { value: tag, selected: tag === current }, tagText(tag));
  fill(
    menu,
    rows.map((row) => row.overview && option(row.overview)),
  );
}

/** A library with few tags gets hundreds of everyday ones. Those not in play wait for the filter. */
function worthListing(current) {
  const all = [...tags.all.values()];
  const inPlay = all.filter((t) => t.examples || t.suggested || t.rejected || t.tag === current);
  const crowded = all.length - inPlay.length > MOST_IDLE && inPlay.length > 1;
  return (crowded ? inPlay : all).map(({ tag }) => tag);
}

function entry({ name, overview }, current) {
  const label = el("span.clipped", { title: name }, name);
  if (!overview) return el("div", {}, label);
  const { tag, suggested } = overview;
  const title = count(suggested, "confident suggestion");
  const waiting = suggested > 0 && el("span.waiting", { title }, number(suggested));
  const state = { href: link(placeOf(tag)), "aria-current": tag === current && "page" };
  return el("a", state, label, waiting);
}
