// A photo with its board and buttons. Workers group at it, and the organiser makes honeypots.

import { count, el, fill, notify } from "/static/dom.js";
import { Board } from "./board.js";

const KEYS = [
  [["←", "→"], "choose a tag"],
  [["N"], "new group"],
  [["1", "2", "…"], "into that group"],
  [["⌫"], "take out"],
  [["R"], "rest on their own"],
  [["Z"], "undo"],
  [["Enter"], "submit"],
];

/**
 * Fill `node`, and return the board. `submit` and `skip` are `{ label, run, disabled }`, and
 * `submit.run` takes the groups. With `partial`, tags may be left out.
 */
export function showDesk(node, { tags, image, submit, skip, partial = false }) {
  const board = new Board(tags, update);
  let busy = false;

  const once = (run) => async (click) => {
    if (busy) return;
    busy = true;
    await run(click).finally(() => (busy = false));
  };
  const send = once(async () => {
    if (partial || !board.left.length) return submit.run(board.groups);
    notify(`Put every tag in a group first: ${count(board.left.length, "tag")} left.`);
    board.focus();
  });
  const left = el("span.muted.grow");
  const undo = el("button.quiet", { onclick: () => board.undo() }, "Undo");
  const rest = el("button", { onclick: () => board.separateRest() }, "Rest on their own");
  const done = el("button.primary", { onclick: send }, submit.label);

  function update() {
    const tags = board.left.length;
    left.textContent = tags ? `${count(tags, "tag")} left` : count(board.groups.length, "group");
    undo.disabled = !board.history.length;
    rest.disabled = !tags;
    done.setAttribute("aria-disabled", !partial && tags > 0);
  }

  board.node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) send();
  });
  // The keys act on the tag in focus, which a click beside it must not take away.
  node.onclick = () => document.activeElement === document.body && board.focus();
  const photo = image && el("img.photo", { src: image, alt: "The photo", onerror: () => photo.remove() });
  const keys = KEYS.map(([keys, what]) => el("span", {}, keys.map((key) => el("kbd", {}, key)), what));
  fill(
    node,
    el("div.desk", {}, photo, el("div.stack", {}, board.node, el("p.keys.muted", {}, keys))),
    el(
      "div.row.actions",
      {},
      el("div.row.grow", {}, left, undo, rest),
      el("div.row.leave", {}, el("button", { onclick: once(skip.run), disabled: skip.disabled }, skip.label), done),
    ),
  );
  update();
  return board;
}
