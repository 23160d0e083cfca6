// Goes from photo to photo, and saves the labels that editor.js holds.
import * as editor from "./editor.js";

const $ = (selector) => document.querySelector(selector);
const ended = "seelatch review has ended, so nothing more can be saved here. Run it again to go on.";
const stale = 412;

let items = [];
let at = 0;
let opened = null; // the photo's labels as they were shown or saved; null if no photo is in view
let busy = false;

const changed = () => opened !== null && JSON.stringify(editor.labels) !== JSON.stringify(opened);
const tell = (text) => ($("#note").textContent = text);

async function request(method, path, body) {
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  const response = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error(ended);
  });
  if (!response.ok) throw Object.assign(new Error((await response.json()).error), { status: response.status });
  return response;
}

const get = async (path) => (await request("GET", path)).json();

// attempt runs one step at a time, so that boxes are never saved to the photo that comes next.
async function attempt(step) {
  if (busy) return;
  busy = true;
  tell("");
  await step().catch((error) => tell(error.message));
  busy = false;
}

// counts says in words what Accept would save.
function counts({ boxes, incomplete }) {
  const names = new Set([...items[at].categories, ...boxes.map(({ category }) => category)]);
  const each = [...names].map((name) => `${name}: ${boxes.filter(({ category }) => category === name).length || "none"}`);
  return each.join(", ") + (incomplete ? ", and others" : "");
}

function describe() {
  const item = items[at];
  const state = changed() ? "changed, not saved" : item.saved ? "saved" : `${Math.round(100 * item.certainty)}% certain`;
  $("#caption").textContent = opened ? `${item.name} · ${counts(editor.labels)} · ${state}` : `${item.name} · cannot be shown`;
  $("#progress").textContent = `Photo ${at + 1} of ${items.length} · ${items.filter((each) => each.saved).length} saved`;
  $("#stage").hidden = $("#editing").disabled = $("#accept").disabled = $("#nothing").disabled = !opened;
}

// show keeps the old photo in view until the new one has loaded, and shows none if that fails.
async function show(index) {
  if (index === items.length) tell("That was the last photo.");
  index = Math.min(Math.max(index, 0), items.length - 1);
  try {
    const picture = await (await request("GET", `photos/${index}`)).blob();
    URL.revokeObjectURL($("#photo").src);
    $("#photo").src = URL.createObjectURL(picture);
    await $("#photo").decode();
    opened = editor.open(items[index]);
  } catch (error) {
    opened = null;
    throw error;
  } finally {
    at = index;
    history.replaceState({ at }, "");
    describe();
  }
}

async function save(labels, objects = labels.incomplete ? "some" : "all") {
  const item = items[at];
  try {
    await request("PUT", `photos/${at}?objects=${objects}&version=${item.version}`, labels.boxes);
  } catch (error) {
    if (error.status !== stale) throw error;
    items = await get("photos");
    opened = { incomplete: items[at].incomplete, boxes: items[at].boxes };
    editor.edit(opened);
    throw new Error("Not saved: another tab saved this photo first, and these are its boxes. Undo brings back yours.");
  }
  Object.assign(item, labels, { saved: true, version: item.version + 1 });
  opened = labels;
}

// mayLeave asks what to do with changes that are not saved.
async function mayLeave() {
  if (!changed()) return true;
  const dialog = $("#unsaved");
  dialog.showModal();
  // The close event comes a frame after the dialog has gone. To wait for it would drop a press in between.
  const answer = await new Promise((resolve) => {
    dialog.onsubmit = ({ submitter }) => resolve(submitter.value);
    dialog.oncancel = () => resolve("");
    dialog.onclose = () => dialog.open || resolve(""); // a browser may skip cancel
  });
  if (answer === "save") await save(editor.labels);
  return answer !== "";
}

const steps = {
  back: async () => (await mayLeave()) && show(at - 1),
  skip: async () => (await mayLeave()) && show(at + 1),
  async accept() {
    await save(editor.labels);
    await show(at + 1);
  },
  async nothing() {
    await save({ boxes: [], incomplete: false }, "none");
    await show(at + 1);
  },
  async done() {
    if (!(await mayLeave())) return;
    await request("POST", "done");
    clearInterval(heartbeat);
    opened = null;
    describe();
    $("main").hidden = true;
    tell("Close this page, and train again to use what was saved.");
  },
};

for (const id in steps) {
  const saves = id === "accept" || id === "nothing";
  $(`#${id}`).addEventListener("click", ({ detail }) => {
    // The second click of a double click would save the next photo unseen.
    if (!(saves && detail > 1)) attempt(steps[id]);
  });
}

// A button that the mouse pressed must not keep the focus, or Enter would press it again.
$("main").addEventListener("click", ({ detail, target }) => {
  if (detail > 0 && target.matches("button")) target.blur();
});
$("#category").addEventListener("change", () => $("#category").matches(":hover") && $("#category").blur());

let enterHeld = false;
addEventListener("keyup", () => (enterHeld = false));
addEventListener("blur", () => (enterHeld = false));
addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const repeated = event.repeat || enterHeld;
  enterHeld = true;
  if (!repeated && event.target.matches("button")) return; // the browser presses that button
  event.preventDefault();
  if (!repeated && opened) attempt(steps.accept);
});

addEventListener("beforeunload", (event) => changed() && event.preventDefault());

// This tells of the command's end before more work is put into a photo.
const heartbeat = setInterval(() => get("categories").catch((error) => busy || opened === null || tell(error.message)), 2000);

attempt(async () => {
  items = await get("photos");
  editor.init(await get("categories"), () => opened && describe());
  const before = history.state?.at ?? 0;
  const next = items.findIndex((item, index) => index >= before && !item.saved);
  await show(next < 0 ? before : next);
});
