// The boxes on one photo, and the mouse and keys that change them.
// A box is [left, top, right, bottom] in pixels of the photo. Even places are x, and odd ones y.
const $ = (selector) => document.querySelector(selector);
const photo = $("#photo");
const size = (edge) => (edge % 2 ? photo.naturalHeight : photo.naturalWidth);
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);

const wholeBox = [0, 1, 2, 3];
const farCorner = [2, 3];
const leastSide = 4; // pixels of the photo
const leastDrag = 6; // pixels of the screen: less is a click that slipped
const mostTagged = 4; // with more boxes, only the chosen one shows its name

// Labels are { boxes, incomplete }. They are replaced, never changed, so that the history can hold them.
export let labels = { boxes: [], incomplete: false };
let history = [];
let chosen = -1;
let loneGuess = null; // training's box, if it found only one: drawing replaces it
let drag = null;
let onChange = () => {};

export function init(categories, changed) {
  $("#category").replaceChildren(...categories.map((name) => new Option(name, name)));
  $("#category").hidden = categories.length < 2;
  onChange = changed;
}

// open starts on a photo that has loaded, and returns its labels as they are shown.
export function open({ boxes, incomplete, categories, saved }) {
  $("#stage").style.setProperty("--aspect", size(0) / size(1));
  $("#category").value = categories[0];
  labels = { incomplete, boxes: boxes.map(({ category, box }) => ({ category, box: box.map((value, edge) => clamp(value, 0, size(edge))) })) };
  loneGuess = !saved && boxes.length === 1 ? labels.boxes[0] : null;
  history = [];
  chosen = 0;
  drag = null;
  draw();
  return labels;
}

// edit changes the labels as one step that can be undone.
export function edit(changes) {
  history.push(labels);
  labels = { ...labels, ...changes };
  draw();
}

const replacesGuess = () => labels.boxes.length === 1 && labels.boxes[0] === loneGuess;
const withChosen = (changes) => labels.boxes.with(chosen, { ...labels.boxes[chosen], ...changes });

function makeBox({ category, box }, index) {
  const made = document.createElement("div");
  const [left, top, right, bottom] = box.map((value, edge) => (100 * value) / size(edge));
  Object.assign(made.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
  // The golden angle keeps any number of hues apart.
  made.style.setProperty("--hue", 45 + 137.5 * [...$("#category").options].findIndex(({ value }) => value === category));
  made.className = index === chosen ? "box chosen" : "box";
  made.classList.toggle("high", top < 6);
  if (index === chosen || labels.boxes.length <= mostTagged) made.appendChild(document.createElement("span")).textContent = category;
  if (index === chosen) for (const edges of ["0 1", "2 1", "0 3", "2 3"]) made.appendChild(document.createElement("i")).dataset.edges = edges;
  return made;
}

function draw() {
  chosen = Math.min(Math.max(chosen, 0), labels.boxes.length - 1);
  $("#boxes").replaceChildren(...labels.boxes.map(makeBox));
  if (chosen >= 0) $("#category").value = labels.boxes[chosen].category;
  $("#others").checked = labels.incomplete;
  $("#remove").disabled = chosen < 0;
  $("#only").disabled = labels.boxes.filter(({ category }) => category === $("#category").value).length < 2;
  $("#undo").disabled = !history.length;
  $("#hint").textContent = replacesGuess()
    ? "Drag on the photo to draw it anew, or with Shift to add another."
    : "Drag on the photo to add a box, with Shift if it starts inside another.";
  onChange();
}

// shifted moves some edges of a box, or all four, and keeps it on the photo. It is null if that leaves it too small.
function shifted(box, edges, by) {
  if (edges === wholeBox) by = by.map((step, axis) => clamp(step, -box[axis], size(axis) - box[axis + 2]));
  const [a, b, c, d] = box.map((value, edge) => Math.round(edges.includes(edge) ? clamp(value + by[edge % 2], 0, size(edge)) : value));
  return Math.min(Math.abs(c - a), Math.abs(d - b)) < leastSide ? null : [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
}

function pixelOf({ clientX, clientY }) {
  const { left, top, width } = photo.getBoundingClientRect();
  return [clientX - left, clientY - top].map((offset, axis) => clamp((offset * size(0)) / width, 0, size(axis)));
}

// boxAt is the index of the smallest box round a point, or -1, so that a box inside another can be reached.
function boxAt([x, y]) {
  const round = labels.boxes.filter(({ box }) => x >= box[0] && y >= box[1] && x <= box[2] && y <= box[3]);
  return labels.boxes.indexOf(round.sort((a, b) => area(a.box) - area(b.box))[0]);
}

$("#stage").addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  const from = pixelOf(event);
  const corner = event.target.dataset.edges?.split(" ").map(Number);
  const held = event.shiftKey ? -1 : corner ? chosen : boxAt(from);
  if (held >= 0) {
    chosen = held;
    drag = { index: held, box: labels.boxes[held].box, edges: corner ?? wholeBox };
  } else {
    drag = { index: replacesGuess() && !event.shiftKey ? 0 : labels.boxes.length, box: [...from, ...from], edges: farCorner };
  }
  Object.assign(drag, { from, start: event, begun: false });
  $("#stage").setPointerCapture(event.pointerId);
  draw();
});

$("#stage").addEventListener("pointermove", (event) => {
  if (!drag) return;
  if (!drag.begun && Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) < leastDrag) return;
  const box = shifted(drag.box, drag.edges, pixelOf(event).map((value, axis) => value - drag.from[axis]));
  if (!box) return;
  if (!drag.begun) history.push(labels);
  drag.begun = true;
  chosen = drag.index;
  labels = { ...labels, boxes: labels.boxes.toSpliced(chosen, 1, { category: $("#category").value, box }) };
  draw();
});

$("#stage").addEventListener("lostpointercapture", () => {
  drag = null;
  $("#accept").focus({ preventScroll: true });
});

const actions = {
  add() {
    const box = [0.3, 0.3, 0.7, 0.7].map((share, edge) => Math.round(share * size(edge)));
    chosen = labels.boxes.length;
    edit({ boxes: [...labels.boxes, { category: $("#category").value, box }] });
  },
  remove() {
    if (chosen >= 0) edit({ boxes: labels.boxes.toSpliced(chosen, 1) });
  },
  only() {
    const kept = labels.boxes[chosen];
    const boxes = labels.boxes.filter((each) => each === kept || each.category !== kept.category);
    chosen = boxes.indexOf(kept);
    edit({ boxes, incomplete: true });
  },
  undo() {
    labels = history.pop() ?? labels;
    draw();
  },
};
for (const id in actions) $(`#${id}`).addEventListener("click", actions[id]);
$("#others").addEventListener("change", () => edit({ incomplete: $("#others").checked }));
$("#category").addEventListener("change", () => {
  if (chosen >= 0) edit({ boxes: withChosen({ category: $("#category").value }) });
});

function nudge(direction, edges) {
  const { box } = labels.boxes[chosen];
  const step = Math.ceil(Math.sqrt(area(box)) / 30);
  const moved = shifted(box, edges, direction.map((sign) => sign * step));
  if (moved) edit({ boxes: withChosen({ box: moved }) });
}

function chooseNext() {
  chosen = (chosen + 1) % labels.boxes.length;
  draw();
}

// actionOf returns what a key does to the boxes, if anything.
function actionOf({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key.toLowerCase() === "z" && !altKey ? actions.undo : null;
  if (chosen < 0) return null;
  const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  if (direction) return () => nudge(direction, shiftKey ? farCorner : wholeBox);
  return { delete: actions.remove, backspace: actions.remove, n: chooseNext }[key.toLowerCase()];
}

addEventListener("keydown", (event) => {
  if (drag || $("#editing").disabled || $("#unsaved").open || event.target === $("#category")) return;
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
  $("#accept").focus({ preventScroll: true });
});
