// How tags, paths and figures are shown.

import { el } from "/static/dom.js";

const STANDINGS = {
  trusted: ["Reliable", "Learned from your photos, and checked on shoots it had not seen."],
  "by name": ["From its name", "Suggested by what its name means. Your answers sharpen it."],
  event: ["Time and place", "Suggested for photos taken at the same time and place."],
  "needs examples": ["Needs examples", "It needs examples from more shoots to be trusted."],
  "not visible": ["Not visible", "It cannot be told from the pixels."],
  person: ["Person", "People are always left for you to review."],
  never: ["Never suggested", "You asked that it never be suggested."],
};

/** `Animals|Dog` as "Animals › Dog", with the upper levels muted. */
export function tagLabel(tag) {
  const levels = tag.split("|");
  const last = levels.pop();
  return el(
    "span",
    {},
    el(
      "span.parents",
      {},
      levels.map((level) => `${level} › `),
    ),
    last,
  );
}

export const tagText = (tag) => tag.replaceAll("|", " › ");
export const fileName = (path) => path.split("/").pop();
export const number = (value) => value.toLocaleString("en");

/** Estimates never claim certainty. */
export const percent = (share) => `${Math.min(Math.round(100 * share), 99)}%`;

export function meter(share) {
  const bar = el("span.meter");
  bar.style.setProperty("--share", `${100 * share}%`);
  return bar;
}

export function standing(name) {
  const [label, title] = STANDINGS[name];
  return el("span.standing", { "data-standing": name, title }, label);
}

/** Links to the `labels`' keys, of which `current` is showing. */
export function tabs(labels, current, href) {
  const tab = ([name, label]) =>
    el("a", { href: href(name), "aria-current": name === current && "page" }, label);
  return el("nav.tabs", { "aria-label": "Photos to show" }, Object.entries(labels).map(tab));
}

export function heading(title, beneath, ...beside) {
  return el("header.heading", {}, el("div", {}, el("h1", {}, title), beneath), beside);
}
