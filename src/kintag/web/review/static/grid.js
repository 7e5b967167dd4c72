// A grid that loads as it is scrolled, and takes a new ranking without moving what is in view.

import { el, fill } from "/static/dom.js";
import { go, here } from "./address.js";
import { allSaved, decisions } from "./decisions.js";
import { bindKeys } from "./keys.js";
import { Selection } from "./selection.js";
import { keyOf, Tile } from "./tile.js";

const PAGE = 60;
const LONGEST_PAGE = 500;
const ROUND = 10;
const AHEAD_PIXELS = 900;

export class Grid {
  /** The grid that is showing, through which an open photo steps. */
  static current = null;

  tiles = [];
  total = null;
  selection = new Selection(this);
  #list = el("ul.grid", { "aria-label": "Photos" });
  #end = el("p");
  node = el("div.sheet", { "aria-busy": "true" }, this.#list, this.#end);
  #offset = 0;
  #loading = null;

  /**
   * `load({ offset, limit })` gives `{ items, total }`. Any decision may change the list. In
   * `rounds`, the next few photos come only when all that are shown have been answered.
   */
  constructor({ load, empty, signal, rounds = false }) {
    Object.assign(this, { load, empty, signal, rounds });
    Grid.current = this;
    const observer = new IntersectionObserver(() => this.#fillView(), {
      rootMargin: `${AHEAD_PIXELS}px`,
    });
    observer.observe(this.#end);
    signal.addEventListener("abort", () => (observer.disconnect(), (Grid.current = null)));
    decisions.addEventListener("marked", ({ detail }) => this.#mark(detail), { signal });
    decisions.addEventListener("saved", () => this.rerank(), { signal });
    const like = () => go({ view: "photos", like: this.selection.cursor?.card.id });
    const keys = {
      ...this.selection.keys,
      Enter: () => this.#open(this.selection.cursor),
      s: like,
    };
    bindKeys(document, keys, signal);
    this.#extend();
  }

  get columns() {
    return getComputedStyle(this.#list).gridTemplateColumns.split(" ").length;
  }

  get unanswered() {
    return this.tiles.filter((tile) => !tile.verdict);
  }

  #fillView() {
    const near = this.#end.getBoundingClientRect().top < innerHeight + AHEAD_PIXELS;
    if (near && !this.rounds && !this.#loading && this.#offset < this.total) this.#extend();
  }

  /** Take the latest ranking. */
  rerank() {
    if (this.rounds && this.unanswered.length) return;
    this.#extend({ afresh: true });
  }

  /** Add the next page; or, `afresh`, replace the tiles beyond the user's view. */
  async #extend({ afresh = false } = {}) {
    const turn = (this.#loading = {});
    this.node.ariaBusy = true;
    await allSaved();
    const offset = afresh ? 0 : this.#offset;
    // The tiles that stay may all come again, at other ranks.
    const again = afresh ? Math.min(this.unanswered.length, this.#staying()) : 0;
    const limit = this.rounds ? ROUND : Math.min(again + PAGE, LONGEST_PAGE);
    const page = await this.load({ offset, limit }).catch((error) => this.#fail(turn, error));
    if (turn !== this.#loading || this.signal.aborted) return;
    if (afresh) this.#makeRoom(page.items);
    this.#offset = page.items.length ? offset + page.items.length : page.total;
    this.total = page.total;
    this.#loading = null;
    this.node.ariaBusy = false;
    this.#append(page.items);
    this.#fillView();
  }

  #fail(turn, error) {
    if (turn === this.#loading) this.#loading = null;
    this.node.ariaBusy = false;
    if (!this.tiles.length) fill(this.#end, el("p.empty", {}, error.message));
    throw error;
  }

  /** Drop the tiles that may move, and bring the scores of the others up to date. */
  #makeRoom(cards) {
    for (const tile of this.tiles.splice(this.#staying())) tile.node.remove();
    const latest = new Map(cards.map((card) => [keyOf(card), card]));
    for (const tile of this.unanswered) if (tile.card.tag) tile.rescore(latest.get(tile.key));
  }

  /** How many tiles must not move: up to the last one in view, selected or answered. */
  #staying() {
    const held = new Set([this.selection.cursor, ...this.selection.tiles]);
    const stays = (tile) =>
      tile.verdict || held.has(tile) || tile.node.getBoundingClientRect().top < innerHeight;
    return this.tiles.findLastIndex(stays) + 1;
  }

  #append(cards) {
    const shown = new Set(this.tiles.map((tile) => tile.key));
    const fresh = cards.filter((card) => !shown.has(keyOf(card))).map((card) => this.#tile(card));
    this.tiles.push(...fresh);
    this.#list.append(...fresh.map((tile) => tile.node));
    fill(this.#end, !this.tiles.length && el("p.empty", {}, this.empty));
    if (!shown.size) this.selection.choose(fresh[0], { scroll: false });
    else if (this.rounds && fresh.length) {
      fresh.at(-1).node.scrollIntoView({ block: "nearest" });
      this.selection.choose(fresh[0]);
    }
  }

  #tile(card) {
    const tile = new Tile(card, ({ shiftKey: range, ctrlKey, metaKey, detail: clicks }) => {
      const toggle = ctrlKey || metaKey;
      const chosen = !card.tag || clicks !== 1 || this.selection.cursor === tile;
      this.selection.choose(tile, { range, toggle, scroll: false });
      if (chosen && !range && !toggle) this.#open(tile);
    });
    return tile;
  }

  #open(tile) {
    if (tile) go({ ...here(), photo: tile.card.id });
  }

  #mark({ ids, tag, forgotten }) {
    const touched = this.tiles.filter(({ card }) => card.tag === tag && ids.has(card.id));
    for (const tile of touched) tile.mark();
    if (forgotten && !here().photo) this.selection.choose(touched[0]);
  }
}
