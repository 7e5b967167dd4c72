// Downloading every photo's tags and suggestions.

import { request } from "/static/api.js";
import { el } from "/static/dom.js";
import { allSaved } from "./decisions.js";
import { openDialog } from "./dialog.js";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines", parquet: "Parquet" };

export function openExport() {
  const button = ([suffix, name]) => {
    const onclick = () => download(suffix).then(() => dialog.close());
    return el("button", { onclick, autofocus: suffix === "csv" }, name);
  };
  const hint = "One record a photo, with its tags and its confident suggestions.";
  const buttons = el("div.row", {}, Object.entries(FORMATS).map(button));
  const dialog = openDialog("Export", el("p.muted", {}, hint), buttons);
}

/** Fetched here, not by a plain link, so that a failure shows as a message and not as the file. */
async function download(suffix) {
  await allSaved();
  const response = await request(`/api/export/${suffix}`);
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: `${document.body.dataset.library}-tags.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
