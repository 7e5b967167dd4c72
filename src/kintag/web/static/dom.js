// Building the page. Whatever is passed in becomes text or an attribute, never markup.

/**
 * An element: `el("button.primary", { onclick: save, disabled: false }, "Save")`.
 * Attributes and children that are null, undefined or false are left out.
 */
export function el(selector, attributes = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (!present(value)) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value === true ? "" : value);
  }
  return fill(node, ...children);
}

/** Replace a node's children with nodes, strings or arrays of them. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(present));
  return node;
}

/** "1 photo", "1,200 photos". */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** Show a notice. A failure stays until it is dismissed; `action` is `{ label, run }`. */
export function notify(text, { failure = false, action = null } = {}) {
  raiseShelf();
  for (const old of [...shelf.children]) {
    if (!old.matches(".failure") || old.firstChild.textContent === text) old.remove();
  }
  const close = () => notice.remove();
  const notice = el(
    failure ? "div.notice.failure" : "div.notice",
    { role: failure && "alert" },
    el("span", {}, text),
    action && el("button", { onclick: () => (close(), action.run()) }, action.label),
    failure && el("button", { onclick: close }, "Dismiss"),
  );
  shelf.append(notice);
  if (!failure) setTimeout(close, 5000);
}

/** The open dialog that lies on top, if any. */
export function topDialog() {
  return [...document.querySelectorAll("dialog[open]")].at(-1);
}

/** Whatever lies outside an open dialog can be neither seen well nor clicked. */
function raiseShelf() {
  const top = topDialog() ?? document.body;
  if (shelf.parentNode !== top) top.append(shelf);
}

function present(value) {
  return value !== null && value !== undefined && value !== false;
}

const shelf = el("div.notices", { "aria-live": "polite" });
raiseShelf();
document.addEventListener("close", raiseShelf, { capture: true });
// No failure is swallowed: whatever no code handles is shown.
addEventListener("unhandledrejection", ({ reason }) => notify(reason.message, { failure: true }));
addEventListener("error", ({ message }) => notify(message, { failure: true }));
