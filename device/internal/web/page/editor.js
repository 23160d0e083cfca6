// One photo: its boxes, and moving or deleting it. Boxes are in fractions of the photo while they are edited.
import { photoPath, send } from "./api.js";
import { askCategory, confirmed } from "./ask.js";
import { device, refresh, sameName, update } from "./device.js";
import { $, attempt, offer, onTap, plain, say } from "./dom.js";
import { arrowOf, box, clamp, corner, load, onDrag } from "./picture.js";

const dialog = $("#editor");
const canvas = $("#canvas");
const note = $("#editor-note");
const unit = { width: 1, height: 1 };
let photo, size, selected;
let boxes = [];
let edited = false;

// boxesOf gives those that were drawn, or else those that the last learning found.
export function boxesOf({ category, name }) {
  if (category === "background" || !device.boxes) return [];
  const taught = device.boxes.taught[name] ?? [];
  const named = (each) => Object.keys(device.shelf.categories).find((known) => sameName(known, each.category)) ?? category; // it may have been renamed since
  return device.boxes.drawn[name]?.boxes ?? taught.map((each) => ({ ...each, category: named(each) }));
}

const cornersOf = ([left, top, right, bottom]) => [[left, top], [right, top], [right, bottom], [left, bottom]];
const spanning = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1])];
const areaOf = ({ box: [left, top, right, bottom] }) => (right - left) * (bottom - top);

function show() {
  $(".layer", canvas).replaceChildren(...boxes.map((each) => box(each, unit)), ...(selected ? cornersOf(selected.box).map(corner) : []));
  $("#remove-box").disabled = !selected;
  $("#save-boxes").disabled = !edited;
  if (selected) $("#box-category").value = selected.category;
}

function setBox(target, sides) {
  Object.assign(target, { box: sides });
  if (!boxes.includes(target)) boxes.push(target);
  [selected, edited] = [target, true];
  show();
}

function moved([left, top, right, bottom], dx, dy) {
  [dx, dy] = [Math.min(Math.max(dx, -left), 1 - right), Math.min(Math.max(dy, -top), 1 - bottom)];
  return [left + dx, top + dy, right + dx, bottom + dy];
}

export function edit(chosen) {
  [photo, size, selected, boxes, edited] = [chosen, null, null, [], false];
  const names = Object.keys(device.shelf.categories).filter((name) => name !== "background");
  offer($("#box-category"), plain(names), photo.category);
  $("#box-category").hidden = names.length < 2;
  $("#box-tools").hidden = photo.category === "background";
  $("img", canvas).removeAttribute("src");
  say(note, photo.category === "background" ? "Filed as background." : `Filed as ${photo.category}. Drag to draw a box, to move one, or to move its corner.`);
  show();
  dialog.showModal();
  attempt(chosen, note, async () => {
    await refresh("boxes");
    const loaded = await load($("img", canvas), photoPath(chosen));
    if (photo !== chosen) return;
    size = loaded;
    canvas.style.setProperty("--aspect", size.width / size.height);
    boxes = boxesOf(photo).map((each) => ({ ...each, box: each.box.map((side, i) => side / (i % 2 ? size.height : size.width)) }));
    selected = boxes[0];
    $("#incomplete").checked = device.boxes.drawn[photo.name]?.incomplete ?? false;
    show();
  });
}

const editable = () => size && photo.category !== "background";

onDrag(canvas, ([x, y], nearest) => {
  if (!editable()) return null;
  const corners = selected ? cornersOf(selected.box) : [];
  const held = nearest(corners);
  if (held >= 0) return (to) => setBox(selected, spanning(corners[(held + 2) % 4], to));
  selected = boxes.filter(({ box: [left, top, right, bottom] }) => left < x && x < right && top < y && y < bottom).sort((a, b) => areaOf(a) - areaOf(b))[0];
  show();
  const target = selected ?? { category: $("#box-category").value };
  const before = target.box;
  return (to) => {
    if (Math.hypot(to[0] - x, to[1] - y) > 0.02) setBox(target, before ? moved(before, to[0] - x, to[1] - y) : spanning([x, y], to));
  };
});

// Enter adds a box, Space selects the next, and arrows move it or, with Shift, its far corner.
canvas.addEventListener("keydown", (event) => {
  if (!editable()) return;
  const [dx, dy] = arrowOf(event)?.map((step) => step / 50) ?? [];
  if (event.key === "Enter") setBox({ category: $("#box-category").value }, [0.4, 0.4, 0.6, 0.6]);
  else if (event.key === " ") selected = boxes[(boxes.indexOf(selected) + 1) % boxes.length];
  else if (dx === undefined || !selected) return;
  else if (event.shiftKey) setBox(selected, spanning(selected.box, [clamp(selected.box[2] + dx), clamp(selected.box[3] + dy)]));
  else setBox(selected, moved(selected.box, dx, dy));
  event.preventDefault();
  show();
});

$("#remove-box").addEventListener("click", () => {
  boxes = boxes.filter((each) => each !== selected);
  [selected, edited] = [boxes[0], true];
  show();
});
$("#box-category").addEventListener("change", ({ target }) => selected && setBox(Object.assign(selected, { category: target.value }), selected.box));
$("#incomplete").addEventListener("change", () => {
  edited = true;
  show();
});

async function change(method, path, body) {
  await send(method, photoPath(photo) + path, body);
  dialog.close();
  update("photo-changed", photo);
  await refresh("shelf");
}

onTap($("#save-boxes"), note, () => {
  const inPixels = boxes.map(({ category, box }) => ({ category, box: box.map((side, i) => Math.round(side * (i % 2 ? size.height : size.width))) }));
  return change("PUT", "/boxes", { boxes: inPixels.filter((each) => areaOf(each) > 0), incomplete: $("#incomplete").checked });
});
onTap($("#move-photo"), note, async () => {
  const category = await askCategory("What does this photo show?", { except: photo.category });
  if (category) await change("PATCH", "", { category });
});
onTap($("#delete-photo"), note, async () => (await confirmed("Delete this photo?", "Delete")) && change("DELETE", ""));
onTap($("#close-editor"), note, async () => (!edited || (await confirmed("The boxes are not saved. Close anyway?", "Close"))) && dialog.close());
