// A real board on which a pointer groups five tags. With reduced motion it goes a step a click.

import { el, fill } from "/static/dom.js";
import { Board } from "./board.js";
import { lift } from "./drag.js";

const TAGS = ["dog", "beach", "doggy", "sunset", "seaside"];
const MOVES = [
  ["dog", "new", "Drag a tag to “New group”, or tap the tag and then the box."],
  ["beach", "new", "A beach is not a dog, so it starts another group."],
  ["doggy", "1", "“doggy” says the same as “dog”, so it joins that group."],
  ["seaside", "2", "“seaside” joins “beach”."],
  ["sunset", "new", "“sunset” is like no other tag, and gets a group of its own."],
];
const LAST_WORDS = "Every tag is in a group, so the photo can be submitted.";

export function demonstrate(figure) {
  const [stage, caption, button] = [".stage", "figcaption", ".play"].map((s) => figure.querySelector(s));
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  const pointer = el("span.pointer");
  let [board, step, paused] = [null, 0, false];

  const reset = () => {
    [board, step] = [new Board(TAGS), 0];
    fill(stage, board.node, pointer);
    caption.textContent = "Five tags wait to be grouped.";
  };
  const advance = () => {
    if (step === MOVES.length) return reset();
    const [tag, place, words] = MOVES[step++];
    board.move(tag, place);
    caption.textContent = step === MOVES.length ? `${words} ${LAST_WORDS}` : words;
  };
  const label = () => {
    button.textContent = still.matches ? "Next step" : paused ? "Play" : "Pause";
    caption.setAttribute("aria-live", still.matches ? "polite" : "off");
  };
  const at = (node, x, y) => {
    const [own, frame] = [node.getBoundingClientRect(), stage.getBoundingClientRect()];
    return `${own.left - frame.left + x * own.width}px ${own.top - frame.top + y * own.height}px`;
  };
  const glide = async (node, to) => {
    const frames = { translate: [node.style.translate || "0 0", to] };
    node.style.translate = to;
    await node.animate(frames, { duration: 750, easing: "ease-in-out" }).finished;
  };
  const act = async () => {
    const [tag, place, words] = MOVES[step];
    const [chip, box] = [board.chips.get(tag), stage.querySelector(`[data-place="${place}"]`)];
    caption.textContent = words;
    await glide(pointer, at(chip, 0.5, 0.5));
    const ghost = lift(chip, pointer);
    await glide(pointer, at(box, 0.6, 0.5));
    box.classList.add("over");
    await wait(400);
    ghost.remove();
    chip.classList.remove("lifted");
  };
  const play = async () => {
    await wait(step === MOVES.length ? 3000 : 700);
    if (!still.matches && !paused && stage.offsetParent) {
      if (step < MOVES.length) await act();
      advance();
    }
    play();
  };

  button.addEventListener("click", () => (still.matches ? advance() : ((paused = !paused), label())));
  still.addEventListener("change", label);
  reset();
  label();
  play();
}

function wait(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
