// The organiser's page: progress, honeypots and completion codes.

import { get, post } from "/static/api.js";
import { count, el, fill, notify } from "/static/dom.js";
import { copyable, returnLink } from "./copyable.js";
import { showDesk } from "./desk.js";

const MILLISECONDS_BETWEEN_LOOKS = 5000;
const BLOCKS = { honeypot: "failed a honeypot", english: "not fluent" };
const VERDICTS = {
  accepted: ["good", "accepted"],
  unchecked: ["warning", "finished, but skipped every honeypot"],
  discarded: ["bad", "finished, but failed a honeypot later"],
  repeated: ["bad", "already in this list"],
  unknown: ["bad", "not a code of this study"],
};

const $ = (id) => document.getElementById(id);
let shown;

function table(heads, rows) {
  const cells = (kind) => (row) => el("tr", {}, row.map((cell) => el(kind, {}, cell)));
  return rows.length > 0 && el("table", {}, el("thead", {}, cells("th")(heads)), el("tbody", {}, rows.map(cells("td"))));
}

function action(label, run) {
  return el("button.quiet", { onclick: async () => (await run(), refresh()) }, label);
}

async function refresh() {
  const study = await get("/organiser/overview");
  // Drawing the same again would take the focus from a button.
  if (JSON.stringify(study) === shown) return study;
  shown = JSON.stringify(study);
  $("simulated").hidden = !study.simulated;
  fill($("advice"), study.advice.map((words) => el(study.complete ? "p.advice.good" : "p.advice.warning", {}, words)));
  showProgress(study);
  showHoneypots(study.honeypots);
  return study;
}

function showProgress({ photos, tasks, workers }) {
  const all = photos.reduce((sum, some) => sum + some);
  const figure = (value, what) => el("div.card", {}, el("strong", {}, value.toLocaleString("en")), el("p.muted", {}, what));
  fill(
    $("figures"),
    figure(photos.at(-1), `of ${count(all, "photo")} finished`),
    figure(tasks.accepted ?? 0, "tasks accepted"),
    figure(tasks.open ?? 0, "tasks under way"),
    figure(tasks.expired ?? 0, "tasks out of time"),
    figure(workers.filter((worker) => worker.blocked).length, `of ${count(workers.length, "worker")} blocked`),
  );
  const bar = (some, groupings) => {
    const label = count(groupings, "grouping");
    return [el("span", {}, label), el("progress", { max: all, value: some, "aria-label": label }), el("span", {}, some.toLocaleString("en"))];
  };
  fill($("photos"), photos.map(bar).reverse());
  fill($("workers"), table(["Worker", "Status", "Tasks", "Groupings", ""], workers.map(workerRow)));
}

function workerRow({ number, worker, blocked, working, tasks, groupings }) {
  const status = blocked ? el("span.chip.bad", {}, BLOCKS[blocked]) : working ? el("span.chip.good", {}, "working") : "idle";
  const help = blocked
    ? action("Readmit", () => post(`/organiser/workers/${number}/readmit`))
    : action("New return link", () => replaceKey(number, worker));
  return [worker, status, tasks, groupings, help];
}

async function replaceKey(number, worker) {
  if (!confirm(`Sign ${worker} out, and make them a new return link?`)) return;
  fill(
    $("link"),
    el("form.row.spread", { method: "dialog" }, el("h2", {}, `Send this to ${worker}`), el("button", {}, "Close")),
    copyable(returnLink(await post(`/organiser/workers/${number}/key`)), "Return link"),
  ).showModal();
}

function showHoneypots(honeypots) {
  const row = ({ number, groups, answers, failures }) => [
    el("div.row", {}, groups.map((group) => el("span.chip", {}, group.join(" = ")))),
    `${failures} of ${answers}`,
    action("Retire", async () => confirm("Stop using this honeypot?") && post(`/organiser/photos/${number}/retire`)),
  ];
  $("honeypot-count").textContent = count(honeypots.length, "honeypot");
  fill($("known"), table(["Known answer", "Failed", ""], honeypots.map(row)));
}

async function offer(after) {
  const photo = await get(`/organiser/photos/${after}/next`);
  if (!photo) return after ? offer(0) : void fill($("desk"), el("p.muted", {}, "No photo is free to become a honeypot."));
  const route = `/organiser/photos/${photo.number}`;
  const save = async (groups) => {
    await post(`${route}/honeypot`, { groups });
    notify("Honeypot saved.");
    await Promise.all([offer(photo.number), refresh()]);
  };
  showDesk($("desk"), {
    tags: photo.tags,
    image: photo.has_image && `${route}/image`,
    submit: { label: "Save honeypot", run: save },
    skip: { label: "Another photo", run: () => offer(photo.number) },
    partial: true,
  }).focus();
  if (photo.wanted) $("desk").prepend(el("p.muted.aside", {}, "This is one of the photos to group. As a honeypot it leaves the results."));
}

function showTab() {
  const tab = document.querySelector(`[data-tab="${CSS.escape(location.hash)}"]`) ? location.hash : "#progress";
  for (const section of document.querySelectorAll("[data-tab]")) section.hidden = section.dataset.tab !== tab;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === tab ? "page" : null;
}

$("verify").addEventListener("submit", async (event) => {
  event.preventDefault();
  const verdicts = await post("/organiser/codes", { codes: event.target.elements.codes.value });
  const row = ({ code, worker, state }) => [el("code", {}, code), worker, el(`span.chip.${VERDICTS[state][0]}`, {}, VERDICTS[state][1])];
  fill($("verdicts"), table(["Code", "Worker", "Task"], verdicts.map(row)));
});
$("address").textContent = `${location.origin}/`;
addEventListener("hashchange", showTab);
if (!(await refresh()).honeypots.length && !location.hash) location.hash = "#honeypots";
showTab();
setInterval(() => document.hidden || refresh(), MILLISECONDS_BETWEEN_LOOKS);
await offer(0);
