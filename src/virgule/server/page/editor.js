// Lets the user correct a draft by mouse, touch or keyboard.

import { create, element, plural } from "./dom.js";
import { inCase } from "./letters.js";
import { canBreak, setMark, toggleOpening, toggleParagraph } from "./marks.js";
import { canPlay, follow, playSentence } from "./player.js";
import { drawDraft, drawWord, spanOf, view } from "./view.js";
import { replaceEverywhere, revert, setText, takeBack } from "./words.js";

const CASES = ["lower", "first", "upper"];

const spelling = element("spelling");
let draft = null;
let selected = -1;
let onChange = () => {};

const focusText = () => view.focus({ preventScroll: true });
const tell = (text) => (element("selection").textContent = text);
const spelled = (style) => inCase(draft.words[selected].text, style, draft.words[selected], draft.languageOf(selected));

export function showDraft(newDraft, changed = () => {}) {
  [draft, onChange, selected] = [newDraft, changed, -1];
  drawDraft(draft);
  follow(draft);
  drawSpeakers();
  drawTools();
}

function drawSpeakers() {
  const speakers = draft?.speakers ?? [];
  element("speakers").hidden = !speakers.length;
  element("names").replaceChildren(...speakers.map(nameField));
}

function nameField(speaker) {
  const value = draft.names.get(speaker) ?? "";
  const field = create("input", { value, placeholder: speaker, size: 12, dir: "auto" });
  field.ariaLabel = `Name for ${speaker}`;
  field.addEventListener("input", () => {
    const name = field.value.replace(/\s+/g, " ").trim();
    if (name) draft.names.set(speaker, name);
    else draft.names.delete(speaker);
    drawTurns();
    onChange();
  });
  return field;
}

function drawTurns() {
  draft.words.forEach((word, index) => word.speaker && [Math.max(index - 1, 0), index].forEach(drawWord));
}

export function drawTools() {
  element("tools").disabled = !draft?.words.length;
  element("undo").disabled = !draft?.canUndo;
  element("redo").disabled = !draft?.canRedo;
  element("next-rewrite").hidden = !draft?.words.some((word) => word.rewrites.length);
  element("word-tools").hidden = selected < 0;
  tell("");
  if (selected < 0) return;
  const word = draft.words[selected];
  const marks = word.text ? draft.marksFor(selected) : [];
  drawButtons("marks", [
    ...(word.text ? [["None", "No mark", !word.mark, () => correct(setMark, null)]] : []),
    ...marks.map((mark) => [mark.text.trim(), mark.name, word.mark === mark.text, () => correct(setMark, mark)]),
    ...marks.filter((mark) => mark.opening).map(({ opening }) => [
      opening, `${opening} before the word`, word.opening === opening, () => correct(toggleOpening, opening),
    ]),
    ...(canBreak(draft, selected) ? [["¶", "Paragraph break", Boolean(word.unbroken), () => correct(toggleParagraph)]] : []),
  ]);
  drawButtons("rewrites", word.rewrites.flatMap(({ original, isBack }, place) => {
    const name = `Take back “${original}”`;
    return isBack || !word.text ? [] : [[name, name, null, () => correct(takeBack, place)]];
  }));
  element("cases").hidden = spelled("lower") === spelled("upper");
  element("play").hidden = !canPlay();
  spelling.value = word.text;
  const name = draft.markOf(selected)?.name ?? (word.mark || "no mark");
  const sure = (doubt) => `${Math.round(100 * (1 - doubt))}% sure`;
  tell(
    !word.text
      ? `“${draft.restored[selected].text}” is deleted.`
      : `“${word.text}”${draft.caseIsDoubtful(selected) ? ` (case ${sure(word.caseDoubt)})` : ""}, ` +
        `then ${name}${word.markDoubt ? ` (${sure(word.markDoubt)})` : ""}.`,
  );
}

// The buttons stay where they can, since one that is replaced while it is pressed loses the click.
function drawButtons(id, rows) {
  const group = element(id);
  while (group.children.length > rows.length) group.lastChild.remove();
  rows.forEach(([text, name, isPressed, action], place) => {
    const button = group.children[place] ?? group.appendChild(create("button", { type: "button" }));
    if (button.textContent !== text) button.textContent = text;
    Object.assign(button, { ariaLabel: name, title: name, ariaPressed: isPressed });
    button.onclick = () => {
      action();
      focusText();
    };
  });
}

function select(index) {
  if (!spanOf(index)) return;
  spanOf(selected)?.classList.remove("selected");
  selected = index;
  spanOf(index).classList.add("selected");
  spanOf(index).scrollIntoView({ block: "nearest" });
  drawTools();
}

function show(changed, index = changed[0]) {
  if (!changed.length) return;
  changed.forEach(drawWord);
  select(index);
  onChange();
}

// Applies a correction to the selected word.
function correct(correction, ...details) {
  show(draft.record(() => correction(draft, selected, ...details)), selected);
}

function keepSpelling() {
  if (selected >= 0 && spelling.value !== draft.words[selected].text) correct(setText, spelling.value);
}

function everywhere() {
  keepSpelling();
  if (!draft.words[selected].isTyped) return tell("Change the word first.");
  let count = 0;
  correct(() => (count = replaceEverywhere(draft, selected)));
  tell(`Changed in ${plural(count, "place")}.`);
}

function stepTo(step, passes, ifNone) {
  const index = draft.find(selected < 0 && step < 0 ? 0 : selected, step, passes);
  if (index < 0) tell(ifNone);
  else select(index);
}

const pendingRewrite = (index) => draft.words[index].text ? draft.words[index].rewrites.findLastIndex((r) => !r.isBack) : -1;
const stepToDoubt = (step) => stepTo(step, (index) => draft.isDoubtful(index), "Nothing is doubtful.");
const stepToRewrite = (step) => stepTo(step, (index) => pendingRewrite(index) >= 0, "No rewrite is left.");

function cycleCase() {
  const spellings = CASES.map(spelled);
  correct(setText, spellings[(spellings.lastIndexOf(draft.words[selected].text) + 1) % CASES.length]);
}

function typeWord(inserts) {
  spelling.focus();
  if (inserts) spelling.value += " ";
  else spelling.select();
}

// On a layout with no Latin letters, a shortcut goes by the key's place.
const letterOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();

// The action for a key that is pressed in the result, if it has one.
function actionFor(event) {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  if ((ctrlKey && !altKey) || metaKey) return null;
  const forward = view.dir === "rtl" ? -1 : 1;
  const moves = {
    Enter: () => stepToDoubt(shiftKey ? -1 : 1),
    ArrowDown: () => stepToDoubt(1),
    ArrowUp: () => stepToDoubt(-1),
    ArrowRight: () => select(Math.max(selected + forward, 0)),
    ArrowLeft: () => select(Math.max(selected - forward, 0)),
    Home: () => select(0),
    End: () => select(draft.words.length - 1),
  };
  if (key in moves) return !altKey && moves[key];
  const toRewrite = letterOf(event) === "n" && (() => stepToRewrite(shiftKey ? -1 : 1));
  if (selected < 0) return toRewrite;
  const marks = draft.words[selected].text ? draft.marksFor(selected) : [];
  const mark = marks.find(({ text }) => text.trim() === key) ?? marks.find((m) => m.key === key);
  if (mark) return () => correct(setMark, mark);
  if (marks.some(({ opening }) => opening === key)) return () => correct(toggleOpening, key);
  if (key === "Delete" || key === "Backspace") return marks.length && (() => correct(setMark, null));
  return toRewrite || {
    c: cycleCase,
    d: () => correct(setText, ""),
    e: () => typeWord(false),
    i: () => typeWord(true),
    p: () => canBreak(draft, selected) && correct(toggleParagraph),
    r: () => pendingRewrite(selected) >= 0 && correct(takeBack, pendingRewrite(selected)),
    space: canPlay() && (() => playSentence(selected)),
  }[letterOf(event)];
}

view.addEventListener("keydown", (event) => {
  const action = draft?.words.length && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
// Outside a field, the browser's own undo would edit the last one that was typed in.
document.addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (!draft || !isShortcut || event.target.matches("textarea, input:not([type=checkbox])")) return;
  const letter = letterOf(event);
  if (letter !== "y" && letter !== "z") return;
  event.preventDefault();
  show(letter === "y" || event.shiftKey ? draft.redo() : draft.undo());
});
// Before the click, since a spelling that is kept then may move the words.
view.addEventListener("mousedown", (event) => {
  // A tap on a space means the word before it.
  const caret = document.caretPositionFromPoint?.(event.clientX, event.clientY)?.offsetNode;
  const span = event.target.closest("span") ?? caret?.parentElement?.closest("span") ?? caret?.previousSibling;
  keepSpelling();
  select(span?.index);
});
for (const [id, action] of Object.entries({
  previous: () => stepToDoubt(-1),
  next: () => stepToDoubt(1),
  "next-rewrite": () => stepToRewrite(1),
  undo: () => show(draft.undo()),
  redo: () => show(draft.redo()),
  revert: () => correct(revert),
  everywhere,
  delete: () => correct(setText, ""),
  play: () => playSentence(selected),
  cases: ({ target }) => target.dataset.case && correct(setText, spelled(target.dataset.case)),
  clear: () => {
    show(draft.clear());
    drawSpeakers();
    drawTurns();
    onChange();
  },
})) {
  element(id).addEventListener("click", (event) => {
    action(event);
    // After a click or a tap, the next key goes to the text.
    if (event.detail || event.target.disabled) focusText();
  });
}
spelling.addEventListener("blur", keepSpelling);
spelling.addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || !["Enter", "Escape"].includes(event.key)) return;
  if (event.key === "Escape") drawTools();
  else if (event.shiftKey) everywhere();
  focusText();
});
