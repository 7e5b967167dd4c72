// Reviewing one tag.

import { get } from "/static/api.js";
import { el, fill } from "/static/dom.js";
import { go, link } from "./address.js";
import { NO_DOUBTS, loadDoubts } from "./doubts.js";
import { Grid } from "./grid.js";
import { bindKeys } from "./keys.js";
import { heading, number, percent, standing, tabs, tagLabel } from "./labels.js";
import { tagList, tagListKeys } from "./tag-list.js";
import { tags } from "./tags.js";
import { forgetButton } from "./teach.js";
import { verdictBar } from "./verdict-bar.js";

const ALL_ANSWERED = "Every photo has this tag or your answer.";
const TABS = {
  best: {
    label: "Best first",
    load: (query) => get("/api/candidates", query),
    empty: ALL_ANSWERED,
  },
  teaching: {
    label: "Teach it most",
    hint: "These are the doubtful cases. Accept those that show the tag, and reject the rest.",
    load: (query) => get("/api/candidates", { ...query, order: "teaching" }),
    empty: ALL_ANSWERED,
    rounds: true,
  },
  tagged: {
    label: "Tagged",
    load: (query) => get("/api/examples", query),
    empty: "No photo has this tag yet.",
  },
  doubts: { label: "Doubts", load: loadDoubts, empty: NO_DOUBTS },
};

export function byTag({ tag, tab }, signal) {
  if (!tag && tags.all.size) return go({ view: "review", tag: busiest(), tab }, { replace: true });
  bindKeys(document, tagListKeys, signal);
  const view = tags.all.has(tag)
    ? reviewing(tag, Object.hasOwn(TABS, tab) ? tab : "best", signal)
    : el("p.empty", {}, "Choose a tag, or teach a new one.");
  return el("div.with-tags", {}, tagList(signal), el("section.view", {}, view));
}

function busiest() {
  const ahead = (a, b) => b.suggested - a.suggested || b.examples - a.examples;
  return [...tags.all.values()].sort(ahead)[0].tag;
}

function reviewing(tag, tab, signal) {
  const { hint, load, empty, rounds } = TABS[tab];
  const cards = async (range) => {
    const { items, total } = await load({ tag, ...range });
    // While teaching, a score would only sway the answer.
    return {
      total,
      items: items.map((card) => ({ tag, ...card, ...(rounds && { score: null }) })),
    };
  };
  const grid = new Grid({ load: cards, empty, rounds, signal });
  const names = Object.keys(TABS);
  const place = (name) => ({ view: "review", tag, tab: name });
  bindKeys(
    document,
    { v: () => go(place(names[(names.indexOf(tab) + 1) % names.length])) },
    signal,
  );
  const labels = Object.fromEntries(names.map((name) => [name, TABS[name].label]));
  return [
    heading(
      tagLabel(tag),
      facts(tag, signal),
      tabs(labels, tab, (name) => link(place(name))),
    ),
    hint && el("p.note", {}, hint),
    grid.node,
    verdictBar(grid, signal),
  ];
}

/** One line, whatever the figures, so that the grid beneath never moves. */
function facts(tag, signal) {
  const line = el("p.clipped.muted");
  const draw = () => {
    if (!tags.all.has(tag)) return;
    const { examples, suggested, precision, bare, standing: name } = tags.all.get(tag);
    const waiting = suggested > 0 && `${number(suggested)} confident`;
    const right = waiting && precision !== null && `about ${percent(precision)} right`;
    const parts = [`${number(examples)} tagged`, waiting, right].filter(Boolean);
    fill(line, standing(name), ` ${parts.join(" · ")} `, bare && forgetButton(tag));
  };
  tags.addEventListener("changed", draw, { signal });
  draw();
  return line;
}
