// One photo over the grid that it came from.

import { get, request } from "/static/api.js";
import { el, fill } from "/static/dom.js";
import { go, here } from "./address.js";
import { allSaved, decide, decisions, takeBack } from "./decisions.js";
import { Grid } from "./grid.js";
import { icon, iconButton, keyButton } from "./icons.js";
import { bindKeys } from "./keys.js";
import { tagLabel } from "./labels.js";
import { about, chips, reasons } from "./photo-tags.js";
import { tagBox } from "./tag-box.js";
import { image } from "./tile.js";

const LEAST_SCORE = 0.005;

let id = null;
let detail = null;
let leave = null;

const box = tagBox({
  label: "Add a tag",
  complete: (prefix) => get(`/api/photos/${id}/completions`, { prefix }),
  take: (tag) => decide([id], tag, "accepted"),
});
const previous = iconButton("left", "Previous photo", () => step(-1), ".previous");
const next = iconButton("right", "Next photo", () => step(1), ".next");
const close = iconButton("cross", "Close", () => dialog.close(), ".close");
const [picture, header, asked, own, suggested] = [
  "div",
  "section",
  "section.asked",
  "div.stack",
  "section",
].map((part) => el(part));
const dialog = el(
  "dialog.photo",
  { "aria-label": "Photo", tabindex: -1, onclose: () => id !== null && !dialog.open && leave() },
  el("div.stage", {}, picture, close, previous, next),
  el(
    "div.panel.stack",
    {},
    header,
    asked,
    el("section", {}, el("h3", {}, "Tags"), box.node, own),
    suggested,
    el("div", {}, keyButton([icon("search"), "Find similar photos"], "S", findSimilar)),
  ),
);
document.body.append(dialog);

/** Show a photo, or with no id, none. `onleave` runs when the user closes it. */
export async function showPhoto(wanted, onleave) {
  const tile = tileOf(id);
  id = wanted ? Number(wanted) : null;
  if (id === null) {
    dialog.close();
    return Grid.current?.selection.choose(tile);
  }
  if (!dialog.open) {
    leave = onleave;
    dialog.showModal();
  }
  dialog.focus();
  detail = null;
  box.input.value = "";
  const large = image({ id, path: "The photo" }, "large");
  // An image's error has no message; asking again brings the server's.
  large.addEventListener("error", () => request(large.src));
  large.addEventListener("load", fetchAhead);
  // The grid's picture is at hand, and stands in until the large one covers it.
  fill(picture, image({ id, path: "" }), large);
  for (const part of [header, own, suggested]) part.inert = true;
  drawAsked();
  await refresh();
}

function fetchAhead() {
  const ahead = neighbour(1);
  if (ahead !== null) image({ id: ahead }, "large").loading = "eager";
}

async function refresh() {
  const wanted = id;
  await allSaved();
  const found = await get(`/api/photos/${wanted}`);
  if (wanted !== id) return;
  // The suggestions keep their places, and their number keys, while the photo is open.
  const suggestions =
    detail?.suggestions ?? found.suggestions.filter(({ score }) => score >= LEAST_SCORE);
  detail = { ...found, suggestions };
  fill(header, about(detail));
  fill(own, chips(detail));
  fill(suggested, reasons(detail));
  for (const part of [header, own, suggested]) part.inert = false;
  previous.disabled = neighbour(-1) === null;
  next.disabled = neighbour(1) === null;
  if (!dialog.contains(document.activeElement)) dialog.focus();
}

/** A photo can stand twice in a grid of doubts; the cursor tells which is meant. */
function tileOf(photo) {
  const { tiles = [], selection } = Grid.current ?? {};
  return [selection?.cursor, ...tiles].find((tile) => tile?.card.id === photo);
}

/** The id beside this photo's: in the grid if it is there, or else by path. */
function neighbour(by) {
  const tile = tileOf(id);
  if (!tile) return (by < 0 ? detail?.previous : detail?.next) ?? null;
  const { tiles } = Grid.current;
  const onward =
    by < 0 ? tiles.slice(0, tiles.indexOf(tile)).reverse() : tiles.slice(tiles.indexOf(tile));
  return onward.find(({ card }) => card.id !== id)?.card.id ?? null;
}

function step(by) {
  const photo = neighbour(by);
  if (photo === null) return;
  Grid.current?.selection.choose(tileOf(photo));
  go({ ...here(), photo }, { replace: true });
}

function drawAsked() {
  const tag = tileOf(id)?.card.tag;
  asked.hidden = !tag;
  if (!tag) return;
  const accept = keyButton([icon("tick"), "Accept"], "A", () => answer("accepted"), ".accept");
  const reject = keyButton([icon("cross"), "Reject"], "X", () => answer("rejected"), ".reject");
  fill(asked, el("h2", {}, tagLabel(tag), "?"), el("div.row", {}, accept, reject));
}

function answer(verdict) {
  const tag = tileOf(id)?.card.tag;
  if (!tag) return;
  decide([id], tag, verdict);
  step(1);
}

function findSimilar() {
  go({ view: "photos", like: id });
}

function acceptNumbered(number) {
  const reason = detail?.suggestions[number - 1];
  if (reason && !detail.tags.includes(reason.tag)) decide([id], reason.tag, "accepted");
}

decisions.addEventListener("saved", () => id !== null && refresh());
bindKeys(dialog, {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  a: () => answer("accepted"),
  x: () => answer("rejected"),
  t: () => box.input.focus(),
  s: findSimilar,
  z: takeBack,
  "Ctrl+z": takeBack,
  ...Object.fromEntries([..."123456789"].map((key) => [key, () => acceptNumbered(key)])),
});
