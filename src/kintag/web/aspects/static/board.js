// One photo's tags, being put into groups by dragging, by tapping or by keyboard.

import { el, fill } from "/static/dom.js";
import { enableDragging } from "./drag.js";

const POOL = "pool";
const NEW = "new";
const HUES = 8;
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Board {
  /** A group lasts only while it has a tag. `onchange` is called after every move. */
  constructor(tags, onchange = () => {}) {
    this.onchange = onchange;
    this.places = new Map(tags.map((tag) => [tag, POOL]));
    this.history = [];
    this.current = tags[0];
    this.picked = null;
    this.digits = "";
    this.chips = new Map(tags.map((tag) => [tag, this.#chip(tag)]));
    this.pool = el("div.pool", { "data-place": POOL, role: "group", "aria-label": "Tags to group" });
    this.shelf = el("div.groups");
    this.voice = el("div.unseen", { "aria-live": "polite" });
    const listeners = { onclick: (event) => this.#click(event), onkeydown: (event) => this.#key(event) };
    this.node = el("div.board", listeners, this.pool, this.shelf, this.voice);
    enableDragging(this.node, (chip, box) => this.move(chip.textContent, box.dataset.place));
    this.#draw();
  }

  get groups() {
    return this.#numbers().map((number) => this.#tagsAt(number));
  }

  get left() {
    return this.#tagsAt(POOL);
  }

  focus() {
    this.chips.get(this.current).focus({ preventScroll: true });
  }

  /** Put a tag in the group with that number, in a new one, or back among the tags to group. */
  move(tag, place) {
    const from = this.places.get(tag);
    const next = this.left[this.left.indexOf(tag) + 1];
    this.#remember();
    this.#put(tag, place);
    this.current = from === POOL ? (next ?? this.left[0] ?? tag) : tag;
    const now = this.places.get(tag);
    this.#changed(now === POOL ? `${tag} is in no group` : `Group ${now}: ${this.#tagsAt(now).join(", ")}`);
  }

  /** Give each tag that is left a group of its own. */
  separateRest() {
    this.#remember();
    for (const tag of this.left) this.#put(tag, NEW);
    this.#changed("Every tag is in a group");
  }

  undo() {
    if (!this.history.length) return;
    [this.places, this.current] = this.history.pop();
    this.#changed("Undone");
  }

  #remember() {
    this.history.push([new Map(this.places), this.current]);
  }

  #put(tag, place) {
    this.places.set(tag, POOL);
    this.places.set(tag, place === NEW ? this.#freeNumber() : place);
  }

  // Groups keep their numbers when others go, so that a key keeps its meaning.
  #numbers() {
    return [...new Set(this.places.values())].filter((place) => place !== POOL).sort((a, b) => a - b);
  }

  #freeNumber() {
    const used = new Set(this.places.values());
    let number = 1;
    while (used.has(String(number))) number += 1;
    return String(number);
  }

  #tagsAt(place) {
    return [...this.places.keys()].filter((tag) => this.places.get(tag) === place);
  }

  #chip(tag) {
    return el("button.tag", { type: "button", onfocus: () => this.#point(tag) }, tag);
  }

  #point(tag) {
    this.current = tag;
    for (const [other, chip] of this.chips) {
      chip.tabIndex = other === tag ? 0 : -1;
      chip.setAttribute("aria-pressed", other === tag && this.picked === tag);
    }
    this.node.classList.toggle("picking", this.picked === tag);
  }

  #changed(words) {
    this.picked = null;
    this.#draw();
    this.focus();
    this.voice.textContent = words;
    this.onchange();
  }

  #draw() {
    const chips = (place) => this.#tagsAt(place).map((tag) => this.chips.get(tag));
    // The pool keeps its height, so that the groups do not move away under the pointer.
    if (this.pool.isConnected) this.pool.style.setProperty("--height", `${this.pool.offsetHeight}px`);
    fill(this.pool, chips(POOL));
    const group = (number) =>
      el(
        `div.group.hue-${(number - 1) % HUES}`,
        { "data-place": number, role: "group", "aria-label": `Group ${number}` },
        el("span.number", { "aria-hidden": "true" }, number),
        chips(number),
      );
    const fresh = el("div.group.fresh", { "data-place": NEW }, "+ New group");
    fill(this.shelf, fresh, this.#numbers().map(group));
    this.#point(this.current);
  }

  /** A first tap picks a tag up, and a second puts it in the box that is tapped. */
  #click({ target }) {
    const place = target.closest("[data-place]")?.dataset.place;
    const tag = target.closest(".tag")?.textContent;
    if (this.picked && place && place !== this.places.get(this.picked) && !(tag && place === POOL)) {
      this.move(this.picked, place);
    } else {
      this.picked = tag === this.picked ? null : tag;
      this.#point(tag ?? this.current);
    }
  }

  #key(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    const digit = /^\d$/.test(key);
    const pending = this.digits;
    if (pending && !digit && key !== "Shift") this.#settle();
    if (digit) this.#digit(key);
    else if (key in STEPS) this.#step(STEPS[key]);
    else if (key === "n") this.move(this.current, NEW);
    else if (key === "Backspace" || key === "Delete") this.move(this.current, POOL);
    else if (key === "r" && this.left.length) this.separateRest();
    else if (key === "z") this.undo();
    else if (key !== "Enter" || !pending) return;
    event.preventDefault();
    event.stopPropagation();
    this.chips.get(this.current).scrollIntoView({ block: "nearest" });
  }

  #step(step) {
    const chips = [...this.node.querySelectorAll(".tag")];
    chips.at((chips.indexOf(this.chips.get(this.current)) + step) % chips.length).focus();
  }

  /** With groups 1 and 12, a typed 1 waits for the next key, or for a pause. */
  #digit(digit) {
    this.#typed(this.digits + digit);
    const longer = this.#numbers().some((n) => n !== this.digits && n.startsWith(this.digits));
    if (longer) this.pause = setTimeout(() => this.#settle(), 700);
    else this.#settle();
  }

  #settle() {
    const number = this.digits;
    this.#typed("");
    if (this.#numbers().includes(number) || number === this.#freeNumber()) {
      this.move(this.current, number);
    }
  }

  #typed(digits) {
    clearTimeout(this.pause);
    this.digits = digits;
  }
}
