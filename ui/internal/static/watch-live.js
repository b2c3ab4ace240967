// The page of a run that has yet to end.

import { find } from "./dom.js";
import { Screen } from "./screen.js";
import { statusIcon, statusNames } from "./status.js";
import { restart } from "./watch-clock.js";
import { reveal } from "./watch-scroll.js";

const root = find("#live", HTMLElement);
const steps = find(".run-steps", HTMLElement, root);
const state = find("#state", HTMLElement);

/**
 * @param {HTMLElement} holder
 * @param {string} status
 */
function mark(holder, status) {
  if (holder.dataset.status !== status) find(".status-icon", HTMLElement, holder).replaceWith(statusIcon(status));
  holder.dataset.status = status;
}

/**
 * @param {string} status
 * @param {string} text
 */
function tell(status, text) {
  document.title = document.title.replace(/^[^:]*/, statusNames[status]);
  mark(state, status);
  find("h2", HTMLElement, state).textContent = text;
}

/** @param {number} index */
function row(index) {
  while (steps.children.length <= index) {
    const added = document.importNode(find("#pending-step", HTMLTemplateElement).content, true);
    find(".run-step-number", HTMLElement, added).textContent = String(steps.children.length + 1);
    steps.append(added);
  }
  return /** @type {HTMLElement} */ (steps.children[index]);
}

new Screen(root).watch(`/runs/${root.dataset.run}/live`, ({ type, index, text = "", status = "", step }) => {
  switch (type) {
    case "waiting":
      if (state.dataset.status === "queued") tell("queued", text);
      break;
    case "started":
      if (state.dataset.status === "queued") restart(find("[data-elapsed]", HTMLElement));
      tell("running", "Running");
      break;
    case "step_started":
      find(".run-step-text", HTMLElement, row(index)).textContent = text;
      mark(row(index), "running");
      reveal(row(index), steps);
      tell("running", `Running step ${index + 1} of ${steps.children.length}`);
      break;
    case "step_ended":
      mark(row(index), status);
      if (step && status !== "skipped") find("small", HTMLElement, row(index)).textContent = `${(step.duration_ms / 1000).toFixed(1)} s`;
      break;
    case "ended":
      tell(status, statusNames[status]);
      location.reload();
  }
});
