// One photo in a grid.

import { el, fill } from "/static/dom.js";
import { decide, verdictOf } from "./decisions.js";
import { iconButton } from "./icons.js";
import { fileName, percent, tagText } from "./labels.js";

export function image(card, size = "small") {
  return el("img", { loading: "lazy", alt: card.path, src: `/api/photos/${card.id}/${size}` });
}

export class Tile {
  #score = el("span.score");

  /** `card.tag`, if any, is the tag to decide on, and `card.question` lies over the picture. */
  constructor(card, onclick) {
    this.card = card;
    this.key = keyOf(card);
    this.picture = el("button.picture", { tabindex: -1, title: card.path, onclick }, image(card));
    this.buttons = card.tag
      ? [this.#button("tick", "Accept", "accepted"), this.#button("cross", "Reject", "rejected")]
      : [];
    const name = el("span.clipped", {}, fileName(card.path));
    const caption = el("div.caption", {}, this.#score, name, this.buttons);
    const question = card.question && el("span.question", {}, card.question);
    this.node = el("li.tile", {}, this.picture, question, caption);
    if (card.tag) this.rescore(card);
    this.select(false);
    this.mark();
  }

  select(selected) {
    this.picture.setAttribute("aria-pressed", selected);
  }

  /** Show the score of a card for this photo; without one, show none. */
  rescore({ score = null, confident = false } = {}) {
    fill(this.#score, score !== null && percent(score));
    this.#score.classList.toggle("confident", confident);
    this.#score.title = confident ? "Confident: it will be written unless you reject it" : "";
  }

  /** Show the latest decision on the tile's tag. */
  mark() {
    this.verdict = verdictOf(this.card.id, this.card.tag);
    this.node.dataset.verdict = this.verdict ?? "";
    for (const button of this.buttons) {
      button.setAttribute("aria-pressed", button.classList.contains(this.verdict));
    }
  }

  #button(icon, verb, verdict) {
    const label = `${verb} ${tagText(this.card.tag)} for ${fileName(this.card.path)}`;
    const button = iconButton(icon, label, () => decideOn([this], verdict), `.verdict.${verdict}`);
    button.tabIndex = -1;
    return button;
  }
}

export const keyOf = (card) => `${card.id} ${card.tag}`;

export function decideOn(tiles, verdict) {
  const changing = tiles.filter((tile) => tile.card.tag && tile.verdict !== verdict);
  for (const [tag, group] of Map.groupBy(changing, (tile) => tile.card.tag)) {
    decide(
      group.map((tile) => tile.card.id),
      tag,
      verdict,
    );
  }
}
