// What stands beside a photo: its facts, its tags, and its suggestions with their reasons.

import { el } from "/static/dom.js";
import { here, link } from "./address.js";
import { decide } from "./decisions.js";
import { iconButton } from "./icons.js";
import { fileName, meter, percent, tagLabel, tagText } from "./labels.js";
import { image } from "./tile.js";

const GROUNDS = {
  name: "From the tag's name",
  likeness: "Like these tagged photos",
  "time and place": "Same time and place as these",
};
// Below this score, a suggestion gets one line and no pictures.
const WORTH_EXPLAINING = 0.1;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function about({ path, taken, lat, lon, creator }) {
  const folder = path.split("/").slice(0, -1).join("/");
  const place = lat !== null && `${lat.toFixed(4)}, ${lon.toFixed(4)}`;
  const facts = [folder, taken && WHEN.format(new Date(taken)), place, creator].filter(Boolean);
  return el("div", {}, el("h2", {}, fileName(path)), el("p.muted", {}, facts.join(" · ")));
}

export function chips({ id, tags, rejected }) {
  const chip = (selector, icon, verb, verdict) => (tag) => {
    const button = iconButton(
      icon,
      `${verb} ${tagText(tag)}`,
      () => decide([id], tag, verdict),
      "",
    );
    return el(selector, {}, tagLabel(tag), button);
  };
  return el(
    "div.row",
    {},
    tags.map(chip("span.chip", "cross", "Remove", "rejected")),
    rejected.map(chip("span.chip.struck", "plus", "Add the rejected", "accepted")),
  );
}

export function reasons(detail) {
  const list = detail.suggestions.map((each, i) => reason(each, i + 1, detail));
  return [el("h3", {}, "Suggestions"), list.length ? list : el("p.muted", {}, "None.")];
}

function reason({ tag, score, confident, grounds, photos }, key, { id, tags, rejected }) {
  const given = tags.includes(tag) ? "accepted" : rejected.includes(tag) && "rejected";
  const button = (icon, verb, verdict) => {
    const run = () => verdict !== given && decide([id], tag, verdict);
    return iconButton(icon, `${verb} ${tagText(tag)}`, run, `.verdict.${verdict}`);
  };
  const kin = (card) =>
    el("a", { href: link({ ...here(), photo: card.id }), title: card.path }, image(card));
  return el(
    "div.reason",
    { "data-verdict": given },
    el(
      "div.row",
      {},
      key < 10 && el("kbd.muted", { title: `Press ${key} to accept` }, `${key}`),
      el("strong", {}, tagLabel(tag)),
      meter(score),
      el(confident ? "span.score.confident" : "span.score", {}, percent(score)),
      button("tick", "Accept", "accepted"),
      button("cross", "Reject", "rejected"),
    ),
    (key === 1 || score >= WORTH_EXPLAINING) && [
      el("p.muted", {}, GROUNDS[grounds]),
      photos.length > 0 && el("div.kin", {}, photos.map(kin)),
    ],
  );
}
