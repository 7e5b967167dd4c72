// The library's tags as they stand now, and their hierarchy.

import { get } from "/static/api.js";

const PAUSE_MS = 250;
let waiting = null;
const order = new Intl.Collator(undefined, { numeric: true }).compare;

/** Fires "changed" after each refresh. */
export const tags = Object.assign(new EventTarget(), { all: new Map() });

export async function refreshTags() {
  tags.all = new Map((await get("/api/tags")).map((overview) => [overview.tag, overview]));
  tags.dispatchEvent(new Event("changed"));
}

/** The counts wait for a pause in the user's decisions, so that they never hold up the grid. */
export function refreshTagsSoon() {
  clearTimeout(waiting);
  waiting = setTimeout(refreshTags, PAUSE_MS);
}

/** The tags with a word that starts with the text, or failing that, with the text anywhere. */
export function matching(text) {
  const wanted = plain(text.trim());
  const holding = [...tags.all.keys()].filter((tag) => plain(tag).includes(wanted));
  const starting = holding.filter((tag) => startsWord(tag, text));
  return starting.length ? starting : holding;
}

export function startsWord(tag, text) {
  const words = (name) => ` ${plain(name).replaceAll("|", " ").trim()}`;
  return words(tag).includes(words(text));
}

/** Rows `{ name, depth, overview }`, parents first. A level that is no tag has no overview. */
export function hierarchy(names) {
  const root = new Map();
  for (const tag of names) {
    let branch = root;
    for (const level of tag.split("|")) {
      if (!branch.has(level)) branch.set(level, new Map());
      branch = branch.get(level);
    }
  }
  return rows(root, []);
}

/** Indent a row's element by its depth. */
export function indented(node, depth) {
  node.style.setProperty("--depth", depth);
  return node;
}

function rows(branch, above) {
  return [...branch.keys()].sort(order).flatMap((name) => {
    const levels = [...above, name];
    const row = { name, depth: above.length, overview: tags.all.get(levels.join("|")) };
    return [row, ...rows(branch.get(name), levels)];
  });
}

function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
