// Where the user is. It lives in the address's fragment, so Back and reloading work.

import { url } from "/static/api.js";

/** `#/review?tag=Beach` is `{ view: "review", tag: "Beach" }`. */
export function here() {
  const [view, query] = location.hash.slice(2).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), view };
}

export function link({ view, ...query }) {
  return url(`#/${view}`, query);
}

export function go(place, { replace = false } = {}) {
  location[replace ? "replace" : "assign"](link(place));
}

/** Draw the current view afresh. */
export function redraw() {
  dispatchEvent(new Event("redraw"));
}
