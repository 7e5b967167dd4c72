// Teaching a tag that no photo has yet.

import { post } from "/static/api.js";
import { el, fill } from "/static/dom.js";
import { go } from "./address.js";
import { openDialog } from "./dialog.js";
import { refreshTags } from "./tags.js";

/** Drops a name that nothing has come of, such as a mistyped one. */
export function forgetButton(tag) {
  async function onclick(event) {
    event.preventDefault();
    await post("/api/forget", { tag });
    await refreshTags();
    go({ view: "review" });
  }
  return el("a", { href: "#", role: "button", onclick }, "Forget it");
}

export function openTeaching(name = "") {
  const input = el("input.spacer", { required: true, autofocus: true, value: name });
  const start = el("button.primary", {}, "Find photos");
  const problem = el("p.note.bad", { role: "alert", hidden: true });

  async function onsubmit(event) {
    event.preventDefault();
    start.disabled = true;
    try {
      const { tag } = await post("/api/teach", { name: input.value });
      await refreshTags();
      dialog.close();
      go({ view: "review", tag, tab: "teaching" });
    } catch (error) {
      fill(problem, error.message).hidden = false;
      start.disabled = false;
    }
  }

  const hint = "Kintag starts from what the name means. Write levels as Animals|Birds|Heron.";
  const form = el(
    "form.stack",
    { onsubmit },
    el("p.muted", {}, hint),
    el("label", {}, "Name", input),
    problem,
    el("footer", {}, start),
  );
  const dialog = openDialog("Teach a new tag", form);
}
