import { el, notify } from "/static/dom.js";

/** A field that shows `text`, with a button that copies it. */
export function copyable(text, label, kind = "grow") {
  const select = () => field.select();
  const field = el(`input.${kind}`, { value: text, readonly: true, "aria-label": label, onfocus: select });
  const copy = async () => {
    select();
    // Pages that are not served over HTTPS or from loopback have no clipboard.
    await navigator.clipboard?.writeText(text);
    notify(navigator.clipboard ? "Copied." : "It is selected: copy it now.");
  };
  return el("div.row", {}, field, el("button", { type: "button", onclick: copy }, "Copy"));
}

/** The address that signs a worker in. A fragment stays out of servers' logs. */
export function returnLink(key) {
  return `${location.origin}/#key=${key}`;
}
