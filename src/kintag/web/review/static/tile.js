// One photo in a grid.

import { el } from "/static/dom.js";
import { decide, verdictOf } from "./decisions.js";
import { iconButton } from "./icons.js";
import { fileName, percent, tagText } from "./labels.js";

export function image(card, size = "small") {
  return el("img", { loading: "lazy", alt: card.path, src: `/api/photos/${card.id}/${size}` });
}

export class Tile {
  /** `card.tag`, if any, is the tag to decide on, and `card.note` replaces the file's name. */
  constructor(card, onclick) {
    this.card = card;
    this.key = keyOf(card);
    this.picture = el("button.picture", { tabindex: -1, title: card.path, onclick }, image(card));
    this.buttons = card.tag
      ? [this.#button("tick", "Accept", "accepted"), this.#button("cross", "Reject", "rejected")]
      : [];
    const name = el("span.clipped", { title: card.note }, card.note ?? fileName(card.path));
    const caption = el("div.caption", {}, score(card), name, this.buttons);
    this.node = el("li.tile", {}, this.picture, caption);
    this.select(false);
    this.mark();
  }

  select(selected) {
    this.picture.setAttribute("aria-pressed", selected);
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
    decide(group.map((tile) => tile.card.id), tag, verdict);
  }
}

function score(card) {
  if (!card.tag || card.score === null) return null;
  if (!card.confident) return el("span.score", {}, percent(card.score));
  const title = "Confident: it will be written unless you reject it";
  return el("span.score.confident", { title }, percent(card.score));
}
