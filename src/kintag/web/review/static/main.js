// Starts the page: the top bar, its keys, and the view that the address names.

import { get, post } from "/static/api.js";
import { el, fill, notify } from "/static/dom.js";
import { go, here, link, redraw } from "./address.js";
import { byTag } from "./by-tag.js";
import { allSaved, canTakeBack, decisions, takeBack } from "./decisions.js";
import { doubts } from "./doubts.js";
import { openExport } from "./export.js";
import { Grid } from "./grid.js";
import { openHelp } from "./help.js";
import { icon, iconButton } from "./icons.js";
import { bindKeys } from "./keys.js";
import { whileLoading } from "./loading.js";
import { resizeTiles, switchTheme } from "./looks.js";
import { overview } from "./overview.js";
import { showPhoto } from "./photo.js";
import { photos } from "./photos.js";
import { tagBox } from "./tag-box.js";
import { matching, refreshTags, refreshTagsSoon } from "./tags.js";
import { openTeaching } from "./teach.js";
import { files, openUndo, openWrite } from "./writing.js";

const VIEWS = { review: byTag, photos, tags: overview, doubts };
const main = document.querySelector("main");
const search = tagBox({
  label: "Search tags, or describe a photo",
  complete: (text) => (text ? matching(text) : []),
  take: (text) => (search.input.blur(), go({ view: "photos", text: text || null })),
  adding: false,
});
let drawn = null;
let viewing = new AbortController();

function route() {
  const { photo, ...place } = here();
  if (!Object.hasOwn(VIEWS, place.view)) return go({ view: "review" }, { replace: true });
  if (link(place) !== drawn) draw(place);
  showPhoto(photo, () => go({ ...here(), photo: null }, { replace: true }));
}

function draw(place) {
  drawn = link(place);
  viewing.abort();
  viewing = new AbortController();
  fill(main, VIEWS[place.view](place, viewing.signal));
  scrollTo(0, 0);
  search.input.value = place.text ?? "";
  const section = link({ view: place.view === "doubts" ? "tags" : place.view });
  for (const tab of document.querySelectorAll(".top nav a")) {
    tab.ariaCurrent = tab.hash === section ? "page" : null;
  }
}

async function learnAgain() {
  await allSaved();
  await post("/api/learn");
  await whileLoading();
  Grid.current?.rerank();
  await refreshTags();
  notify("Kintag has learned from all your decisions.");
}

function drawTopBar() {
  const back = iconButton("back", "Take back the last decision (Z)", takeBack);
  back.disabled = true;
  for (const type of ["marked", "written"]) {
    decisions.addEventListener(type, () => (back.disabled = !canTakeBack()));
  }
  fill(document.querySelector(".search"), search.node, icon("search"), el("kbd", {}, "/"));
  fill(
    document.querySelector(".actions"),
    back,
    iconButton("again", "Learn again (L)", learnAgain),
    iconButton("export", "Export (E)", openExport),
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("keys", "Keys (?)", openHelp, ".quiet.square.wide-only"),
    el("button.primary", { onclick: openWrite }, "Write…"),
  );
}

function bindPageKeys() {
  bindKeys(document, {
    1: () => go({ view: "review" }),
    2: () => go({ view: "photos" }),
    3: () => go({ view: "tags" }),
    "/": () => (search.input.focus(), search.input.select()),
    "?": openHelp,
    "+": () => resizeTiles(1),
    "=": () => resizeTiles(1),
    "-": () => resizeTiles(-1),
    "Ctrl+z": takeBack,
    z: takeBack,
    r: redraw,
    n: openTeaching,
    l: learnAgain,
    w: openWrite,
    u: openUndo,
    e: openExport,
  });
}

async function start() {
  try {
    const { ready } = await get("/api/status");
    const loading = whileLoading();
    if (!ready) await loading;
    await refreshTags();
  } catch (error) {
    const retry = el("button", { onclick: () => post("/api/learn").then(start) }, "Try again");
    return fill(
      main,
      el("div.empty.stack", {}, el("p", { role: "alert" }, error.message), el("p", {}, retry)),
    );
  }
  drawTopBar();
  bindPageKeys();
  decisions.addEventListener("saved", refreshTagsSoon);
  files.addEventListener("written", refreshTags);
  addEventListener("hashchange", route);
  addEventListener("redraw", () => draw(here()));
  route();
}

start();
