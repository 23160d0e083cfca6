// Learning on the device: its options, its progress, and a pack that is held back.
import { photoPath, send } from "./api.js";
import { confirmed } from "./ask.js";
import { changed, device, on, refresh } from "./device.js";
import { $, attempt, button, counted, element, onTap, render, say } from "./dom.js";
import { draw, showCrop } from "./draw.js";
import { verdictList } from "./packs.js";
import { thumbnail } from "./photos.js";

const note = $("#learn-note");
const mostShown = 30;
let crop = null;
let seen = null; // the last state that the note told of
let mended = new Set();

function setCrop(next) {
  crop = next;
  showCrop(crop);
  $("#clear-crop").hidden = !crop;
}

function words({ state, step, seconds, error, result }) {
  switch (state) {
    case "running": return `${step}… ${Math.round(seconds)} s. You may close this page meanwhile.`;
    case "done": return `Learned from ${counted(result.photos, "photo")} in ${Math.round(seconds)} s, and took the new pack.`;
    case "held": return new Error(`the old pack goes on, because the new one ${result.objections.join("; it ")}`);
    case "failed": return new Error(`nothing has changed: ${error}`);
    case "cancelled": return "Cancelled. Nothing has changed.";
    default: return "";
  }
}

function contradictionsOf(category, found, all) {
  const photos = all.filter((c) => c.category === category && c.found === found && !mended.has(c.photo.name)).map((c) => c.photo);
  if (!photos.length) return [];
  const forEach = (verb, method, body) => button(`${verb} all`, ({ target }) => attempt(target, note, async () => {
    if (!(await confirmed(`${verb} these ${counted(photos.length, "photo")}${body ? ` to ${category}` : ""}?`, verb))) return;
    for (const photo of photos) {
      await send(method, photoPath(photo), body);
      mended.add(photo.name);
    }
    say(note, "Done. Learn again to use that.");
    await refresh("learn");
  }));
  return [
    element("p", "", found
      ? `The old pack finds ${category} in ${counted(photos.length, "photo")} filed as something else. If they show it, move or delete them.`
      : `The old pack does not find ${category} in ${counted(photos.length, "photo")} filed as that. If they do not show it, move or delete them.`),
    element("div", "thumbnails", ...photos.slice(0, mostShown).map((photo) => thumbnail(photo))),
    element("div", "row halves", ...(found ? [forEach("Move", "PATCH", { category })] : []), forEach("Delete", "DELETE")),
  ];
}

// adviceOf shows the photos that training's advice gives as examples, in place of their names.
function adviceOf(text) {
  const named = /"([^"/]+)\/(\d{8}T\d{9}-\w{8}\.jpg)"/g;
  const photos = [...text.matchAll(named)].map(([, category, name]) => ({ category, name })).filter(({ name }) => !mended.has(name));
  return element("div", "banner stack",
    element("p", "", text.replace(/, such as ".*\.jpg"/, "")),
    element("div", "thumbnails", ...photos.map((photo) => thumbnail(photo))));
}

function resultOf({ verdicts, advice, contradictions }) {
  return [
    verdictList(verdicts),
    ...verdicts.flatMap(({ category }) => [true, false].flatMap((found) => contradictionsOf(category, found, contradictions))),
    ...advice.map(adviceOf),
  ];
}

on("learn", (learning) => {
  const { state, options, done, total, result } = learning;
  if (JSON.stringify(seen?.options) !== JSON.stringify(options)) {
    $("#any-angle").checked = options.any_angle;
    $("#exact").checked = options.exact;
    setCrop(options.crop);
  }
  const ended = seen?.state === "running" && state !== "running";
  if (JSON.stringify(seen) !== JSON.stringify(learning)) say(note, words(learning));
  seen = learning;
  $("#learn").hidden = $("#options").hidden = state === "running";
  $("#progress").hidden = state !== "running";
  $("#progress progress").value = total ? done / total : 0;
  $("#held").hidden = state !== "held";
  render($("#result"), [result, mended.size], () => (result ? resultOf(result) : []));
  if (ended) note.scrollIntoView({ block: "start" });
});

on("photo-changed", (photo) => mended.add(photo.name));

onTap($("#learn"), note, async () => {
  mended = new Set();
  changed("learn", await send("POST", "learn", { any_angle: $("#any-angle").checked, exact: $("#exact").checked, crop }));
  note.scrollIntoView({ block: "nearest" });
});
for (const id of ["#cancel-learning", "#discard"]) {
  // Cancel appears where Learn was, so the second tap of a double tap is passed over.
  onTap($(id), note, async () => (device.learn.seconds > 0.5 || id === "#discard") && changed("learn", await send("DELETE", "learn")));
}
onTap($("#accept"), note, async () => changed("learn", await send("POST", "learn/accept")));

$("#clear-crop").addEventListener("click", () => setCrop(null));
$("#set-crop").addEventListener("click", () => draw($("#teach-panel"), "crop", { points: crop ? [crop.slice(0, 2), crop.slice(2)] : [] }, ({ points: [a, b] }) => {
  if (Math.min(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])) < 0.05) throw new Error("that is too narrow: move its corners apart");
  setCrop([Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1])]);
  say(note, "Learn to use this crop.");
}));
