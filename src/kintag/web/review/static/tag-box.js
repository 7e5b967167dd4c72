// A text field that offers tags as you type.

import { el, fill } from "/static/dom.js";
import { tagLabel } from "./labels.js";
import { startsWord } from "./tags.js";

const SHOWN = 8;
let boxes = 0;

/**
 * `complete(text)` gives tags, and `take(tag)` gets the one chosen or the text typed. In a box
 * for `adding`, Enter takes the tag that fits best, and the list ends with the text as a new tag.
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
      show(...optionsFor(text, found, adding));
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
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key))
      return;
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

/** The options, with a tag that is typed in full at their head, and which of them Enter takes. */
function optionsFor(text, found, adding) {
  const exact = (tag) => `|${tag}`.toLowerCase().endsWith(`|${text}`.toLowerCase());
  const tags = found.toSorted((a, b) => exact(b) - exact(a)).slice(0, SHOWN);
  const options = tags.map((tag) => ({ tag, label: tagLabel(tag) }));
  if (!adding || !text) return [options, -1];
  if (!tags.some(exact)) options.push({ tag: text, label: `New tag “${text}”` });
  return [options, options.findIndex(({ tag }) => startsWord(tag, text))];
}
