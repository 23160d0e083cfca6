// Names from users only ever become text nodes.

export const $ = (selector, within = document) => within.querySelector(selector);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const button = (text, onclick) => Object.assign(element("button", "", text), { type: "button", onclick });

export const row = (...cells) => element("tr", "", ...cells.map((cell) => element("td", "", String(cell))));

// setText leaves an unchanged text alone, so that a screen reader does not repeat it.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const shown = new WeakMap();

// render replaces an element's children only if their data has changed, so that no tap lands on one that has gone.
export function render(target, data, children) {
  const key = JSON.stringify(data);
  if (shown.get(target) === key) return;
  shown.set(target, key);
  target.replaceChildren(...children());
}

// offer fills a select with pairs of a value and a text, and keeps its choice if that is still there.
export function offer(select, pairs, chosen = select.value) {
  render(select, pairs, () => pairs.map(([value, text]) => new Option(text, value)));
  if (pairs.some(([value]) => value === chosen)) select.value = chosen;
}

export const plain = (names) => names.map((name) => [name, name]);

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const dated = (time, timeStyle = "short") => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle });

export function say(note, message) {
  const fault = message instanceof Error;
  note.classList.toggle("fault", fault);
  setText(note, fault ? sentence(message.message) : message);
}

const busy = new WeakSet();

// attempt does what a control stands for, once at a time, and says in a note why it failed.
export async function attempt(control, note, work) {
  if (busy.has(control)) return;
  busy.add(control);
  control.ariaBusy = true;
  try {
    await work();
  } catch (error) {
    say(note, error);
    note.scrollIntoView({ block: "nearest" });
  }
  busy.delete(control);
  control.ariaBusy = null;
}

export const onTap = (control, note, work) => control.addEventListener("click", () => attempt(control, note, work));

export function ticks(names, ticked = []) {
  return names.map((value) => element("label", "tick", Object.assign(element("input", ""), { type: "checkbox", value, checked: ticked.includes(value) }), value));
}

export const tickedIn = (within) => [...within.querySelectorAll("input:checked")].map((input) => input.value);
