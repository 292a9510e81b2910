// Moving a video or a sound to another time.

const NUDGE = 1e-5; // seconds
const targets = new Set(); // in nudges, of the seeks since the player was last at rest

/**
 * Chromium never finishes a seek that returns to the target of one still under way, and the
 * picture freezes. So a target that is asked for again is missed by a hair.
 */
export function seek(media, seconds) {
  if (!media.seeking) targets.clear();
  let time = Math.min(Math.max(seconds, 0), media.duration || Infinity);
  const nudge = time === media.duration ? -NUDGE : NUDGE;
  while (time !== media.currentTime && targets.has(Math.round(time / NUDGE))) time += nudge;
  media.currentTime = time;
  targets.add(Math.round(time / NUDGE));
}

/** The middle of the frame that is `frames` on, where rounding cannot land on its neighbour. */
export const framesOn = (time, frames, rate) =>
  (Math.floor(time * rate + 1e-3) + frames + 0.5) / rate;
