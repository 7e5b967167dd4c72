// Dragging a tag into a box with a mouse, a pen or a finger.

const PIXELS_TO_START = 5;
const EDGE_PIXELS = 70;

/** A copy of a tag that floats above the page. */
export function lift(chip, parent) {
  const ghost = chip.cloneNode(true);
  ghost.className = "tag ghost";
  ghost.inert = true;
  ghost.style.width = `${chip.offsetWidth + 1}px`;
  chip.classList.add("lifted");
  return parent.appendChild(ghost);
}

/** Call `drop(chip, box)` when a `.tag` in `board` is let go over one of its boxes. */
export function enableDragging(board, drop) {
  board.addEventListener("pointerdown", (down) => {
    const chip = down.target.closest(".tag");
    if (chip && down.button === 0 && down.isPrimary) follow(board, chip, down, drop);
  });
  // Otherwise a quick drag counts as a fling, and the next tap does nothing but stop it.
  const keep = (event) => event.target.closest(".tag") && event.cancelable && event.preventDefault();
  board.addEventListener("touchmove", keep, { passive: false });
}

function follow(board, chip, down, drop) {
  const { left, top } = chip.getBoundingClientRect();
  const ended = new AbortController();
  let [ghost, box, pointer] = [null, null, down];

  const show = () => {
    const [x, y] = [pointer.clientX, pointer.clientY];
    ghost.style.translate = `${left + x - down.clientX}px ${top + y - down.clientY}px`;
    box?.classList.remove("over");
    box = document.elementFromPoint(x, y)?.closest("[data-place]");
    box?.classList.add("over");
  };
  // Near the window's edge the page scrolls, so that a box out of sight can be reached.
  const scroll = () => {
    if (ended.signal.aborted) return;
    const y = pointer.clientY;
    const past = Math.min(0, y - EDGE_PIXELS) + Math.max(0, y - innerHeight + EDGE_PIXELS);
    if (past) (scrollBy(0, past / 4), show());
    requestAnimationFrame(scroll);
  };
  const move = (event) => {
    pointer = event;
    if (!ghost) {
      if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < PIXELS_TO_START) return;
      ghost = lift(chip, document.body);
      document.body.classList.add("dragging");
      requestAnimationFrame(scroll);
    }
    show();
  };
  const end = (event) => {
    ended.abort();
    if (!ghost) return;
    ghost.remove();
    chip.classList.remove("lifted");
    box?.classList.remove("over");
    document.body.classList.remove("dragging");
    if (event.type === "pointerup" && board.contains(box)) drop(chip, box);
  };
  for (const [type, handle] of [["pointermove", move], ["pointerup", end], ["pointercancel", end]]) {
    const own = (event) => event.pointerId === down.pointerId && handle(event);
    addEventListener(type, own, { signal: ended.signal });
  }
}
