// A clip's signals, in step with its player.
import { seek } from "../seeking.js";
import { clock } from "../time.js";
import { Clock } from "./clock.js";
import { drawAxis, drawLane, short } from "./drawing.js";

const part = (name) => document.getElementById(`signals-${name}`);
const facts = JSON.parse(part("facts").textContent);
const longest = Math.max(...Object.values(facts).map(({ samples, rate }) => samples / rate));
const player = document.querySelector(".player") ?? new Clock(longest);
const lanes = [];
let view;
let beyond = null; // where the cursor was put past the media's end, as signals can outlast it
let frame = 0;

const duration = () => Math.max(longest, player.duration || 0);

function draw() {
  frame = 0;
  const time = beyond ?? player.currentTime;
  const seconds = Math.min(Number(part("span").value), duration());
  // It turns a page at a time, since a trace that slides is hard to read.
  view = { start: Math.min(Math.floor(time / seconds) * seconds, duration() - seconds), seconds };
  for (const lane of lanes) {
    drawLane(lane, view, time);
    const value = lane.values[Math.round(time * lane.rate)];
    lane.readout.textContent = Number.isFinite(value) ? short(value) : "no value";
  }
  drawAxis(part("axis"), view);
  Object.assign(part("time"), { max: duration(), value: time, ariaValueText: clock(time, 1) });
  part("clock").textContent = `${clock(time, 1)} / ${clock(duration(), 1)}`;
  const action = player.paused ? "Play" : "Pause";
  if (part("play").textContent !== action) part("play").textContent = action;
  if (!player.paused) redraw();
}

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function moveTo(time) {
  beyond = time > player.duration ? time : null;
  if (beyond === null) seek(player, time);
  else player.pause();
  redraw();
}

async function load(canvas) {
  const response = await fetch(canvas.dataset.samples);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  const values = new Float32Array(await response.arrayBuffer());
  const readout = document.querySelector(`[data-value="${canvas.dataset.channel}"]`);
  lanes.push({ ...facts[canvas.dataset.channel], canvas, values, readout });
  canvas.addEventListener("click", ({ offsetX }) => moveTo(view.start + (offsetX / canvas.clientWidth) * view.seconds));
  redraw();
}

for (const event of ["play", "seeking"]) player.addEventListener(event, () => (beyond = null));
for (const event of ["play", "pause", "seeking", "timeupdate", "durationchange"]) player.addEventListener(event, redraw);
part("play").addEventListener("click", () => (player.paused ? player.play() : player.pause()));
part("time").addEventListener("input", ({ target }) => moveTo(target.valueAsNumber));
part("span").addEventListener("change", redraw);
new ResizeObserver(redraw).observe(part("axis"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
Promise.all([...document.querySelectorAll("#signals [data-samples]")].map(load)).catch(() => (part("problem").hidden = false));
