// The pack that runs, and the one before it.
import { send, sleep } from "./api.js";
import { changed, device, on, refresh } from "./device.js";
import { $, counted, dated, element, onTap, render, say } from "./dom.js";

export const verdictList = (verdicts) => element("ul", "items", ...verdicts.map(({ category, verdict, found, photos, false_alarms, others }) =>
  element("li", "", element("div", "",
    element("p", "", element("strong", "", `${category}: `), element("span", verdict === "good" ? "good" : "fault", verdict)),
    element("p", "quiet", `Found in ${found} of ${counted(photos, "photo")} held out of learning, and by mistake in ${false_alarms} of ${counted(others, "other")}.`)))));

function packItem(title, { id, time, categories, verdicts }) {
  const verdictOf = (name) => verdicts?.find(({ category }) => category === name)?.verdict ?? "no verdict came with it";
  return element("li", "", element("div", "",
    element("p", "", element("strong", "", title), ` ${dated(time)}`),
    ...categories.map((name) => element("p", "", `${name}: ${verdictOf(name)}`)),
    element("p", "quiet", id.slice(0, 12))));
}

on("packs", ({ current, previous }) => {
  $("#packs-card").hidden = !current;
  $("#go-back").hidden = !previous;
  render($("#packs"), [current, previous], () => [["Running:", current], ["Before:", previous]].filter(([, pack]) => pack).map((pair) => packItem(...pair)));
});

on("status", ({ pack }) => {
  if (pack?.id !== device.packs?.current?.id) refresh("packs").catch(() => {}); // the next status tries again
});

onTap($("#go-back"), $("#packs-note"), async () => {
  changed("status", await send("POST", "pack/rollback"));
  say($("#packs-note"), "Went back. The same button undoes that.");
  await sleep(1500); // so that a double tap does not
});
