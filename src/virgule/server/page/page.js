const DOUBTFUL_BELOW = 0.7;
const RIGHT_TO_LEFT = new Set(["ar", "fa", "he", "ps", "sd", "ug", "ur", "yi"]);

const element = (id) => document.getElementById(id);

let chosenFile = null;
let shown = null; // The last result, with the input and the options that gave it.
let latestRequest = 0;

async function post(path, body, headers = {}) {
  const key = element("key").value.trim();
  if (key) headers.Authorization = `Bearer ${key}`;
  let response;
  try {
    response = await fetch(path, { method: "POST", body, headers });
  } catch {
    throw new Error("The server cannot be reached.");
  }
  if (response.ok) return response;
  if (response.status === 401) {
    element("key-row").hidden = false;
    element("key").focus();
    throw new Error(key ? "That API key is wrong." : "This server needs an API key.");
  }
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${response.status}.`);
}

function send({ file, options }, to) {
  const form = new FormData();
  form.set("file", file);
  for (const [name, value] of Object.entries({ ...options, to })) {
    if (value) form.set(name, value);
  }
  return post("v1/restore/file", form);
}

// Each change as [offset, confidence]. Offsets count code points, as the server's do.
function* changes(result, characters) {
  for (const [index, word] of result.words.entries()) {
    const [start, end] = word.offsets;
    const original = [...word.original];
    let inserted = end - start - original.length;
    for (let offset = start, old = 0; offset < end; offset++, old++) {
      if (characters[offset] === original[old]) continue;
      yield [offset, word.case_confidence];
      if (inserted > 0 && characters[offset] === "'") {
        inserted--;
        old--;
      }
    }
    if (word.added) {
      const gap = characters.slice(end, result.words[index + 1]?.offsets[0]);
      if (gap.includes(word.mark)) yield [end + gap.indexOf(word.mark), word.confidence];
    }
  }
}

function show(result) {
  const characters = [...result.text];
  const content = document.createDocumentFragment();
  const counts = { all: 0, doubtful: 0 };
  let position = 0;
  for (const [offset, confidence] of changes(result, characters)) {
    const mark = document.createElement("mark");
    mark.textContent = characters[offset];
    mark.title = `${Math.round(100 * confidence)}% sure`;
    counts.all++;
    if (confidence < DOUBTFUL_BELOW) {
      mark.className = "doubtful";
      counts.doubtful++;
    }
    content.append(characters.slice(position, offset).join(""), mark);
    position = offset + 1;
  }
  content.append(characters.slice(position).join(""));
  const view = element("result");
  view.replaceChildren(content);
  view.lang = result.language;
  view.dir = RIGHT_TO_LEFT.has(result.language) ? "rtl" : "ltr";
  return counts;
}

function offerFormats(result, ownFormat) {
  const formats = new Map([["txt", "Text"], ["sentences", "Sentences"], ["json", "JSON"]]);
  if (result.sentences.some((sentence) => sentence.start !== null)) {
    formats.set("srt", "SRT").set("vtt", "WebVTT");
  }
  if (!formats.has(ownFormat)) formats.set("", "The file's own format");
  const select = element("format");
  select.replaceChildren(...[...formats].map(([value, label]) => new Option(label, value)));
  select.value = formats.has(ownFormat) ? ownFormat : "";
  for (const id of ["format", "copy", "download"]) element(id).disabled = false;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

async function restore() {
  const text = element("text").value;
  if (!chosenFile && !text.trim()) throw new Error("Paste some text or choose a file first.");
  // Pasted text goes as a file too, so that pasted subtitles keep their times.
  const input = {
    file: chosenFile ?? new File([text], "restored.txt"),
    options: { lang: element("lang").value, replace: element("replace").checked },
  };
  const request = ++latestRequest;
  element("result").ariaBusy = "true";
  element("status").textContent = "Restoring…";
  try {
    const response = await send(input, "json");
    const result = await response.json();
    if (request !== latestRequest) return;
    shown = { ...input, result };
    const counts = show(result);
    offerFormats(result, response.headers.get("Virgule-Format"));
    const warning = response.headers.get("Virgule-Warning");
    element("status").textContent =
      `${plural(result.sentences.length, "sentence")}, ${plural(counts.all, "change")}, ` +
      `${counts.doubtful} doubtful.${warning ? ` Note: ${warning}.` : ""}`;
  } finally {
    if (request === latestRequest) element("result").ariaBusy = "false";
  }
}

async function copy() {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(shown.result.text);
  } else {
    // Pages served over plain HTTP to another machine have no clipboard API.
    getSelection().selectAllChildren(element("result"));
    document.execCommand("copy");
  }
  element("status").textContent = "Copied.";
}

async function download() {
  element("status").textContent = "Preparing the file…";
  const response = await send(shown, element("format").value);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  element("status").textContent = `Downloaded ${link.download}.`;
}

function choose(file) {
  chosenFile = file;
  element("chosen").hidden = !file;
  element("file-name").textContent = file?.name ?? "";
  element("file").value = "";
  return file ? restore() : undefined;
}

// Runs `action` on an event, and shows what goes wrong.
function on(target, type, action) {
  target.addEventListener(type, async (event) => {
    try {
      await action(event);
    } catch (error) {
      element("status").textContent = "";
      element("problem").textContent = error.message;
    }
  });
}

// For what a person starts: the last problem no longer holds.
function onRequest(target, type, action) {
  on(target, type, (event) => {
    element("problem").textContent = "";
    return action(event);
  });
}

onRequest(element("form"), "submit", (event) => {
  event.preventDefault();
  return restore();
});
onRequest(element("file"), "change", (event) => choose(event.target.files[0] ?? null));
onRequest(element("copy"), "click", copy);
onRequest(element("download"), "click", download);
onRequest(document, "drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  return choose(event.dataTransfer.files[0]);
});
on(element("choose"), "click", () => element("file").click());
on(element("text"), "input", () => choose(null));
on(element("remove"), "click", () => {
  choose(null);
  element("text").focus();
});
on(document, "keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element("form").requestSubmit();
});
on(document, "dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
on(document, "dragleave", () => document.body.classList.remove("dropping"));
