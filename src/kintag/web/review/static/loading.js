// The progress of indexing and learning.

import { get } from "/static/api.js";
import { count, el, fill, notify } from "/static/dom.js";
import { fileList, openDialog } from "./dialog.js";
import { number } from "./labels.js";

const POLL_MS = 300;
const panel = document.getElementById("loading");
const [title, bar, figures] = [
  el("h2"),
  el("progress", { "aria-label": "Progress" }),
  el("p.muted.figure"),
];
fill(panel, title, bar, figures);

/** Show the progress until the library has learned. Throws if it could not. */
export async function whileLoading() {
  try {
    for (;;) {
      const status = await get("/api/status");
      if (status.error) throw new Error(status.error);
      if (!status.running) return mention(status.skipped);
      draw(status);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  } finally {
    panel.hidden = true;
  }
}

function mention(skipped) {
  if (!skipped.total) return;
  const run = () => openDialog("Skipped files", fileList("Skipped files", skipped));
  notify(`Skipped ${count(skipped.total, "file")}.`, {
    failure: true,
    action: { label: "Show why", run },
  });
}

function draw({ ready, stage, done, total }) {
  panel.className = ready ? "card aside" : "card";
  panel.hidden = false;
  fill(title, stage);
  Object.assign(bar, { max: total || 1, value: done });
  fill(figures, total ? `${number(done)} of ${number(total)}` : "Starting…");
}
