// Keeps the input and the corrections through a reload. The browser forgets them with the tab.

const [INPUT, WORK] = ["virgule.input", "virgule.work"];

// Each of these says whether the browser had room.
function store(name, value) {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export async function rememberInput({ fields: { file, ...fields }, isPasted }) {
  forget();
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([file]));
  await new Promise((resolve) => (reader.onloadend = resolve));
  return store(INPUT, { fields, isPasted, name: file.name, base64: reader.result.split(",")[1] ?? "" });
}

export function rememberWork(fingerprint, work) {
  return store(WORK, { fingerprint, work });
}

export function recall() {
  try {
    const [input, work] = [INPUT, WORK].map((name) => JSON.parse(sessionStorage.getItem(name)));
    return input && { ...input, ...work, file: new File([bytesOf(input.base64)], input.name) };
  } catch {
    return null;
  }
}

export function forget() {
  try {
    for (const name of [INPUT, WORK]) sessionStorage.removeItem(name);
  } catch {
    // A browser that refuses storage has none to clear.
  }
}

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

// Tells whether a text is the one that some corrections were made to (FNV-1a).
export function fingerprintOf(text) {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return `${text.length}:${hash}`;
}
