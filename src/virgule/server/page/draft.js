// A restored text with the user's corrections, and their history. It knows nothing of the DOM.

const DOUBTFUL_ABOVE = 0.3;
// `before` and `after` hold the dropped words that the user has taken back.
const PIECES = ["opening", "opener", "before", "text", "after", "closer", "mark", "space", "rest"];
// What the server leaves out of a word.
const BLANK = {
  ...Object.fromEntries(PIECES.map((piece) => [piece, ""])),
  oldOpening: "", oldMark: "", oldSpace: "", plainSpace: "",
  offset: 0, markDoubt: 0, caseDoubt: 0, endsSentence: false, rewrites: [],
};

const written = (word) => PIECES.map((piece) => word[piece]).join("");

export class Draft {
  #done = [];
  #undone = [];
  #step = null;
  // The new names of speakers, by their old ones.
  names = new Map();

  constructor({ lead, words, languages, speakers }) {
    Object.assign(this, { lead, languages, speakers });
    // A word is never changed in place, so these stay as the model left them.
    this.restored = words.map((word) => ({ ...BLANK, ...word }));
    this.words = [...this.restored];
  }

  get text() {
    return this.lead + this.words.map(written).join("");
  }

  // Each as [start, end, text]. Offsets count code points, as the server's do.
  get corrections() {
    return this.words.flatMap((word, index) => {
      const old = this.restored[index];
      if (word === old || written(word) === written(old)) return [];
      return [[old.offset, old.offset + [...written(old)].length, written(word)]];
    });
  }

  // All that the user did, as JSON can hold it.
  get work() {
    const words = this.words.flatMap((word, index) => (word === this.restored[index] ? [] : [[index, word]]));
    return { words, names: [...this.names] };
  }

  resume({ words, names }) {
    this.names = new Map(names);
    return this.record(() => words.forEach(([index, word]) => this.set(index, word)));
  }

  clear() {
    const { words } = this.work;
    this.names.clear();
    return this.record(() => words.forEach(([index]) => this.#put(index, this.restored[index])));
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  languageOf(index) {
    return this.languages[this.words[index].language];
  }

  marksFor(index) {
    return this.languageOf(index).marks.filter((mark) => !mark.joins || this.words[index].joinable);
  }

  markOf(index, text = this.words[index].mark) {
    return this.languageOf(index).marks.find((mark) => mark.text.trim() === text.trim()) ?? null;
  }

  markIsDoubtful(index) {
    return this.words[index].markDoubt > DOUBTFUL_ABOVE;
  }

  caseIsDoubtful(index) {
    return this.words[index].caseDoubt > DOUBTFUL_ABOVE;
  }

  isDoubtful(index) {
    return this.markIsDoubtful(index) || this.caseIsDoubtful(index);
  }

  // The nearest word that passes in the direction of `step`, going round at the ends; else -1.
  find(from, step, passes) {
    const count = this.words.length;
    for (let distance = 1; distance <= count; distance++) {
      const index = (from + step * distance + 2 * count) % count;
      if (passes(index)) return index;
    }
    return -1;
  }

  // The nearest word in that direction that is not deleted; -1 at the paragraph's edge.
  neighbour(index, step) {
    for (let at = index + step; this.words[at]; at += step) {
      if (this.words[step < 0 ? at : at - 1].closes) break;
      if (this.words[at].text) return at;
    }
    return -1;
  }

  opensSentence(index) {
    return this.words[this.neighbour(index, -1)]?.endsSentence ?? true;
  }

  // The indexes of the words around this one, as far as those that end something.
  runAround(index, ends = (word) => word.endsSentence) {
    let [first, last] = [index, index];
    while (first > 0 && !ends(this.words[first - 1])) first--;
    while (last + 1 < this.words.length && !ends(this.words[last])) last++;
    return Array.from({ length: last - first + 1 }, (_, place) => first + place);
  }

  // Makes all that `correct` sets one step of the history, and returns the indexes that changed.
  record(correct) {
    const step = (this.#step = new Map());
    correct();
    this.#step = null;
    if (step.size) {
      this.#done.push(step);
      this.#undone = [];
    }
    return [...step.keys()];
  }

  set(index, change) {
    this.#put(index, { ...this.words[index], ...change });
  }

  undo() {
    return this.#replay(this.#done, this.#undone);
  }

  redo() {
    return this.#replay(this.#undone, this.#done);
  }

  #put(index, word) {
    if (!this.#step.has(index)) this.#step.set(index, this.words[index]);
    this.words[index] = word;
  }

  #replay(from, to) {
    const step = from.pop();
    if (!step) return [];
    to.push(new Map([...step.keys()].map((index) => [index, this.words[index]])));
    for (const [index, word] of step) this.words[index] = word;
    return [...step.keys()];
  }
}
