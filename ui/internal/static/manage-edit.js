// A button with data-edit="ID" opens that dialog with its form filled in. It has data-title, and may have:
//   data-values  JSON of the fields' values
//   data-fixed   the names of fields that are sent but cannot be changed
//   data-sends   the form's data-api
// The form then gets a "filled" event. A field with data-secret shows the variable that it names, and masks what is typed.

import { find, on } from "./dom.js";
import { clearFaults } from "./forms.js";

/** @param {string | number | string[] | Record<string, string> | undefined} value */
function textOf(value) {
  if (typeof value !== "object") return String(value ?? "");
  return (Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join(": "))).join("\n");
}

on("input", "[data-secret]", (control) => control.setAttribute("type", "password"));

on("click", "[data-edit]", (button) => {
  const { edit, title = "", values = "{}", fixed = "", sends } = button.dataset;
  const dialog = find(`#${edit}`, HTMLDialogElement);
  const form = find("form", HTMLFormElement, dialog);
  const given = JSON.parse(values);
  const fixedNames = fixed.split(" ").filter(Boolean);
  find("h2", HTMLElement, dialog).textContent = title;
  clearFaults(form);
  if (sends) form.dataset.api = sends;
  form.dataset.body = JSON.stringify(given, fixedNames);
  for (const details of form.querySelectorAll("details")) details.open = false;
  const controls = [...form.querySelectorAll("input"), ...form.querySelectorAll("textarea"), ...form.querySelectorAll("select")];
  for (const control of controls) {
    control.disabled = fixedNames.includes(control.name);
    const value = control.name.split(".").reduce((outer, key) => outer?.[key], given);
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = Boolean(value);
    else control.value = textOf(value);
    // A choice that the list spells otherwise must not be lost by saving.
    if (control instanceof HTMLSelectElement && value && !control.value) control.add(new Option(value, value, false, true));
    if (control.matches("[data-secret]")) control.setAttribute("type", value ? "text" : "password");
    if (value) control.closest("details")?.setAttribute("open", "");
  }
  form.dispatchEvent(new Event("filled"));
  dialog.showModal();
  find(":is(input, textarea, select):enabled", HTMLElement, form).focus();
});
