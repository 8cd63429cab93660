// Corrections of marks and paragraph breaks. Each runs inside `Draft.record`.

import { asOpening } from "./letters.js";

// `mark` is one of `draft.marksFor(index)`, or null for none.
export function setMark(draft, index, mark) {
  const old = draft.words[index];
  const endsSentence = Boolean(mark?.endsSentence || old.closes);
  const isPaired = Boolean(draft.markOf(index)?.opening || mark?.opening);
  if (old.unbroken && !endsSentence) toggleParagraph(draft, index);
  const { unbroken, plainSpace } = draft.words[index];
  const space = mark?.replacesSpace ? "" : plainSpace;
  draft.set(index, { mark: mark?.text ?? "", endsSentence, markDoubt: 0 });
  draft.set(index, unbroken ? { unbroken: { ...unbroken, space } } : { space });
  const next = draft.neighbour(index, 1);
  const movesEnd = endsSentence !== old.endsSentence && next >= 0;
  if (movesEnd) recase(draft, next, endsSentence);
  if (isPaired || movesEnd) pairOpenings(draft, next < 0 ? [index] : [index, next]);
}

export function toggleOpening(draft, index, opening) {
  draft.set(index, { opening: draft.words[index].opening === opening ? "" : opening });
}

// The input's own breaks stay, as does the layout of all its lines.
export function canBreak(draft, index) {
  return Boolean(draft.words[index].text) && draft.neighbour(index, 1) >= 0;
}

export function toggleParagraph(draft, index) {
  if (draft.words[index].unbroken) {
    return draft.set(index, { ...draft.words[index].unbroken, unbroken: null });
  }
  if (!draft.words[index].endsSentence) {
    setMark(draft, index, draft.marksFor(index).find(({ key }) => key === "."));
  }
  const { space, rest } = draft.words[index];
  const broken = /\n/.test(rest) ? rest.replace(/\r?\n/, "$&$&") : `\n\n${rest}`;
  draft.set(index, { space: "", rest: broken, unbroken: { space, rest } });
}

// Gives a word the capital of a sentence's start, or takes it away.
export function recase(draft, index, opens) {
  const word = draft.words[index];
  const [piece, kept] = word.before ? ["before", "midBefore"] : ["text", "midSentence"];
  if (!opens) return draft.set(index, { [piece]: word[kept] || word[piece] });
  const text = asOpening(word[piece], word, draft.languageOf(index));
  if (text !== word[piece]) draft.set(index, { [piece]: text, [kept]: word[piece] });
}

// In Spanish each question has one `¿`, and nothing else has any.
function pairOpenings(draft, indexes) {
  const ends = (word) => word.endsSentence || /[?!]/.test(word.mark);
  for (const index of indexes) {
    if (!draft.languageOf(index).marks.some((mark) => mark.opening)) continue;
    const run = draft.runAround(index, ends).filter((at) => draft.words[at].text);
    const wanted = draft.markOf(run.at(-1))?.opening ?? "";
    const holder = run.find((at) => draft.words[at].opening) ?? run[0];
    for (const at of run) {
      const opening = at === holder ? wanted : "";
      if (draft.words[at].opening !== opening) draft.set(at, { opening });
    }
  }
}
