// What is known of the device. Each refresh sends an event of its name once the new value is here.
import { request } from "./api.js";

export const device = Object.assign(new EventTarget(), { status: null, shelf: { categories: {} }, layout: null, learn: null });

export const on = (name, show) => device.addEventListener(name, () => show(device[name]));

export function update(name, value) {
  device[name] = value;
  device.dispatchEvent(new Event(name));
}

const changes = {};

// refresh drops an answer that a change has overtaken, which would bring the past back.
export async function refresh(name, options) {
  const before = changes[name];
  const value = await request(name, options);
  if (changes[name] === before) update(name, value);
}

// changed takes the answer to a request that changed something.
export function changed(name, value) {
  changes[name] = Symbol();
  update(name, value);
}

export const sameName = (a, b) => a.normalize().toLowerCase() === b.normalize().toLowerCase();

export const packCategories = () => device.status?.pack?.categories ?? [];

// categories has those of the pack and of the photos, without the background.
export const categories = () =>
  [...packCategories(), ...Object.keys(device.shelf.categories)]
    .filter((name, i, all) => name !== "background" && all.findIndex((other) => sameName(other, name)) === i);
