// The picture, the pins, the counts and the arm switch.
import { json } from "./api.js";
import { $, box, element, row, setText } from "./dom.js";

const chips = new Map();
let enabled = true;

export async function showFrame(frame) {
  const picture = $("#frame");
  picture.src = `data:image/jpeg;base64,${frame.jpeg}`;
  await picture.decode();
  $("#stage").classList.remove("stale");
  $("#stage").style.setProperty("--aspect", frame.width / frame.height);
  $("#boxes").replaceChildren(...frame.detections.reverse().map((detection) => box(detection, frame)));
}

export function showPin({ pin, active }) {
  if (!chips.has(pin)) chips.set(pin, $("#pins").appendChild(element("span", "chip")));
  chips.get(pin).classList.toggle("on", active);
  setText(chips.get(pin), `${pin} ${active ? "on" : "off"}`);
}

function showHealth(text, fault, warning) {
  setText($("#health"), text);
  $("#health").classList.toggle("fault", fault);
  setText($("#warning"), warning);
  $("#warning").hidden = !warning;
}

export function showLoss(error) {
  showHealth("No connection", true, `What you see is out of date: ${error.message}.`);
}

function warningOf({ camera, pack, mqtt, warnings }) {
  if (camera.reason) return `The outputs are at their safe levels, because there is no picture to trust: ${camera.reason}.`;
  if (!pack) return "It has not been taught anything yet. Record some photos under Teach.";
  if (warnings.length) return warnings.map((text) => `${text[0].toUpperCase()}${text.slice(1)}.`).join(" ");
  return mqtt === "disconnected" ? "The MQTT broker is not connected." : "";
}

function nameOf({ category, zone, line, direction }) {
  if (line) return `${category}, ${direction} across ${line}`;
  return zone ? `${category} in ${zone}` : category;
}

export function showStatus(status) {
  const { camera, pack } = status;
  const health = camera.state === "ok" ? `Camera ok · ${camera.fps.toFixed(1)} fps` : `Camera ${camera.state}`;
  showHealth(health, Boolean(camera.reason), warningOf(status));
  status.pins.forEach(showPin);
  enabled = status.enabled;
  setText($("#armed"), status.armed ? "Rules are armed" : !enabled ? "Rules are disarmed" : pack ? "Disarmed by the switch" : "Rules wait for a pack");
  setText($("#enable"), enabled ? "Disarm" : "Arm");
  $("#counts").hidden = !status.counts.length;
  $("#counts tbody").replaceChildren(...status.counts.map((count) => row(nameOf(count), count.line ? "" : count.now, count.total)));
  setText($("#pack"), `${pack ? `Pack ${pack.id.slice(0, 12)}` : "No pack"} · ${camera.width}×${camera.height} · seelatchd ${status.version}`);
}

// A switch that could not be stored has still moved, and the status says both.
$("#enable").addEventListener("click", () =>
  json("enabled", { method: "PUT", body: { enabled: !enabled } }).catch(() => json("status")).then(showStatus, showLoss));
