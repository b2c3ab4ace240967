// The notifications in a suite's form, and the signing secret on its page.

import { find, on } from "./dom.js";

/** @typedef {{when?: string, email?: string[], webhook?: string, secret?: string}} SuiteNotification */

/**
 * Reads the form's notifications. It also names their controls by their places, as the server names its faults.
 * @returns {SuiteNotification[]}
 */
export function notifications() {
  return [...document.querySelectorAll(".notification")].map((row, index) => {
    /** @type {Record<string, string | string[]>} */
    const values = {};
    for (const control of [...row.querySelectorAll("input"), ...row.querySelectorAll("select")]) {
      const { field = "" } = control.dataset;
      control.name = `notify.${index}.${field}`;
      values[field] = field === "email" ? control.value.split(/[,;]/).filter((address) => address.trim()) : control.value;
    }
    // A row that is left empty has its fault under "email", whichever kind it is.
    if (values.webhook === "") find("input", HTMLInputElement, row).name = `notify.${index}.email`;
    return values;
  });
}

on("click", "[data-notify]", (button) => {
  const { content } = find(`#notify-${button.dataset.notify}`, HTMLTemplateElement);
  const row = document.importNode(find(".notification", HTMLElement, content), true);
  find("#notify-add", HTMLElement).before(row);
  find("input", HTMLInputElement, row).focus();
});

on("click", "[data-notify-remove]", (button) => {
  button.closest(".notification")?.remove();
  find("[data-notify]", HTMLElement).focus();
});

document.getElementById("show-secret")?.addEventListener("answered", (event) => {
  find("#signing-secret", HTMLElement).textContent = /** @type {CustomEvent} */ (event).detail.secret;
});
