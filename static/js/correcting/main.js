// The correction screen: the text follows the sound, and keys insert what models leave out.

import { seek } from "../seeking.js";
import { Draft } from "./draft.js";
import { afterEdit, saidAt, timeAt } from "./words.js";

const BACK_SECONDS = 3;
const TYPING_MS = 2000; // for this long after a key, the text does not scroll away

const element = (id) => document.getElementById(id);
const [screen, sound, box, behind] = ["screen", "sound", "text", "behind"].map(element);
const correction = JSON.parse(element("correction").textContent);

const draft = new Draft(screen.dataset.api, correction, {
  status(text, trouble = false) {
    element("status").textContent = text;
    element("status").classList.toggle("trouble", trouble);
  },
  conflict(text) {
    element("other").textContent = text;
    element("conflict").hidden = false;
  },
  finished({ next }) {
    location.assign(screen.dataset.list + (next ? `${next}/` : ""));
  },
});

let words = afterEdit(correction.words, correction.text, draft.text, 0);
let typedAt = -Infinity;
let drawn = null;

function draw() {
  const text = box.value;
  const [from, to] = saidAt(words, text, sound.currentTime) ?? [0, 0];
  if (drawn?.text === text && drawn.from === from && drawn.to === to) return;
  drawn = { text, from, to };
  const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(from, to) });
  behind.replaceChildren(text.slice(0, from), mark, `${text.slice(to)}\n`);
  const top = mark.offsetTop - box.scrollTop;
  const hidden = top < 0 || top > box.clientHeight - 2 * mark.offsetHeight;
  if (to && hidden && performance.now() - typedAt > TYPING_MS) {
    box.scrollTop = mark.offsetTop - box.clientHeight / 3;
  }
  behind.scrollTop = box.scrollTop;
}

function follow() {
  draw();
  if (!sound.paused) requestAnimationFrame(follow);
}

/** Through the browser's own editing, so that it can be undone. */
function type(text) {
  box.focus();
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function settle() {
  element("conflict").hidden = true;
  draft.settle(box.value);
  box.focus();
}

const play = () => sound.play().catch(() => {}); // stopping at once rejects the promise
const seekToCursor = () => seek(sound, timeAt(words, box.selectionStart));

const actions = {
  play: () => (sound.paused ? play() : sound.pause()),
  back: () => seek(sound, sound.currentTime - BACK_SECONDS),
  here() {
    seekToCursor();
    play();
  },
  insert({ mark }) {
    // A click leaves the cursor inside a word, and the mark then goes before that word.
    let place = box.selectionStart;
    const inside = words.find(([from, to]) => from < place && place < to);
    if (inside && !/\s/.test(box.value.slice(...inside))) place = inside[0];
    box.setSelectionRange(place, place);
    const space = (neighbour, spaced) => (neighbour && !spaced.test(neighbour) ? " " : "");
    type(space(box.value[place - 1], /\s/) + mark + space(box.value[place], /[\s,.?!;:]/));
  },
  finish: () => draft.finish(),
  keepMine: settle,
  takeOther() {
    box.select();
    type(draft.other.text);
    settle();
  },
};

const buttons = [...screen.querySelectorAll("[data-do]")];
for (const button of buttons) button.addEventListener("click", () => actions[button.dataset.do](button.dataset));

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.shiftKey) return;
  const held = ((event.ctrlKey || event.metaKey) ? "Control+" : "") + (event.altKey ? "Alt+" : "");
  const button = buttons.find(({ dataset }) => [held + event.code, held + event.key].includes(dataset.key));
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});

box.value = draft.text;
box.setSelectionRange(0, 0);
box.addEventListener("input", () => {
  words = afterEdit(words, draft.text, box.value, box.selectionEnd);
  typedAt = performance.now();
  draft.edit(box.value);
  draw();
});
box.addEventListener("click", seekToCursor);
box.addEventListener("scroll", () => (behind.scrollTop = box.scrollTop));
sound.addEventListener("play", follow);
sound.addEventListener("seeking", draw);
sound.addEventListener("error", () => (element("no-sound").hidden = false));
element("no-sound").hidden = !sound.error;
element("speed").addEventListener("change", ({ target }) => (sound.playbackRate = Number(target.value)));
addEventListener("beforeunload", (event) => draft.unsaved && event.preventDefault());
addEventListener("online", () => draft.send());
draw();
