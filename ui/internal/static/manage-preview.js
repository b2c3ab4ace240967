// What a form would bring about, shown while it is filled in.

import { call, Fault } from "./api.js";
import { make } from "./dom.js";

/** @typedef {{name: string, skip?: string, fault?: string}} Selected */

/** @param {number} count */
export function journeys(count) {
  return `${count} ${count === 1 ? "journey" : "journeys"}`;
}

/**
 * Makes a function that draws a place again. An answer that a later one has overtaken is dropped.
 * @param {HTMLElement} place
 * @param {() => Promise<Node[]>} draw
 */
export function preview(place, draw) {
  let asked = 0;
  return async () => {
    const turn = ++asked;
    const nodes = await draw().catch((fault) => {
      if (!(fault instanceof Fault)) throw fault;
      return [make("p", { class: "caution" }, Object.values(fault.fields).join(" ") || fault.message)];
    });
    if (turn === asked) place.replaceChildren(...nodes);
  };
}

/**
 * Says how many journeys a request would run, and which it would not.
 * @param {string | undefined} appID
 * @param {object} request
 */
export async function describeSelection(appID, request) {
  /** @type {Selected[]} */
  const selected = (await call("POST", `/apps/${appID}/selection`, request)).journeys ?? [];
  const skipped = selected.filter((each) => each.skip);
  const faulty = selected.filter((each) => each.fault && !each.skip);
  const ready = selected.length - skipped.length - faulty.length;
  return [
    make("strong", {}, ready ? `${journeys(ready)} will run.` : "No journey will run."),
    ...exceptions("cannot run, and will have no verdict", faulty),
    ...exceptions("will be skipped", skipped),
  ];
}

/**
 * @param {string} fate
 * @param {Selected[]} selected
 */
function exceptions(fate, selected) {
  if (!selected.length) return [];
  const lines = selected.map(({ name, skip, fault }) => make("li", {}, `${name}: `, make("span", { class: "soft" }, skip ?? fault ?? "")));
  return [make("p", { class: "caution" }, `${selected.length} ${fate}:`), make("ul", { tabindex: "0", "aria-label": `Journeys that ${fate}` }, ...lines)];
}
