export const element = (id) => document.getElementById(id);

// Text goes in as text, never as markup.
export function create(tag, properties = {}, text = "") {
  const made = Object.assign(document.createElement(tag), properties);
  if (text) made.append(text);
  return made;
}

// A message of the server's as a sentence. A file's name at its start keeps its case.
export function asSentence(message, fileName = "") {
  if (/[.?!]$/.test(message)) return message;
  const keepsCase = fileName && message.startsWith(fileName);
  return `${keepsCase ? message : message.charAt(0).toUpperCase() + message.slice(1)}.`;
}

// An empty message hides the banner.
export function showProblem(message) {
  element("failure").hidden = !message;
  element("problem").textContent = message;
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
