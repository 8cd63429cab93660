// Corrections of words, and the glossary that they imply. Each runs inside `Draft.record`.

import { asOpening, joined, keyOf, spaceBetween } from "./letters.js";
import { recase, setMark } from "./marks.js";

// `typed` may be several words, or none.
export function setText(draft, index, typed) {
  // A tab or a line break would add a cell or a row to the user's file.
  const text = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const wasDeleted = !draft.words[index].text;
  if (!text) return wasDeleted || deleteWord(draft, index);
  if (wasDeleted) reopen(draft, index);
  draft.set(index, { text, midSentence: text, caseDoubt: 0, isTyped: true });
}

function deleteWord(draft, index) {
  const { opening, before, after, mark, endsSentence, space, rest, unbroken } = draft.words[index];
  if (before || after) {
    const text = joined([before.trim(), after.trim()]);
    return draft.set(index, { before: "", text, midSentence: text, after: "", isTyped: true });
  }
  const [previous, next] = [-1, 1].map((step) => draft.neighbour(index, step));
  const opens = draft.opensSentence(index);
  draft.set(index, { opening: "", text: "", mark: "", space: "", endsSentence: false });
  draft.set(index, { markDoubt: 0, caseDoubt: 0, isTyped: true });
  if (opens && unbroken) draft.set(index, { rest: unbroken.rest, unbroken: null });
  if (next >= 0 && !endsSentence) {
    if (opening) draft.set(next, { opening });
    if (opens) recase(draft, next, true);
  }
  if (previous < 0) return;
  // Its mark goes to the word before, unless that has one that says as much.
  if (mark && !opens && (endsSentence || !draft.words[previous].mark)) {
    draft.set(previous, { mark, endsSentence, markDoubt: 0 });
  }
  if (!space && (next < 0 || /^\s/.test(rest))) draft.set(previous, { space: "" });
}

// Makes room for a deleted word again.
function reopen(draft, index) {
  const previous = draft.neighbour(index, -1);
  const { opening, mark, space, endsSentence } = draft.restored[index];
  draft.set(index, { opening, mark, space, endsSentence, text: draft.restored[index].text });
  if (previous >= 0) {
    const { mark, space, endsSentence } = draft.restored[previous];
    draft.set(previous, { mark, space, endsSentence });
  }
  const next = draft.neighbour(index, 1);
  if (next >= 0 && opening) draft.set(next, { opening: "" });
  if (next >= 0 && !endsSentence) recase(draft, next, false);
}

export function revert(draft, index) {
  if (!draft.words[index].text) reopen(draft, index);
  const { original, oldOpening, oldMark, oldSpace, plainSpace, unbroken } = draft.words[index];
  setMark(draft, index, draft.markOf(index, oldMark));
  draft.set(index, { text: original, opening: oldOpening, mark: oldMark, caseDoubt: 0, isTyped: false });
  if (!unbroken) draft.set(index, { space: oldMark && !oldSpace ? "" : plainSpace });
}

// Takes back one of the word's rewrites, by its place among them.
export function takeBack(draft, index, place) {
  const rewrite = draft.words[index].rewrites[place];
  const rewrites = draft.words[index].rewrites.with(place, { ...rewrite, isBack: true });
  const original = rewrite.original.replace(/\s+/g, " ");
  const opens = draft.opensSentence(index);
  if (opens) recase(draft, index, false);
  draft.set(index, { rewrites });
  if (rewrite.count) {
    const last = index + rewrite.count - 1;
    const { closer, mark, space, endsSentence } = draft.words[last];
    for (let at = index + 1; at <= last; at++) draft.set(at, { text: "", closer: "", mark: "", space: "" });
    draft.set(index, { text: original, midSentence: original, closer, mark, space, endsSentence });
  } else if (/[\p{L}\p{N}]/u.test(original)) {
    if (rewrite.text) replaceSign(draft, index, rewrite, "");
    const said = (side) => joined(rewrites.filter((r) => r.isBack && r.side === side).map((r) => r.original.replace(/\s+/g, " ")));
    const [{ text }, before, after] = [draft.words[index], said("before"), said("after")];
    draft.set(index, { before: before + spaceBetween(before, text), midBefore: "" });
    draft.set(index, { after: spaceBetween(text, after) + after });
  } else {
    replaceSign(draft, index, rewrite, original);
  }
  if (opens) recase(draft, index, true);
}

// Puts `text` in place of what a rewrite wrote between two words.
function replaceSign(draft, index, { side, text: sign }, text) {
  const left = side === "after" ? index : index - 1;
  if (!draft.words[left]) return;
  const { mark, space, plainSpace, rest } = draft.words[left];
  if (!sign) return draft.set(left, { space: space + text });
  if (sign.trim() && sign.trim() === mark.trim()) {
    return text ? draft.set(left, { mark: text }) : setMark(draft, left, null);
  }
  if (/\n/.test(sign)) {
    return draft.set(left, { space: plainSpace || " ", rest: rest.replace(/[\r\n]+/, "") });
  }
  const pieces = [[left, "closer"], [left, "space"], [left, "rest"], [left + 1, "opening"], [left + 1, "opener"]];
  const [at, piece] = pieces.find(([at, piece]) => draft.words[at]?.[piece].includes(sign)) ?? [];
  if (piece) draft.set(at, { [piece]: draft.words[at][piece].replace(sign, () => text) });
}

// The indexes of the typed words that stand together with this one.
function typedRun(draft, index) {
  const joins = (at) => draft.words[at]?.isTyped && draft.words[at + 1]?.isTyped && !draft.restored[at].mark;
  let first = index;
  while (joins(first - 1)) first--;
  const run = [first];
  while (joins(run.at(-1))) run.push(run.at(-1) + 1);
  return run;
}

// Repeats the correction around this word wherever the same words stand. Returns how often.
export function replaceEverywhere(draft, index) {
  const run = typedRun(draft, index);
  const keys = run.map((at) => keyOf(draft.restored[at].text));
  const texts = run.map((at) => (draft.words[at].text && draft.words[at].midSentence) || draft.words[at].text);
  const matches = (at, place) =>
    draft.words[at] && !draft.words[at].isTyped && keyOf(draft.words[at].text) === keys[place] &&
    (place === run.length - 1 || !(draft.words[at].mark || draft.words[at].closes));
  let count = 1;
  for (let first = 0; first < draft.words.length; first++) {
    if (!keys.every((_, place) => matches(first + place, place))) continue;
    texts.forEach((text, place) => setText(draft, first + place, text));
    if (texts[0] && draft.opensSentence(first)) recase(draft, first, true);
    count++;
  }
  return count;
}

// A line for each spelling that the user typed. Words that only came or went imply none.
export function glossaryLines(draft) {
  const lines = new Set();
  for (let index = 0; index < draft.words.length; index++) {
    if (!draft.words[index].isTyped) continue;
    const run = typedRun(draft, index);
    const [first, language] = [draft.restored[index], draft.languageOf(index)];
    const heard = joined(run.map((at) => draft.restored[at].original));
    const written = joined(run.map((at) => draft.words[at].text && draft.words[at].midSentence));
    const [old, now] = [heard, written].map((text) => text.split(" ").map(keyOf));
    const onlyOpens = draft.opensSentence(index) && written === asOpening(heard, first, language);
    const isWithin = (some, all) => some.every((key) => all.includes(key));
    if (old.join(" ") === now.join(" ")) {
      if (written !== written.toLowerCase() && !onlyOpens) lines.add(written);
    } else if (written && !isWithin(old, now) && !isWithin(now, old) && !written.includes("=>")) {
      lines.add(`${heard.toLocaleLowerCase(first.language)} => ${written}`);
    }
    index = run.at(-1);
  }
  return [...lines];
}
