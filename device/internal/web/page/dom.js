// Names from users only ever become text nodes.

export const $ = (selector, within = document) => within.querySelector(selector);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const row = (...cells) => element("tr", "", ...cells.map((cell) => element("td", "", String(cell))));

// setText leaves an unchanged text alone, so that a screen reader does not repeat it.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function say(note, message) {
  const fault = message instanceof Error;
  note.classList.toggle("fault", fault);
  setText(note, fault ? `${message.message[0].toUpperCase()}${message.message.slice(1)}.` : message);
}

export function placeAt(target, [x, y]) {
  Object.assign(target.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return target;
}

const colours = ["#4ce06a", "#ffc82e", "#ff7fc8", "#ff8f45", "#bfa6ff", "#45e8d4", "#d2f03c"];

export const caption = ({ category, confidence }) => `${category} ${Math.round(100 * confidence)}%`;

export function box(detection, { width, height }) {
  const [left, top, right, bottom] = detection.box;
  const made = placeAt(element("div", "box", element("span", "", caption(detection))), [left / width, top / height]);
  Object.assign(made.style, { width: `${(100 * (right - left)) / width}%`, height: `${(100 * (bottom - top)) / height}%` });
  const hash = [...detection.category].reduce((sum, letter) => sum + letter.codePointAt(0), 0);
  made.style.setProperty("--colour", colours[hash % colours.length]);
  made.classList.toggle("high", top < 0.1 * height);
  made.classList.toggle("right", left > 0.6 * width);
  return made;
}
