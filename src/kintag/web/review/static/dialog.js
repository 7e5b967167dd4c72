// Small dialogs that go away when closed.

import { el } from "/static/dom.js";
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
