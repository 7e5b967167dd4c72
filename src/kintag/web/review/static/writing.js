// Writing tags to the files, and undoing that: first a preview, then the deed.

import { get, post } from "/static/api.js";
import { count, el, fill } from "/static/dom.js";
import { allSaved, markWritten } from "./decisions.js";
import { fileList, openDialog } from "./dialog.js";
import { tagText } from "./labels.js";

const POLL_MS = 400;
const KINDS = {
  added: ["+", "your tag"],
  unreviewed: ["~", "unreviewed suggestion"],
  removed: ["−", "removed"],
};

/** Fires "written" after files have changed. */
export const files = new EventTarget();

export function openWrite() {
  const names = JSON.parse(document.body.dataset.applications);
  const options = Object.entries(names).map(([value, name]) => el("option", { value }, name));
  const automatic = el("option", { value: "" }, "the application in use");
  const dialog = previewing({
    title: "Write tags",
    route: "/api/write",
    action: (n) => `Write ${count(n, "file")}`,
    done: (n) => `Wrote ${count(n, "file")}.`,
    nothing: "The files already hold everything.",
    options: [
      checkbox("reviewed", "Only my decisions, without the confident suggestions"),
      checkbox("embed", "Embed the tags in the photos themselves"),
      el(
        "label.row",
        {},
        "Name new sidecars for",
        el("select", { name: "application" }, automatic, options),
      ),
    ],
    other: el("button.quiet", { onclick: () => (dialog.close(), openUndo()) }, "Undo a write…"),
    begun: markWritten,
    seen: ({ application }) => {
      const inUse = names[application];
      if (inUse && automatic.selected) fill(automatic, `the application in use (${inUse})`);
    },
  });
}

export function openUndo() {
  previewing({
    title: "Undo a write",
    route: "/api/undo",
    action: (n) => `Restore ${count(n, "file")}`,
    done: (n) => `Restored ${count(n, "file")}.`,
    nothing: "There is nothing to undo.",
    options: checkbox("unreviewed", "Take out every unreviewed tag, instead of the last write"),
  });
}

function previewing({ title, route, action, done, nothing, options, other, begun, seen }) {
  const form = el("fieldset.stack", { onchange: () => run(true) }, options);
  const bar = el("progress", { "aria-label": "Progress" });
  const report = el("div.stack", { "aria-live": "polite" });
  const confirm = el("button.primary", { onclick: () => run(false) });
  const cancel = el("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel");
  const footer = el("footer", {}, other, el("span.spacer"), cancel, confirm);
  const dialog = openDialog(title, form, bar, report, footer);
  let latest = null;

  async function run(dry_run) {
    const turn = (latest = {});
    const chosen = [...form.elements].map((field) => [field.name, valueOf(field)]);
    fill(confirm, dry_run ? "Looking…" : "Working…").disabled = true;
    form.disabled = !dry_run;
    Object.assign(bar, { hidden: false, value: 0 });
    if (!dry_run) fill(cancel, "Close").focus();
    await allSaved();
    if (!dry_run) begun?.();
    const watching = setInterval(() => turn === latest && watch(), POLL_MS);
    const result = await post(route, { ...Object.fromEntries(chosen), dry_run })
      .catch((error) => {
        if (!dialog.open && !dry_run) throw error;
        return { error: error.message };
      })
      .finally(() => clearInterval(watching));
    if (!dry_run) files.dispatchEvent(new Event("written"));
    if (turn === latest) present(result, dry_run);
  }

  async function watch() {
    const { done, total } = await get("/api/writing");
    Object.assign(bar, { max: total || 1, value: done });
  }

  function present(result, preview) {
    const { error, changes: { total = 0 } = {} } = result;
    seen?.(result);
    const summary = !preview
      ? done(total)
      : total
        ? `${count(total, "file")} will change.`
        : nothing;
    fill(
      report,
      error
        ? el("p.note.bad", { role: "alert" }, error)
        : [el("strong", {}, summary), details(result)],
    );
    fill(confirm, action(total)).disabled = !total;
    confirm.hidden = !preview;
    form.disabled = false;
    bar.hidden = true;
    // What a write reports must be seen, even if the user did not wait for it.
    if (!preview && !dialog.open) (document.body.append(dialog), dialog.showModal());
  }

  run(true);
  return dialog;
}

function details({ changes, failed, notes }) {
  const used = Object.entries(KINDS).filter(([kind]) =>
    changes.items.some((each) => each[kind].length),
  );
  return [
    failed.total > 0 && [
      el("p.note.bad", { role: "alert" }, `${count(failed.total, "file")} cannot be changed:`),
      fileList("Failures", failed),
    ],
    notes.map((note) => el("p.note", {}, note)),
    fileList("Changes", changes, change),
    used.length > 0 &&
      el(
        "p.row.legend",
        {},
        used.map(([kind, [, meaning]]) => chip(kind, meaning)),
      ),
  ];
}

function change(each) {
  const fate = each.deleted ? "deleted" : each.new && "new";
  return [
    el("span.file", {}, each.file, fate && el("span.muted", {}, ` ${fate}`)),
    Object.keys(KINDS).map((kind) => each[kind].map((tag) => chip(kind, tagText(tag)))),
  ];
}

function chip(kind, text) {
  return el(`span.chip.${kind}`, {}, `${KINDS[kind][0]} ${text}`);
}

function checkbox(name, label) {
  return el("label", {}, el("input", { type: "checkbox", name }), label);
}

function valueOf(field) {
  return field.type === "checkbox" ? field.checked : field.value || null;
}
