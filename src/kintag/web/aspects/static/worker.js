// The workers' page. It shows whatever standing the server last gave.

import { get, post } from "/static/api.js";
import { el, fill, notify } from "/static/dom.js";
import { copyable, returnLink } from "./copyable.js";
import { demonstrate } from "./demonstration.js";
import { showDesk } from "./desk.js";

// The first is ours; Mechanical Turk and Prolific use the others.
const ID_PARAMETERS = ["worker", "workerId", "PROLIFIC_PID"];
const SECONDS_TO_HURRY = 300;
const SAYINGS = {
  new: ["You are ready", "The clock starts when you do.", "Start a task"],
  completed: ["Task complete. Thank you!", "Hand in this completion code:", "Start another task"],
  expired: ["The time ran out", "That task does not count, but you may start a new one.", "Start a new task"],
  early: ["The study has not opened yet", "The organiser is still preparing it.", "Try again"],
  waiting: ["There is no task for you just now", "One may come free later.", "Try again"],
  over: ["The study is complete", "There are no more tasks. Thank you!"],
  failed: [
    "We cannot accept your work",
    "A photo whose answer we know was grouped differently, so there are no more tasks for you.",
  ],
  "not fluent": ["This study needs fluent English", "Thank you for your interest."],
};

const $ = (id) => document.getElementById(id);
const query = new URLSearchParams(location.search);
const invited = ID_PARAMETERS.map((name) => query.get(name)?.trim()).find(Boolean);
const instructions = document.querySelector(".instructions");
let ticking, board;

function reveal(id) {
  clearInterval(ticking);
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  if (id === "welcome") $("join").before(instructions);
  else $("help").append(instructions);
  scrollTo(0, 0);
}

async function show(standing) {
  if (standing.turn) showTurn(standing.turn);
  else showBetween(standing, await get("/api/key"));
}

function showTurn(turn) {
  const route = `/api/tasks/${turn.task}/${turn.position}`;
  const answer = async (groups) => show(await post(route, { groups }));
  // The second half of a double click would skip the next photo too.
  const skip = async (click) => click.detail > 1 || answer(null);
  reveal("task");
  $("position").textContent = `Photo ${turn.position} of ${turn.length}`;
  Object.assign($("done"), { max: turn.length, value: turn.position - 1 });
  board = showDesk($("desk"), {
    tags: turn.tags,
    image: turn.has_image && `${route}/image`,
    submit: { label: "Submit", run: answer },
    skip: { label: `Skip (${turn.skips_left} left)`, run: skip, disabled: !turn.skips_left },
  });
  board.focus();
  countDown(Date.now() + 1000 * turn.seconds_left);
}

function countDown(deadline) {
  const tick = async () => {
    const seconds = Math.ceil((deadline - Date.now()) / 1000);
    if (seconds < 0) return (clearInterval(ticking), show(await get("/api/standing")));
    $("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
    $("clock").classList.toggle("hurry", seconds < SECONDS_TO_HURRY);
  };
  ticking = setInterval(tick, 1000);
  tick();
}

function showBetween({ worker, status, codes }, key) {
  const [title, words, action] = SAYINGS[status];
  const earlier = status === "completed" ? codes.slice(1) : codes;
  const start = async () => {
    const standing = await post("/api/tasks");
    if (standing.status === status) notify("Nothing has changed yet.");
    await show(standing);
  };
  reveal("between");
  fill(
    $("between"),
    el(
      "section.card.stack.roomy",
      {},
      el("h3", {}, worker),
      el("h1", { tabindex: -1 }, title),
      el("p.lead", {}, words),
      status === "completed" && copyable(codes[0], "Completion code", "code"),
      action &&
        el(
          "div.row",
          {},
          el("button.primary", { onclick: start }, action),
          el("button.quiet", { onclick: () => $("help").showModal() }, "Instructions"),
        ),
    ),
    earlier.length > 0 &&
      el("section.card.stack", {}, el("h2", {}, "Your earlier codes"), earlier.map((code) => el("code", {}, code))),
    action &&
      el(
        "section.card.stack",
        {},
        el("h2", {}, "Coming back later"),
        el("p.muted", {}, "This browser remembers you. Keep this link for any other, and show it to no one."),
        copyable(returnLink(key), "Return link"),
      ),
  );
  $("between").querySelector("h1").focus();
}

function onSubmit(form, send) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    await show(await send(Object.fromEntries(new FormData(form))).finally(() => (button.disabled = false)));
  });
}

function signIn(link) {
  return post("/api/return", { key: link.split("key=").at(-1).trim() });
}

async function arrive() {
  const link = location.hash.startsWith("#key=") && location.hash;
  if (link) history.replaceState(null, "", location.pathname + location.search);
  try {
    const standing = await (link ? signIn(link) : get("/api/standing"));
    // On a shared computer, the address may name another worker than the cookie does.
    if (!invited || invited.toLowerCase() === standing.worker.toLowerCase()) return await show(standing);
  } catch (error) {
    if (link || error.status !== 401) notify(error.message, { failure: true });
  }
  reveal("welcome");
}

if (invited) Object.assign($("join").elements.worker, { value: invited, readOnly: true });
onSubmit($("join"), ({ worker, ...answers }) => {
  const given = Object.entries(answers).filter(([, answer]) => answer.trim());
  return post("/api/workers", { worker, questionnaire: Object.fromEntries(given) });
});
onSubmit($("return"), ({ link }) => signIn(link));
$("show-help").addEventListener("click", () => $("help").showModal());
$("help").addEventListener("close", () => board?.focus());
addEventListener("hashchange", arrive);
demonstrate(document.querySelector(".demonstration"));
await arrive();
