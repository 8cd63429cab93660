// Capitals and small letters, as each language pairs them.

const foldLetter = (letter) => letter.replace(/[İı]/, "i").toUpperCase().toLowerCase();

// What two spellings of one word have in common.
export const keyOf = (text) => [...text.replace(/\p{P}/gu, "")].map(foldLetter).join("");

// `style` is "lower", "first" or "upper".
export function inCase(text, style, word, language) {
  const changed = recased(text, word, () => style === "upper");
  return style === "first" ? capitalized(changed, word, language) : changed;
}

export function capitalized(text, word, { hasCapitals, jointCapitals }) {
  const count = jointCapitals.find((pair) => text.startsWith(pair))?.length ?? 1;
  return hasCapitals ? recased(text, word, (place) => place < count || undefined) : text;
}

// `iPhone` and an address keep their small letter at the start of a sentence.
export function asOpening(text, word, language) {
  const [first] = text.split(" ");
  const isPlain = first === first.toLowerCase() && !/[./@_]\S/.test(first);
  return isPlain ? capitalized(text, word, language) : text;
}

function recased(text, { language, original }, isUpper) {
  const letters = [...text].map((letter, place) => {
    const upper = isUpper(place);
    if (upper === undefined) return letter;
    const changed = upper ? letter.toLocaleUpperCase(language) : letter.toLocaleLowerCase(language);
    // ß must not become SS, nor a Turkish name's I become ı where the input had i.
    const old = [...original][place] ?? "";
    if (!upper && old === old.toLowerCase() && foldLetter(old) === foldLetter(letter)) return old;
    return [...changed].length === 1 ? changed : letter;
  });
  return letters.join("");
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

// The space that two words need between them.
export function spaceBetween(left, right) {
  const touches = UNSPACED.test([...left].at(-1) ?? "") || UNSPACED.test([...right][0] ?? "");
  return left && right && !touches ? " " : "";
}

export const joined = (words) => words.reduce((all, word) => all + spaceBetween(all, word) + word, "");
