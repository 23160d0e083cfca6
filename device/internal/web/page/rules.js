// The list of rules, checks, zones, lines and masks. Those of the config are shown, and cannot be edited.
import { send } from "./api.js";
import { confirmed } from "./ask.js";
import { changed, device, on, refresh } from "./device.js";
import { $, attempt, button, element, onTap, render, say, sentence, tickedIn, ticks } from "./dom.js";
import { draw } from "./draw.js";
import { editCheck, editRule, ruleCategories } from "./forms.js";
import { checkSentence, ruleSentence } from "./sentences.js";

const note = $("#rules-note");
const itemsOf = (layout, kind) => layout[`${kind}s`] ?? [];

// save replaces, adds or removes one item. It finds the old one by what that says, since another page may have edited the list.
async function save(kind, old, next) {
  const page = structuredClone(device.layout.page);
  const items = (page[`${kind}s`] ??= []);
  const index = old ? items.findIndex((item) => JSON.stringify(item) === JSON.stringify(old)) : items.length;
  if (index < 0) throw new Error("that has been changed on another page: cancel, and look again");
  items.splice(index, 1, ...(next ? [next] : []));
  if (old && next && (kind === "zone" || kind === "line")) {
    for (const user of [...itemsOf(page, "rule"), ...itemsOf(page, "check")]) if (user[kind] === old.name) user[kind] = next.name;
  }
  changed("layout", await send("PUT", "layout", page));
  say(note, next ? "Saved. It applies now." : "Deleted.");
  refresh("status").catch(() => {}); // it is tried again shortly
}

function freeName(kind) {
  const taken = [device.layout.page, device.layout.config].flatMap((layout) => itemsOf(layout, kind)).map(({ name }) => name.toLowerCase());
  for (let number = 1; ; number++) if (!taken.includes(`${kind} ${number}`)) return `${kind} ${number}`;
}

function editOutline(kind, old) {
  const options = {
    zone: ticks(["Go by where a thing stands, not by its middle"]),
    mask: [element("p", "quiet", "Ignore only these, or everything if none is ticked:"), ...ticks(ruleCategories(...(old?.categories ?? [])), old?.categories)],
    line: [],
  }[kind];
  if (kind === "zone") $("input", options[0]).checked = old?.anchor === "bottom";
  draw($("#rules-panel"), kind, old ?? { name: kind === "mask" ? "" : freeName(kind), points: [] }, ({ name, points }) => {
    const ticked = tickedIn($("#place-options"));
    if (kind === "mask") return save(kind, old, { points, categories: ticked });
    if (!name) throw new Error("give it a name");
    return save(kind, old, { name, points, anchor: ticked.length ? "bottom" : undefined });
  }, options);
}

function edit(kind, old) {
  if (!device.layout) throw new Error("the device does not answer");
  if (kind !== "rule" && kind !== "check") return editOutline(kind, old);
  const [first] = ruleCategories();
  if (!first) throw new Error("teach it something first");
  if (kind === "check") return editCheck(old ?? { name: freeName(kind), trigger: "still", expect: { [first]: 1 } }, (next) => save(kind, old, next));
  if (!device.status.pins.length) throw new Error("no output is declared: on the device, run sudo seelatchd setup --pin GPIO17");
  editRule(old ?? { when: [first], zone: itemsOf(device.layout.page, "zone").at(-1)?.name }, (next) => save(kind, old, next));
}

const words = {
  rule: ruleSentence,
  check: checkSentence,
  zone: ({ name }) => `Zone: ${name}`,
  line: ({ name }) => `Line: ${name}`,
  mask: ({ categories }) => `Mask: ${categories?.join(", ") ?? "everything"}`,
};

function pageItem(kind, item, suspended) {
  const control = (text, work) => button(text, ({ target }) => attempt(target, note, work));
  return element("li", "",
    element("div", "", element("p", "", words[kind](item)), element("p", "note fault", ...(suspended ? [sentence(`this does not run: ${suspended.reason}`)] : []))),
    control("Edit", () => edit(kind, item)),
    control("Delete", async () => (await confirmed(`Delete this ${kind}?`, "Delete")) && save(kind, item, null)));
}

function listOf({ page, config, suspended }, kinds) {
  return kinds.flatMap((kind) => [
    ...itemsOf(config, kind).map((item) => element("li", "", element("p", "", words[kind](item)), element("span", "quiet", "Set in the config"))),
    ...itemsOf(page, kind).map((item, index) => pageItem(kind, item, suspended.find((each) => each.kind === kind && each.index === index))),
  ]);
}

on("layout", (layout) => {
  render($("#rules"), layout, () => listOf(layout, ["rule", "check"]));
  render($("#outlines"), layout, () => listOf(layout, ["zone", "line", "mask"]));
  $("#as-toml").hidden = !layout.toml;
  if ($("#toml").value !== layout.toml) $("#toml").value = layout.toml;
});

on("section", () => say(note, ""));
onTap($("#add-rule"), note, () => edit("rule"));
onTap($("#add-check"), note, () => edit("check"));
for (const control of $("#kinds").children) onTap(control, note, () => edit(control.value));
$("#copy").addEventListener("click", () => {
  $("#toml").select();
  document.execCommand("copy"); // navigator.clipboard needs HTTPS
});
