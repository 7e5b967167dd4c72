// All tags: their hierarchy, their counts and how far each can be trusted.

import { el, fill } from "/static/dom.js";
import { link } from "./address.js";
import { icon } from "./icons.js";
import { heading, meter, number, percent, standing } from "./labels.js";
import { hierarchy, indented, tags } from "./tags.js";
import { openTeaching } from "./teach.js";

const share = (value) => value !== null && [percent(value), meter(value)];
const linked = (value, tag, tab) =>
  value > 0 && el("a", { href: link({ view: "review", tag, tab }) }, number(value));

// Each is a heading, what it means, its classes and its cell.
const COLUMNS = [
  ["Reliability", "How Kintag knows the tag", ".wide-only", (t) => standing(t.standing)],
  ["Photos", "Photos with the tag, or one below it", ".figure", (t) => number(t.examples)],
  [
    "Precision",
    "The estimated share of confident suggestions that are right",
    ".figure",
    (t) => share(t.precision),
  ],
  [
    "Recall",
    "The share of its photos found again when their shoot is held out",
    ".figure.wide-only",
    (t) => share(t.recall),
  ],
  ["To review", "Confident suggestions", ".figure", (t) => linked(t.suggested, t.tag)],
  [
    "Doubts",
    "Tagged photos where it looks wrong or missing",
    ".figure",
    (t) => linked(t.doubts, t.tag, "doubts"),
  ],
];

export function overview(_, signal) {
  const teach = el("button", { onclick: () => openTeaching() }, icon("plus"), "Teach a new tag");
  const view = el("section.view.narrow");
  const draw = () => fill(view, heading("Tags", null, teach), totals(), table());
  tags.addEventListener("changed", draw, { signal });
  return draw();
}

function totals() {
  const all = [...tags.all.values()];
  const sum = (field) => all.reduce((total, each) => total + each[field], 0);
  const card = (value, label, view) =>
    el(
      view ? "a.card" : "div.card",
      { href: view && link({ view }) },
      el("strong", {}, number(value)),
      label,
    );
  return el(
    "div.totals",
    {},
    card(all.filter((each) => each.examples).length, "tags in use"),
    card(all.filter((each) => each.standing === "trusted").length, "reliable"),
    card(sum("suggested"), "confident suggestions", "review"),
    card(sum("doubts"), "look wrong or missing", "doubts"),
  );
}

function table() {
  const heads = COLUMNS.map(([label, title, classes]) => el(`th${classes}`, { title }, label));
  const head = el("thead", {}, el("tr", {}, el("th", {}, "Tag"), heads));
  const body = el("tbody", {}, hierarchy(tags.all.keys()).map(row));
  return el("div.card.table", {}, el("table", {}, head, body));
}

function row({ name, depth, overview }) {
  const label = overview
    ? el("a", { href: link({ view: "review", tag: overview.tag }) }, name)
    : name;
  const cells = COLUMNS.map(([, , classes, cell]) =>
    el(`td${classes}`, {}, overview && cell(overview)),
  );
  return el("tr", {}, indented(el("th", { scope: "row" }, label), depth), cells);
}
