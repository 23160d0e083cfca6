// Watches the device only while the page is in view, so that a forgotten tab costs it nothing.
import { hasToken, json, listen, repeat, session } from "./api.js";
import { $, say } from "./dom.js";
import { showFrame, showLoss, showPin, showStatus } from "./live.js";
import { showPlaces } from "./places.js";
import { refreshArrivals } from "./review.js";
import { offerCategories, refreshShelf } from "./teach.js";

const panels = { live: async () => {}, teach: refreshShelf, review: refreshArrivals };
const current = () => (Object.hasOwn(panels, location.hash.slice(1)) ? location.hash.slice(1) : "live");
let watching = new AbortController();

function watch() {
  watching.abort();
  if (document.hidden || !$("#login").hidden) return;
  const { signal } = (watching = new AbortController());
  repeat(signal, 1000, async () => {
    const status = await json("status", { signal });
    $("main").hidden = false;
    showStatus(status);
    showPlaces(status);
    offerCategories(status.pack?.categories ?? []);
  }, showLoss);
  repeat(signal, 125, async () => showFrame(await json("frame", { signal })), () => $("#stage").classList.add("stale"));
  repeat(signal, 1000, () => listen(signal, (event) => event.type === "pin" && showPin(event)));
  repeat(signal, 2000, () => panels[current()]());
  refreshShelf().catch(() => {}); // for its categories; the status says what is wrong
}

function route() {
  for (const name in panels) {
    $(`#${name}-panel`).hidden = name !== current();
    $(`nav [href="#${name}"]`).ariaCurrent = name === current() ? "page" : null;
  }
}

session.addEventListener("refused", () => {
  watching.abort();
  $("main").hidden = $("#health").hidden = true;
  $("#login").hidden = false;
  say($("#login-note"), hasToken() ? new Error("that token is wrong") : "");
  $("#token").focus();
});

$("#login").addEventListener("submit", (event) => {
  event.preventDefault();
  localStorage.token = $("#token").value.trim().replace(/[^!-~]/g, "?"); // a header holds only ASCII
  $("#token").value = "";
  $("#login").hidden = true;
  $("#health").hidden = false;
  watch();
});

addEventListener("hashchange", () => {
  route();
  panels[current()]().catch(() => {}); // it is tried again shortly
});
document.addEventListener("visibilitychange", watch);
route();
watch();
