// The latest arrivals and failed checks, and the two corrections: wrong and missed.
import { photoPath, send, sleep } from "./api.js";
import { askCategory } from "./ask.js";
import { categories, device, on } from "./device.js";
import { $, attempt, button, counted, element, offer, onTap, plain, say, setText } from "./dom.js";
import { thumbnail } from "./photos.js";
import { caption, fill } from "./picture.js";
import { countsOf } from "./sentences.js";

const note = $("#missed-note");
let cards = new Map();
let justOpened = true;
let missed = null;

function makeCard(arrival) {
  const picture = { path: `arrivals/${arrival.id}/frame.jpg`, boxes: arrival.check ? (arrival.detections ?? []) : [arrival] };
  const title = arrival.check ? `Failed ${arrival.check}` : caption(arrival);
  const remark = element("p", "quiet", "");
  const control = button("", () => attempt(control, note, () => (filed ? undo() : file())));
  let filed = null;

  function show(photo) {
    filed = photo;
    setText(control, filed ? "Undo" : "Wrong");
    setText(remark, filed ? `Filed: ${filed.category}` : arrival.check ? arrival.reason || `Saw ${countsOf(arrival)}` : "\u00a0");
  }
  async function file() {
    const category = await askCategory("What does this frame show?", { picture });
    if (category) show((await send("POST", `arrivals/${arrival.id}/file`, { category })).photo);
  }
  async function undo() {
    await send("DELETE", photoPath(filed));
    show(null);
  }

  show(arrival.filed ? { category: arrival.filed, name: arrival.photo } : null);
  const frame = arrival.width ? fill(element("div", "picture"), picture.path, picture.boxes, title) : element("div", "picture");
  frame.style.setProperty("--aspect", arrival.width / arrival.height);
  control.hidden = !arrival.width;
  remark.classList.toggle("wrapped", !arrival.width);
  return element("li", "card", frame, element("p", arrival.check ? "sentence fault" : "sentence", title), element("p", "quiet", new Date(arrival.time).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" })), remark, control);
}

function showCards() {
  cards = new Map(device.arrivals.map((arrival) => [arrival.id, makeCard(arrival)]));
  $("#arrivals").replaceChildren(...cards.values());
}

function showNewer() {
  const count = device.arrivals.filter(({ id }) => !cards.has(id)).length;
  $("#newer").disabled = !count;
  setText($("#newer"), count ? `Show ${counted(count, "new arrival")}` : cards.size ? "Nothing newer" : "Nothing has come into view yet");
}

// The cards change only when that is asked for, so that no tap lands on another frame.
on("arrivals", () => {
  if (justOpened || !cards.size) showCards();
  justOpened = false;
  showNewer();
});
on("section", () => (justOpened = true));
$("#newer").addEventListener("click", () => {
  showCards();
  showNewer();
});

for (const name of ["status", "shelf"]) on(name, () => offer($("#missed-category"), plain(categories())));

function showMissed(photo, message) {
  $("#missed-photo .thumbnails").replaceChildren(...(photo ? [thumbnail(photo)] : []));
  $("#unmiss").hidden = !missed;
  say(note, message);
}

onTap($("#missed"), note, async () => {
  const category = $("#missed-category").value;
  if (!category) throw new Error("record something under Teach first");
  const { photo, copy_of: original } = await send("POST", "photos", { category });
  missed = photo ?? (original.name === missed?.name ? missed : null);
  showMissed(photo ?? original, missed ? `Filed under ${missed.category}. Learn again to use it.` : "It has a photo just like this already.");
  await sleep(1500); // so that a double tap gives one photo
});

onTap($("#unmiss"), note, async () => {
  await send("DELETE", photoPath(missed));
  missed = null;
  showMissed(null, "Deleted that photo.");
});
