// A text field that offers tags as you type.

import { el, fill } from "/static/dom.js";
import { tagLabel } from "./labels.js";

const SHOWN = 8;
let boxes = 0;

/**
 * `complete(text)` gives tags, and `take(tag)` gets the one chosen or the text typed. In a box
 * for `adding`, Enter takes the first tag offered, and the list ends with the text as a new tag.
 */
export function tagBox({ label, complete, take, adding = true }) {
  const id = `tag-box-${++boxes}`;
  const list = el("ul", { id, role: "listbox", "aria-label": "Tags" });
  let options = [];
  let active = -1;
  let offering = null;

  const input = el("input", {
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
    oninput: offer,
    onfocus: () => adding && offer(),
    onblur: () => show([]),
    onkeydown: pressed,
  });

  function offer() {
    const text = input.value.trim();
    const turn = (offering = Promise.resolve(complete(text)).then((found) => {
      if (turn !== offering || document.activeElement !== input) return;
      const tags = found.slice(0, SHOWN).map((tag) => ({ tag, label: tagLabel(tag) }));
      const known = found.some((tag) => tag.toLowerCase() === text.toLowerCase());
      if (adding && text && !known) tags.push({ tag: text, label: `New tag “${text}”` });
      show(tags, adding && text ? 0 : -1);
    }));
  }

  function show(shown, at = -1) {
    [options, active] = [shown, at];
    const item = ({ tag, label }, i) => {
      const onmousedown = (event) => (event.preventDefault(), choose(tag));
      const state = { id: `${id}-${i}`, role: "option", "aria-selected": `${i === at}` };
      return el("li", { ...state, onmousedown }, label);
    };
    fill(list, options.map(item));
    input.ariaExpanded = options.length > 0;
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `${id}-${at}`);
  }

  async function choose(tag) {
    input.value = adding ? "" : tag;
    show([]);
    await take(tag);
    if (adding) offer();
  }

  async function pressed(event) {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return input.blur();
    if (event.key === "ArrowDown") return show(options, Math.min(active + 1, options.length - 1));
    if (event.key === "ArrowUp") return show(options, Math.max(active - 1, -1));
    // A fast typist's Enter arrives before the list for the last letter.
    await offering;
    const tag = options[active]?.tag ?? input.value.trim();
    if (tag || !adding) await choose(tag);
  }

  return { input, node: el("div.tag-box", {}, input, list) };
}
