// The user's decisions: shown at once, saved in order, and taken back last first.

import { post } from "/static/api.js";
import { count, notify } from "/static/dom.js";
import { tagText } from "./labels.js";

/** "marked" fires as soon as a decision shows or stops showing, "saved" when the server is told. */
export const decisions = new EventTarget();
const made = [];
let queue = Promise.resolve();
let waiting = 0;

export function verdictOf(id, tag) {
  return made.findLast((each) => each.tag === tag && each.ids.has(id))?.verdict;
}

export const canTakeBack = () => made.some((each) => !each.written);

/** Once a decision is in the files, forgetting it would not take it out of them. */
export function markWritten() {
  for (const decision of made) decision.written = true;
  announce("written");
}

/** Resolves when everything decided so far has been saved, or has failed. */
export const allSaved = () => queue;

export function decide(ids, tag, verdict) {
  if (!ids.length) return;
  const decision = { ids: new Set(ids), tag, verdict };
  made.push(decision);
  announce("marked", decision);
  return inTurn(async () => {
    try {
      decision.step = (await post("/api/decide", { ids, tag, verdict })).step;
    } catch (error) {
      forget(decision);
      throw new Error(`Not saved: ${error.message}`);
    }
    if (ids.length > 1)
      notify(describe(decision), { action: { label: "Take back", run: takeBack } });
  });
}

export function takeBack() {
  const decision = made.findLast((each) => !each.leaving);
  if (!decision) return notify("There is no decision to take back.");
  if (decision.written) return notify("That decision is in your files. Decide again to change it.");
  decision.leaving = true;
  return inTurn(async () => {
    if (!made.includes(decision)) return;
    await post("/api/take-back", { step: decision.step }).finally(() => (decision.leaving = false));
    forget(decision);
    notify(`Taken back: ${describe(decision)}`);
  });
}

function forget(decision) {
  made.splice(made.indexOf(decision), 1);
  announce("marked", { ...decision, forgotten: true });
}

/** A burst of decisions is followed by one "saved", after the last of them. */
function inTurn(task) {
  waiting += 1;
  const done = queue.then(task).finally(() => --waiting || announce("saved"));
  queue = done.catch((error) => notify(error.message, { failure: true }));
  return queue;
}

function describe({ ids, tag, verdict }) {
  return `${tagText(tag)} ${verdict} for ${count(ids.size, "photo")}`;
}

function announce(type, detail) {
  decisions.dispatchEvent(new CustomEvent(type, { detail }));
}

addEventListener("beforeunload", (event) => waiting && event.preventDefault());
