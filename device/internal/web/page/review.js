// The latest arrivals, and the two corrections: wrong and missed.
import { json, request } from "./api.js";
import { $, box, caption, say } from "./dom.js";

const cards = new Map();

function showFiled(card, category) {
  $(".wrong", card).hidden = $("form", card).hidden = true;
  say($(".note", card), `Filed under ${category}.`);
}

function makeCard(arrival) {
  const card = $("#arrival").content.firstElementChild.cloneNode(true);
  const form = $("form", card);
  $("img", card).alt = `The frame in which ${arrival.category} was found`;
  $("img", card).style.aspectRatio = arrival.width / arrival.height; // so that nothing moves as it loads
  $(".picture", card).append(box(arrival, arrival));
  $(".box span", card).remove();
  $("strong", card).textContent = caption(arrival);
  $("time", card).textContent = new Date(arrival.time).toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" });
  $(".wrong", card).addEventListener("click", () => {
    $(".wrong", card).hidden = true;
    form.hidden = false;
    $("button", form).focus();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const body = { category: $("input", form).value.trim() || "background" };
      showFiled(card, (await json(`arrivals/${arrival.id}/file`, { method: "POST", body })).photo.category);
      $(".note", card).focus();
    } catch (error) {
      say($(".note", card), error);
    }
  });
  return card;
}

// An arrival's card stays where it is while someone is using one, so that no tap lands on another frame.
const inUse = () => $("#arrivals form:focus-within") || (matchMedia("(hover: hover)").matches && $("#arrivals button:hover"));

export async function refreshArrivals() {
  const arrivals = await json("arrivals");
  if (inUse()) return;
  $("#no-arrivals").hidden = arrivals.length > 0;
  for (const [id, card] of cards) {
    if (arrivals.some((arrival) => arrival.id === id)) continue;
    URL.revokeObjectURL($("img", card).src);
    card.remove();
    cards.delete(id);
  }
  for (const arrival of [...arrivals].reverse()) {
    if (!cards.has(arrival.id)) $("#arrivals").prepend(cards.set(arrival.id, makeCard(arrival)).get(arrival.id));
    if (arrival.filed) showFiled(cards.get(arrival.id), arrival.filed);
  }
  for (const { id } of arrivals) {
    const picture = $("img", cards.get(id));
    if (!picture.src) picture.src = URL.createObjectURL(await (await request(`arrivals/${id}/frame.jpg`)).blob());
  }
}

$("#missed").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const { photo } = await json("photos", { method: "POST", body: { category: $("#missed-category").value, always: true } });
    say($("#missed-note"), `Filed the frame of ${new Date().toLocaleTimeString()} under ${photo.category}. Run seelatch teach to learn from it.`);
  } catch (error) {
    say($("#missed-note"), error);
  }
});
