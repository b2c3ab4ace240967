// A button with data-edit="ID" opens that dialog with its form filled in. It has data-title, and may have:
//   data-values  JSON of the fields' values
//   data-fixed   the names of fields that are sent but cannot be changed
//   data-sends   the form's data-api
// The form then gets a "filled" event.

import { find, on } from "./dom.js";
import { clearFaults } from "./forms.js";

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
  const controls = [...form.querySelectorAll("input"), ...form.querySelectorAll("textarea"), ...form.querySelectorAll("select")];
  for (const control of controls) {
    control.disabled = fixedNames.includes(control.name);
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = Boolean(given[control.name]);
    else control.value = given[control.name] ?? "";
  }
  form.dispatchEvent(new Event("filled"));
  dialog.showModal();
  find(":is(input, textarea, select):enabled", HTMLElement, form).focus();
});
