// Says what "Compare now" would run, while its form is filled in.

import { call } from "./api.js";
import { find, make } from "./dom.js";
import { valuesOf } from "./forms.js";
import { journeys, preview } from "./manage-preview.js";

/** @typedef {{journeys: unknown[], repeats: number, runs: number, should_fail: number, left_out: string[]}} Plan */

const form = find("#compare-now", HTMLFormElement);
const noneShouldFail = "No journey is marked as one that should fail, so an agent that passes everything could not be caught.";
const fewestJourneys = 6;

/** @param {string} text */
function caution(text) {
  return make("p", { class: "compare-caution" }, text);
}

/** @param {string[]} lines */
function leftOut(lines) {
  const list = make("ul", { tabindex: "0", "aria-label": "Journeys that would be left out" }, ...lines.map((line) => make("li", {}, line)));
  return make("details", { class: "compare-left-out" }, make("summary", {}, `${journeys(lines.length)} would be left out`), list);
}

const describe = preview(find("#compare-plan", HTMLElement), async () => {
  /** @type {Plan} */
  const plan = await call("POST", `/apps/${form.dataset.app}/comparison-plan`, valuesOf(form));
  const count = plan.journeys.length;
  const often = plan.repeats === 1 ? "once" : `${plan.repeats} times`;
  /** @type {Node[]} */
  const lines = [make("strong", {}, count ? `This makes ${plan.runs} runs: ${journeys(count)}, ${often} on each version.` : "There is no journey to compare them on.")];
  if (count && count < fewestJourneys) lines.push(caution(`It takes at least ${fewestJourneys} journeys to show that one version is better, however often they are repeated.`));
  if (count && !plan.should_fail) lines.push(caution(noneShouldFail));
  if (plan.left_out.length) lines.push(leftOut(plan.left_out));
  return lines;
});

form.addEventListener("input", describe);
// A browser may restore the form after going back.
addEventListener("pageshow", describe);
