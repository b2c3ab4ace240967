// The Run dialog.

import { call, Fault } from "./api.js";
import { find, on } from "./dom.js";
import { clearFaults, valuesOf } from "./forms.js";
import { describeSelection, preview } from "./manage-preview.js";
import { onSubmit } from "./manage-submit.js";

/** The ids of the journeys that are ticked in the page's list. @type {Set<string>} */
export const ticked = new Set();

/** @param {HTMLFormElement} form */
function requestOf(form) {
  const { scope, tags, mode, ...options } = valuesOf(form);
  // To the server, a request that names nothing asks for everything.
  if (scope === "tags" && !tags.length) throw new Fault(422, { error: "Tick at least one tag." });
  return {
    ...options,
    mode: mode || undefined,
    tags: scope === "tags" ? tags : undefined,
    journey_ids: scope === "ticked" ? [...ticked] : undefined,
  };
}

/** @param {HTMLFormElement} form */
function start(form) {
  const place = find("#run-selection", HTMLElement);
  const describe = preview(place, async () => describeSelection(form.dataset.app, requestOf(form)));
  const update = () => {
    form.querySelector("#run-tags")?.toggleAttribute("hidden", valuesOf(form).scope !== "tags");
    describe();
  };
  form.addEventListener("change", update);
  on("click", "[data-run]", () => {
    find("#run-ticked", HTMLElement).hidden = !ticked.size;
    find("#run-hint", HTMLElement).hidden = ticked.size > 0;
    find(`[name=scope][value=${ticked.size ? "ticked" : "all"}]`, HTMLInputElement, form).checked = true;
    clearFaults(form);
    place.replaceChildren("Counting…");
    update();
    find("#run", HTMLDialogElement).showModal();
    find("#run-environment", HTMLElement).focus();
  });
  onSubmit(form, async () => `/batches/${(await call("POST", `/apps/${form.dataset.app}/runs`, requestOf(form))).id}`);
}

const form = document.querySelector("#run-form");
if (form instanceof HTMLFormElement) start(form);
