// Shows the config's zones, masks and lines, and writes the config for one that is drawn.
import { $, element, placeAt } from "./dom.js";

const stage = $("#stage");
let configured = { zones: [], masks: [], lines: [] };
let kind = "";
let points = [];
let cursor = [0.5, 0.5];

function outline(corners, className) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
  shape.setAttribute("points", corners.join(" "));
  shape.setAttribute("class", className);
  return shape;
}

function draw() {
  const named = [...configured.zones, ...configured.lines];
  $("#places").replaceChildren(
    ...configured.masks.map((mask) => outline(mask.points, "mask")),
    ...named.map((place) => outline(place.points, "")),
    outline(points, "draft"),
  );
  $("#names").replaceChildren(...named.map(({ name, points: [[x, y]] }) => placeAt(element("span", "name", name), [Math.min(x, 0.85), Math.min(y, 0.92)])));
  $("#corners").replaceChildren(...points.map((point) => placeAt(element("span", "corner"), point)));
  placeAt($("#cursor"), cursor);
}

export function showPlaces(status) {
  configured = status;
  draw();
}

function toml() {
  const missing = (kind === "line" ? 2 : 3) - points.length;
  if (missing > 0) return `# ${missing} more ${missing === 1 ? "point" : "points"}`;
  const name = kind === "mask" ? "" : `name = ${JSON.stringify($("#place-name").value.trim() || kind)}\n`;
  return `[[${kind}]]\n${name}points = [${points.map((point) => `[${point.join(", ")}]`).join(", ")}]\n`;
}

function setPoints(next) {
  points = next;
  $("#toml").value = toml();
  draw();
}

const snapped = (point) => point.map((fraction) => Math.round(100 * Math.min(1, Math.max(0, fraction))) / 100);

function addPoint(point) {
  if (kind) setPoints([...(kind === "line" ? points.slice(-1) : points), snapped(point)]);
}

function choose(next) {
  kind = next;
  for (const button of $("#kinds").children) button.ariaPressed = button.value === kind;
  $("#drawing").hidden = !kind;
  $("#place-label").hidden = kind === "mask";
  $("#place-name").placeholder = kind;
  if (kind) {
    Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: `Draw a ${kind}` }).focus();
  } else {
    for (const attribute of ["tabindex", "role", "aria-label"]) stage.removeAttribute(attribute);
  }
  setPoints([]);
}

for (const button of $("#kinds").children) button.addEventListener("click", () => choose(button.value === kind ? "" : button.value));
addEventListener("hashchange", () => choose(""));

stage.addEventListener("click", ({ clientX, clientY }) => {
  const { left, top, width, height } = stage.getBoundingClientRect();
  addPoint([(clientX - left) / width, (clientY - top) / height]);
});

stage.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (move) cursor = snapped(cursor.map((fraction, axis) => fraction + move[axis] * (event.shiftKey ? 0.01 : 0.05)));
  else if (event.key === "Enter" || event.key === " ") addPoint(cursor);
  else if (event.key === "Backspace") setPoints(points.slice(0, -1));
  else return;
  event.preventDefault();
  draw();
});

$("#place-name").addEventListener("input", () => setPoints(points));
$("#unplace").addEventListener("click", () => setPoints(points.slice(0, -1)));
$("#copy").addEventListener("click", () => {
  $("#toml").select();
  document.execCommand("copy"); // navigator.clipboard needs HTTPS
});
