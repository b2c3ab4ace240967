import { icon, make } from "./dom.js";

/** @type {Record<string, string>} */
export const statusNames = {
  passed: "Passed", failed: "Failed", indeterminate: "No verdict", skipped: "Skipped",
  queued: "Queued", running: "Running", cancelled: "Cancelled",
};

/** @param {string} status */
export function statusIcon(status) {
  const name = statusNames[status];
  return make("span", { class: "status-icon", "data-status": status, role: "img", "aria-label": name, title: name }, icon(status));
}

/** @param {string} status */
export function badge(status) {
  return make("span", { class: "badge", "data-status": status }, icon(status), statusNames[status]);
}
