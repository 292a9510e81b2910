// The tracks over the clip library's video, and the coder's spans beside it.

import { seek } from "../seeking.js";
import { draw } from "./drawing.js";
import { TracksFile } from "./file.js";

const FACE_FIELDS = ["take", "centre", "size", "angles", "mesh", "faces"];
const HAND_ROWS = 3; // hands are sought in one row of so many
const ROUNDING = 0.01; // seconds

const panel = document.getElementById("tracks");
const video = document.querySelector("video.player");
const facts = JSON.parse(document.getElementById("tracks-facts").textContent);

async function momentAt(file, time) {
  const row = await file.rowAt(time + ROUNDING, video.duration);
  const moment = { arms: [], hands: [] };
  for (const name of FACE_FIELDS) moment[name] = await file.read(row, name);
  for (let earlier = row; earlier >= 0 && earlier > row - HAND_ROWS; earlier--) {
    if (!(await file.read(earlier, "sought_hands"))[0]) continue;
    for (const name of ["arms", "hands"]) moment[name] = await file.read(earlier, name);
    break;
  }
  return moment;
}

function showSpans(time) {
  const now = (facts.spans ?? []).filter(({ start, end }) => start <= time && time < end);
  for (const cell of panel.querySelectorAll("[data-category]")) {
    const { category, label } = now.find((x) => x.category === cell.dataset.category) ?? {};
    cell.textContent = category === "Eyes" && label === "Other" ? "Blink" : (label ?? "");
  }
}

/** The picture is centred in the player, as large as fits. */
function paint(canvas, moment) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const scale = Math.min(canvas.width / facts.width, canvas.height / facts.height);
  const pen = canvas.getContext("2d");
  pen.translate((canvas.width - facts.width * scale) / 2, (canvas.height - facts.height * scale) / 2);
  pen.scale(scale, scale);
  draw(pen, moment, devicePixelRatio / scale);
}

async function overlay() {
  const file = await TracksFile.open(panel.dataset.file, facts.frames);
  const wanted = document.getElementById("draw-tracks");
  const canvas = Object.assign(document.createElement("canvas"), { ariaHidden: "true" });
  video.after(canvas);
  for (let shown; ; await new Promise(requestAnimationFrame)) {
    canvas.hidden = !wanted.checked;
    const time = video.currentTime;
    const state = [time, video.duration, canvas.clientWidth].join();
    if (state === shown) continue;
    shown = state;
    showSpans(time * 1000);
    if (wanted.checked) paint(canvas, await momentAt(file, time));
  }
}

for (const button of panel.querySelectorAll("[data-seek]")) {
  button.addEventListener("click", () => {
    video.pause();
    seek(video, Number(button.dataset.seek));
    video.scrollIntoView({ block: "nearest" });
  });
}
if (panel.dataset.file)
  overlay().catch(() => (document.getElementById("tracks-problem").hidden = false));
