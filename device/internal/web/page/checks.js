// Each check's totals and last verdict, and a button that runs it.
import { send } from "./api.js";
import { on, refresh } from "./device.js";
import { $, attempt, button, element, render, say, setText } from "./dom.js";
import { countsOf } from "./sentences.js";

function item(name) {
  const note = $("#checks-note");
  return element("li", "",
    element("div", "", element("p", "", element("strong", "", `${name}: `), element("span", "verdict")), element("p", "quiet totals")),
    button("Run", ({ target }) => attempt(target, note, async () => {
      say(note, "");
      await send("POST", `checks/${encodeURIComponent(name)}`);
      await refresh("status");
    })));
}

on("status", ({ checks }) => {
  const names = checks.map(({ name }) => name);
  $("#checks-card").hidden = !names.length;
  render($("#checks"), names, () => names.map(item));
  checks.forEach(({ passed, failed, last }, i) => {
    const shown = $("#checks").children[i];
    setText($(".verdict", shown), last ? `${last.pass ? "passed" : "failed"}, ${last.reason || `with ${countsOf(last)}`}` : "no verdict yet");
    $(".verdict", shown).className = `verdict ${last ? (last.pass ? "good" : "fault") : ""}`;
    setText($(".totals", shown), `${passed} passed · ${failed} failed`);
  });
});
