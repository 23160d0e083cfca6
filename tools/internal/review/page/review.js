// A box is [left, top, right, bottom] in pixels of the photo. Even places are x, and odd ones y.
const $ = (selector) => document.querySelector(selector);
const photo = $("#photo");
const size = (edge) => (edge % 2 ? photo.naturalHeight : photo.naturalWidth);
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

let items = [];
let at = 0;
let boxes = [];
let chosen = 0;
let busy = false;

async function request(method, path, body) {
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  const response = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("seelatch review has ended");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

// attempt runs one step at a time, so that boxes are never saved to the photo that comes next.
async function attempt(step) {
  if (busy) return;
  busy = true;
  $("#note").textContent = "";
  await step().catch((error) => ($("#note").textContent = error.message));
  busy = false;
}

function makeBox({ category, box }, index) {
  const made = document.createElement("div");
  const [left, top, right, bottom] = box.map((value, edge) => (100 * value) / size(edge));
  Object.assign(made.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
  made.className = index === chosen ? "box chosen" : "box";
  made.dataset.index = index;
  made.appendChild(document.createElement("span")).textContent = category;
  for (const edges of ["0 1", "2 1", "0 3", "2 3"]) made.appendChild(document.createElement("i")).dataset.edges = edges;
  return made;
}

function draw() {
  $("#boxes").replaceChildren(...boxes.map(makeBox));
  $("#category").value = boxes[chosen].category;
  $("#remove").hidden = boxes.length < 2;
}

function addBox(category) {
  chosen = boxes.push({ category, box: [0.3, 0.3, 0.7, 0.7].map((share, edge) => Math.round(share * size(edge))) }) - 1;
}

async function show(index) {
  if (index === items.length) $("#note").textContent = "That was the last photo.";
  at = clamp(index, 0, items.length - 1);
  const item = items[at];
  boxes = []; // none to save, should the photo not load
  URL.revokeObjectURL(photo.src);
  photo.src = URL.createObjectURL(await (await request("GET", `photos/${at}`)).blob());
  await photo.decode();
  boxes = item.boxes.map(({ category, box }) => ({ category, box: box.map((value, edge) => clamp(value, 0, size(edge))) }));
  for (const category of item.categories) if (!boxes.some((box) => box.category === category)) addBox(category);
  chosen = 0;
  $("#stage").style.setProperty("--aspect", size(0) / size(1));
  $("#category").replaceChildren(...item.categories.map((name) => new Option(name)));
  $("#category").hidden = item.categories.length < 2;
  $("#caption").textContent = `${item.name} · ${item.saved ? "saved" : `${Math.round(100 * item.certainty)}% certain`}`;
  $("#progress").textContent = `Photo ${at + 1} of ${items.length} · ${items.filter((each) => each.saved).length} saved`;
  draw();
}

// shifted moves some edges of a box, or all four, and keeps it on the photo.
function shifted(box, edges, by) {
  if (edges.length === 4) by = by.map((step, axis) => clamp(step, -box[axis], size(axis) - box[axis + 2]));
  const [a, b, c, d] = box.map((value, edge) => Math.round(edges.includes(edge) ? clamp(value + by[edge % 2], 0, size(edge)) : value));
  return [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
}

function reshape(box) {
  const least = 4;
  if (Math.min(box[2] - box[0], box[3] - box[1]) >= least) boxes[chosen].box = box;
  draw();
}

function pixelOf({ clientX, clientY }) {
  const { left, top, width } = photo.getBoundingClientRect();
  return [clientX - left, clientY - top].map((offset, axis) => clamp((offset * size(0)) / width, 0, size(axis)));
}

let drag = null;
$("#stage").addEventListener("pointerdown", (event) => {
  if (busy || !boxes.length) return;
  const from = pixelOf(event);
  const held = event.target.closest(".box");
  if (held) chosen = Number(held.dataset.index);
  const edges = held ? (event.target.dataset.edges ?? "0 1 2 3").split(" ").map(Number) : [2, 3];
  drag = { from, edges, box: held ? boxes[chosen].box : [...from, ...from] };
  $("#stage").setPointerCapture(event.pointerId);
  draw();
});
$("#stage").addEventListener("pointermove", (event) => {
  if (drag) reshape(shifted(drag.box, drag.edges, pixelOf(event).map((value, axis) => value - drag.from[axis])));
});
$("#stage").addEventListener("lostpointercapture", () => {
  drag = null;
  $("#accept").focus();
});

addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move || event.target === $("#category") || !boxes.length) return;
  event.preventDefault();
  reshape(shifted(boxes[chosen].box, event.shiftKey ? [2, 3] : [0, 1, 2, 3], move.map((sign) => sign * Math.ceil(size(0) / 100))));
});

const buttons = {
  back: () => show(at - 1),
  skip: () => show(at + 1),
  async accept() {
    await request("PUT", `photos/${at}`, boxes);
    Object.assign(items[at], { boxes, saved: true });
    await show(at + 1);
  },
  async add() {
    addBox($("#category").value);
    draw();
  },
  async remove() {
    boxes.splice(chosen, 1);
    chosen = 0;
    draw();
  },
  async done() {
    await request("POST", "done");
    $("main").hidden = true;
    $("#note").textContent = "Close this page, and train again to use the boxes.";
  },
};
for (const id in buttons) $(`#${id}`).addEventListener("click", () => attempt(buttons[id]));
$("#category").addEventListener("change", () => {
  boxes[chosen].category = $("#category").value;
  draw();
});

attempt(async () => {
  items = await (await request("GET", "photos")).json();
  await show(0);
  $("#accept").focus();
});
