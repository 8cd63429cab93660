// Plays a recording from the user's own disk beside the text. It is never sent anywhere.

import { element } from "./dom.js";
import { spanOf } from "./view.js";

const audio = element("audio");
let draft = null;
let timed = []; // The indexes of the words that have times, in the order of their starts.
let spoken = null;
let stopsAt = Infinity;

export const canPlay = () => Boolean(audio.src) && timed.length > 0;

export function follow(newDraft) {
  draft = newDraft;
  timed = draft?.restored.flatMap((word, index) => (word.time ? [index] : [])) ?? [];
  timed.sort((a, b) => draft.restored[a].time[0] - draft.restored[b].time[0]);
  element("listening").hidden = !timed.length;
  audio.pause();
}

export function forgetRecording() {
  URL.revokeObjectURL(audio.src);
  audio.removeAttribute("src");
  audio.hidden = true;
}

export function isRecording(file) {
  const probe = new Audio(URL.createObjectURL(file));
  return new Promise((resolve) => {
    probe.onloadedmetadata = () => resolve(true);
    probe.onerror = () => resolve(false);
  }).finally(() => URL.revokeObjectURL(probe.src));
}

export function useRecording(file) {
  forgetRecording();
  audio.src = URL.createObjectURL(file);
  audio.hidden = false;
}

// Plays the sentence of this word, or stops what is playing.
export function playSentence(index) {
  if (!audio.paused) return audio.pause();
  const times = draft.runAround(index).map((at) => draft.words[at].time).filter(Boolean);
  if (!times.length) return;
  audio.currentTime = times[0][0];
  stopsAt = times.at(-1)[1];
  // It is refused only when a pause comes first.
  audio.play().catch(() => {});
}

function wordAt(seconds) {
  let [low, high] = [0, timed.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (draft.restored[timed[middle]].time[0] <= seconds) low = middle + 1;
    else high = middle;
  }
  return low && seconds < draft.restored[timed[low - 1]].time[1] ? timed[low - 1] : -1;
}

function markSpoken() {
  if (audio.currentTime >= stopsAt) audio.pause();
  const span = audio.paused ? null : spanOf(wordAt(audio.currentTime));
  if (span === spoken) return;
  spoken?.classList.remove("spoken");
  spoken = span;
  span?.classList.add("spoken");
  if (stopsAt === Infinity) span?.scrollIntoView({ block: "nearest" });
}

// `timeupdate` comes only four times a second, which is too seldom for words.
function everyFrame() {
  markSpoken();
  if (!audio.paused) requestAnimationFrame(everyFrame);
}

audio.addEventListener("play", everyFrame);
audio.addEventListener("timeupdate", markSpoken);
audio.addEventListener("pause", () => (stopsAt = Infinity));
