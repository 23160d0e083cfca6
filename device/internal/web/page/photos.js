// The taught photos of one category, and renaming or removing that.
import { photoPath, request } from "./api.js";
import { ask, confirmed } from "./ask.js";
import { categories, changed, device, on, refresh, sameName } from "./device.js";
import { $, attempt, button, counted, dated, offer, onTap, render, say, setText } from "./dom.js";
import { boxesOf, edit } from "./editor.js";
import { fill } from "./picture.js";

const note = $("#photos-note");
const folder = $("#folder");
const pageSize = 30;
let limit = pageSize;
let listed = ""; // what the list of photos was fetched for
let all = [];
let made = new Map();

const takenAt = ({ name }) => name.replace(/^(....)(..)(..)T(..)(..)(..).*/, "$1-$2-$3T$4:$5:$6Z");

export function thumbnail(photo) {
  const control = button("", () => edit(photo));
  control.className = device.boxes?.drawn[photo.name] ? "picture drawn" : "picture";
  return fill(control, photoPath(photo), boxesOf(photo), `${photo.category}, ${dated(takenAt(photo), "medium")}`);
}

function showPhotos() {
  const photos = all.filter(({ category }) => sameName(category, folder.value)).reverse();
  const keyed = photos.slice(0, limit).map((photo) => [JSON.stringify([photo, boxesOf(photo), photo.name in device.boxes.drawn]), photo]);
  made = new Map(keyed.map(([key, photo]) => [key, made.get(key) ?? thumbnail(photo)]));
  render($("#photos"), [...made.keys()], () => made.values());
  $("#more").hidden = photos.length <= limit;
}

const megabytes = (bytes) => (bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 1 });

const countOf = (name) => Object.entries(device.shelf.categories).find(([category]) => sameName(category, name))?.[1] ?? 0;

async function list() {
  const key = JSON.stringify([device.shelf, device.status?.pack]);
  if (device.section !== "photos" || key === listed) return;
  await refresh("boxes");
  all = await request("photos");
  listed = key;
  showPhotos();
}

on("shelf", (shelf) => {
  const names = [...categories(), ...(shelf.categories.background ? ["background"] : [])];
  offer(folder, names.map((name) => [name, `${name} (${countOf(name)})`]));
  $("#album").hidden = !names.length;
  setText($("#room"), shelf.bytes ? `${megabytes(shelf.bytes)} of ${megabytes(shelf.max_bytes)} MB used. Tap a photo to mend, move or delete it.` : "There are no photos yet. Record some under Teach.");
  attempt(folder, note, list);
});

for (const name of ["section", "photo-changed"]) {
  on(name, () => {
    listed = "";
    say(note, "");
  });
}

function showMore(count) {
  limit = count;
  if (device.boxes) showPhotos();
}

folder.addEventListener("change", () => showMore(pageSize));
$("#more").addEventListener("click", () => showMore(limit + pageSize));

async function changeCategory(method, body) {
  const shelf = await request(`categories/${encodeURIComponent(folder.value)}`, { method, body, timeout: 60000 });
  await refresh("status");
  changed("shelf", shelf);
}

const stillFound = (name) => (device.status.pack?.categories.includes(name) ? ` The pack finds ${name} until you learn again.` : "");

onTap($("#rename"), note, async () => {
  const from = folder.value;
  const to = await ask(`Rename ${from}, with its counts and rules, to:`, [], { typed: { value: from } });
  if (to === null || to === from) return;
  const other = ["background", ...categories()].find((name) => name !== from && sameName(name, to));
  if (other && !(await confirmed(`${other} exists. Merge ${from} into it? That cannot be undone.`, "Merge"))) return;
  await changeCategory("PATCH", { category: other ?? to });
  folder.value = [...folder.options].find(({ value }) => sameName(value, to))?.value ?? folder.options[0].value;
  say(note, `Renamed ${from} to ${other ?? to}.${stillFound(from)}`);
});

onTap($("#remove"), note, async () => {
  const name = folder.value;
  if (!(await confirmed(`Remove ${name}, with its ${counted(countOf(name), "photo")} and its counts? That cannot be undone.`, "Remove"))) return;
  await changeCategory("DELETE");
  say(note, `Removed ${name}.${stillFound(name)}`);
});
