// Recording. The page asks for each photo, so recording stops by itself when a phone sleeps or loses its network.
import { hasToken, json, request, sleep } from "./api.js";
import { $, row, say, setText } from "./dom.js";

const photoEvery = 250; // ms
let inPack = [];
let onShelf = [];
let offered = "";
let held = false;
let busy = false;
let lastRecording = [];

export function offerCategories(categories) {
  inPack = categories;
  const names = [...new Set([...inPack, ...onShelf, "background"])];
  if (offered === (offered = JSON.stringify(names))) return; // replacing the list would close it
  $("#known").replaceChildren(...names.map((name) => new Option(name)));
}

const megabytes = (bytes) => (bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 1 });

export async function refreshShelf() {
  const shelf = await json("shelf");
  onShelf = Object.keys(shelf.categories);
  offerCategories(inPack);
  $("#shelf tbody").replaceChildren(...Object.entries(shelf.categories).map((cells) => row(...cells)));
  setText($("#room"), onShelf.length ? `${megabytes(shelf.bytes)} of ${megabytes(shelf.max_bytes)} MB used` : "None yet.");
  const device = location.protocol === "http:" && location.port && location.pathname === "/" ? location.host : location.origin + location.pathname;
  setText($("#command"), `seelatch teach ${device} photos${hasToken() ? " --token-file token" : ""}`);
}

async function record(button, category) {
  if (!category.trim()) {
    say($("#teach-note"), new Error("give the category a name first"));
    return $("#category").focus();
  }
  if (busy) return;
  held = busy = true;
  button.classList.add("recording");
  const photos = [];
  try {
    for (let copies = 0; held; ) {
      const pause = sleep(photoEvery);
      const { photo } = await json("photos", { method: "POST", body: { category } });
      if (photo) photos.push(photo);
      else copies++;
      say($("#teach-note"), `${photos.length} new of ${category}.${copies ? ` Near copies dropped: ${copies}. Change something in view.` : ""}`);
      await pause;
    }
  } catch (error) {
    say($("#teach-note"), new Error(`recording stopped after ${photos.length}: ${error.message}`));
  }
  busy = false;
  button.classList.remove("recording");
  lastRecording = photos;
  $("#undo").hidden = !photos.length;
  refreshShelf().catch(() => {}); // it is tried again shortly
}

function recordWhileHeld(button, category) {
  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    button.setPointerCapture(event.pointerId);
    record(button, category());
  });
  button.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) record(button, category());
  });
  // A screen reader sends only a click, which takes one photo.
  button.addEventListener("click", (event) => {
    if (event.detail === 0) record(button, category());
    held = false;
  });
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const end of ["pointerup", "pointercancel", "keyup"]) button.addEventListener(end, () => (held = false));
  button.addEventListener("blur", () => button.classList.contains("recording") && (held = false));
}

recordWhileHeld($("#record"), () => $("#category").value);
recordWhileHeld($("#record-background"), () => "background");
document.addEventListener("visibilitychange", () => (held = false));

$("#undo").addEventListener("click", async () => {
  $("#undo").hidden = true;
  try {
    for (const { category, name } of lastRecording) await request(`photos/${encodeURIComponent(category)}/${name}`, { method: "DELETE" });
    say($("#teach-note"), `Deleted those ${lastRecording.length}.`);
    await refreshShelf();
  } catch (error) {
    say($("#teach-note"), error);
  }
});
