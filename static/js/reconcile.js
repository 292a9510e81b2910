// The keys of the reconciliation page. Without them it is an ordinary form.

import { framesOn, seek } from "./seeking.js";

const form = document.querySelector("#decision");
const video = document.querySelector("video");
const disputes = [...form.querySelectorAll(".dispute")];
const save = form.querySelector("button.primary");
let current = 0;

const inputsOf = (dispute) => [...dispute.querySelectorAll("input")];

function focusDispute(index) {
  if (!disputes[index]) return;
  const inputs = inputsOf(disputes[index]);
  (inputs.find((input) => input.checked) ?? inputs[0]).focus();
}

function advance() {
  if (current + 1 < disputes.length) focusDispute(current + 1);
  else save?.focus();
}

function choose(number) {
  const input = disputes[current] && inputsOf(disputes[current])[number];
  if (!input || input.type === "number") return;
  input.focus();
  input.click();
  if (input.type === "radio") advance();
}

function moveAmongLabels(step) {
  const inputs = inputsOf(disputes[current]);
  inputs.at((inputs.indexOf(document.activeElement) + step) % inputs.length).focus();
}

function stepFrames(frames) {
  video.pause();
  seek(video, framesOn(video.currentTime, frames, Number(video.dataset.frameRate)));
}

const keys = {
  ArrowDown: advance,
  ArrowUp: () => focusDispute(document.activeElement.closest(".dispute") ? current - 1 : current),
  n: () => form.elements.note?.focus(),
  s: () => document.querySelector("#skip")?.click(),
  ...Object.fromEntries([..."1234567890"].map((key, index) => [key, () => choose(index)])),
  ...(video && {
    " ": () => (video.paused ? video.play().catch(() => {}) : video.pause()),
    ",": () => stepFrames(-1),
    ".": () => stepFrames(1),
    r: () => seek(video, 0),
  }),
};

function actionFor({ key, target }) {
  if (target.matches("[type=text], [type=number]")) return key.startsWith("Arrow") && keys[key];
  if (key === " " && target.matches("summary, video, .top button, [type=checkbox]")) return null;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && target.type === "checkbox") return () => moveAmongLabels(step);
  return keys[key] ?? keys[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  // A key held down must not run through the categories, or on into the next clip.
  if (event.repeat && /^(Enter|\d|s)$/.test(event.key) && !event.target.matches("[type=text]")) {
    return event.preventDefault();
  }
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

form.addEventListener("focusin", ({ target }) => {
  const dispute = target.closest(".dispute");
  if (dispute) current = disputes.indexOf(dispute);
  const label = target.closest(".option");
  document.querySelector("#definition").textContent = label?.title ? `${target.value}: ${label.title}` : "";
});

form.addEventListener("click", ({ target, clientX }) => {
  const strip = target.closest(".spans")?.getBoundingClientRect();
  if (strip && video?.duration) seek(video, ((clientX - strip.left) / strip.width) * video.duration);
});

if (video) {
  const warn = () => (document.querySelector("#unplayable").hidden = false);
  if (video.error) warn();
  video.addEventListener("error", warn);
  video.play().catch(() => {}); // a browser may insist on a key press first
}
focusDispute(0);
