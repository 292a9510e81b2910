// Playing the clip on screen. Speed, looping and sound carry over from clip to clip.

import { framesOn, seek } from "../seeking.js";
import { clock } from "../time.js";
import { byId, say } from "./elements.js";

const SPEEDS = [0.25, 0.5, 0.75, 1, 1.5, 2];
const ZOOMS = [1, 2, 3];
const RETRY_MS = 3000;
const EVENTS = "loadedmetadata loadeddata play playing pause waiting seeked timeupdate ended error";

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Passes on the events of whichever video is on screen, and sends "jump" on a seek. */
export class Player extends EventTarget {
  video = null;
  #sheet;
  #reel;
  #listening;
  #resumeAt = 0;
  #settings = { speed: 1, loop: false, muted: false };
  #lens = { zoom: 1, x: 50, y: 30 }; // a speaker's face is usually above the middle

  constructor(reel) {
    super();
    this.#reel = reel;
    const [stage, scrubber] = [byId("stage"), byId("scrubber")];
    scrubber.addEventListener("input", () => this.seek(scrubber.value * this.duration));
    stage.addEventListener("click", () => this.toggle());
    stage.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { left, top, width, height } = stage.getBoundingClientRect();
      this.#look({ x: (100 * (clientX - left)) / width, y: (100 * (clientY - top)) / height });
    });
  }

  get time() {
    return this.video?.currentTime ?? 0;
  }

  get duration() {
    return this.video?.duration || 0;
  }

  show(sheet) {
    this.#listening?.abort();
    this.video?.pause();
    this.video?.remove();
    [this.#sheet, this.#resumeAt] = [sheet, 0];
    this.video = sheet && this.#reel.video(sheet.token);
    if (!sheet) return;
    const { signal } = (this.#listening = new AbortController());
    for (const name of EVENTS.split(" ")) {
      this.video.addEventListener(name, () => this.#notice(name), { signal });
    }
    byId("stage").prepend(this.video);
    if (this.time) this.seek(0);
    this.#look({ zoom: 1 });
    this.set({});
    this.play();
  }

  play() {
    // A browser may refuse until a key has been pressed; the note then asks for one.
    this.video.play().catch(() => this.#render());
  }

  pause() {
    this.video?.pause();
  }

  toggle() {
    if (this.video.paused) this.play();
    else this.pause();
  }

  seek(seconds) {
    seek(this.video, seconds);
    this.#render();
    this.dispatchEvent(new Event("jump"));
  }

  step(frames) {
    this.pause();
    this.seek(framesOn(this.time, frames, this.#sheet.frameRate ?? 25));
  }

  changeSpeed(steps, wrap = false) {
    const place = SPEEDS.indexOf(this.#settings.speed) + steps;
    this.set({
      speed: SPEEDS.at(wrap ? place % SPEEDS.length : clamp(place, 0, SPEEDS.length - 1)),
    });
  }

  flip(setting) {
    this.set({ [setting]: !this.#settings[setting] });
  }

  set(changes) {
    const { speed, muted } = Object.assign(this.#settings, changes);
    Object.assign(this.video, { playbackRate: speed, defaultPlaybackRate: speed, muted });
    this.#render();
  }

  zoom() {
    this.#look({ zoom: ZOOMS[(ZOOMS.indexOf(this.#lens.zoom) + 1) % ZOOMS.length] });
    this.#render();
  }

  pan(right, down) {
    const { x, y } = this.#lens;
    this.#look({ x: clamp(x + 10 * right, 0, 100), y: clamp(y + 10 * down, 0, 100) });
  }

  #look(changes) {
    const { zoom, x, y } = Object.assign(this.#lens, changes);
    Object.assign(this.video.style, { scale: zoom, transformOrigin: `${x}% ${y}%` });
  }

  #notice(name) {
    const { video } = this;
    // Sound without the picture is not the clip, and codes made from it must not be submitted.
    if (name === "playing" && (video.videoWidth || !this.#sheet.frameRate))
      this.#sheet.played = true;
    if (name === "loadedmetadata" && this.#resumeAt) this.seek(this.#resumeAt);
    if (name === "error") this.#retry(video);
    this.#render();
    this.dispatchEvent(new Event(name));
    if (name === "ended" && this.#settings.loop) this.play();
  }

  #retry(video) {
    this.#resumeAt = this.time || this.#resumeAt;
    setTimeout(() => video === this.video && this.#reel.stream(this.#sheet.token), RETRY_MS);
  }

  #render() {
    if (!this.video) return;
    const { speed, loop, muted } = this.#settings;
    say(byId("play"), this.video.paused ? "Play" : "Pause");
    say(byId("clock"), `${clock(this.time, 2)} / ${clock(this.duration, 2)}`);
    say(byId("speed"), `${speed}×`);
    say(byId("stage-note"), this.#note());
    byId("scrubber").value = this.time / this.duration || 0;
    byId("scrubber").setAttribute("aria-valuetext", clock(this.time));
    byId("stage").toggleAttribute("data-played", this.#sheet.played);
    for (const [id, on] of Object.entries({ loop, mute: muted, zoom: this.#lens.zoom > 1 })) {
      byId(id)?.setAttribute("aria-pressed", on);
    }
  }

  #note() {
    const { error, readyState, paused, seeking, videoWidth } = this.video;
    if (error) return "This clip will not load. Trying again; if it never plays, flag it.";
    if (readyState < HTMLMediaElement.HAVE_CURRENT_DATA) return seeking ? "" : "Loading…";
    if (!this.#sheet.frameRate) return "This clip has sound only.";
    if (!videoWidth) return "This browser cannot show the picture. Try another one.";
    return paused && !this.time ? "Press Space to play" : "";
  }
}
