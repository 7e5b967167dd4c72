// Small dialogs that go away when closed.

import { count, el } from "/static/dom.js";
import { iconButton } from "./icons.js";

export function openDialog(title, ...content) {
  const close = iconButton("cross", "Close", () => dialog.close());
  const dialog = el(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("div.stack", {}, el("header", {}, el("h2", {}, title), close), content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** The first `items` of a `total` of files. */
export function fileList(label, { items, total }, row = (text) => text) {
  const more =
    total > items.length && el("li.muted", {}, `and ${count(total - items.length, "more file")}`);
  return el(
    "ul.changes",
    { "aria-label": label },
    items.map((item) => el("li", {}, row(item))),
    more,
  );
}
