// Keys for the whole page, for the current view and for an open dialog.

import { topDialog } from "/static/dom.js";

const REPEATING = /Arrow/;

/**
 * Run `bindings[key]` while `target`, a dialog or the document, is on top and until
 * `signal` aborts. Keys are spelled "a", "Shift+a", "Ctrl+z", "ArrowLeft", "?".
 * Ctrl is also the Command key.
 */
export function bindKeys(target, bindings, signal) {
  const pressed = (event) => {
    const name = spelling(event);
    if (!bindings[name] || target !== (topDialog() ?? document) || event.defaultPrevented) return;
    if (event.target.closest("input, select")) return;
    if (name === "Enter" && event.target.closest("a, button")) return;
    event.preventDefault();
    // A key held down must not decide on photos that nobody has looked at.
    if (!event.repeat || REPEATING.test(name)) bindings[name]();
  };
  document.addEventListener("keydown", pressed, { signal });
}

function spelling({ key = "", altKey, ctrlKey, metaKey, shiftKey }) {
  const letter = /^[a-z]$/i.test(key);
  const shift = shiftKey && (letter || key.length > 1);
  const parts = [altKey && "Alt", (ctrlKey || metaKey) && "Ctrl", shift && "Shift"];
  return [...parts.filter(Boolean), letter ? key.toLowerCase() : key].join("+");
}
