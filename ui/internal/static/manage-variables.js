// The dialog of a variable, whose value is masked while it is a secret.

import { find } from "./dom.js";
import "./manage-edit.js";

const form = find("#variable-form", HTMLFormElement);
const name = find("#variable-name", HTMLInputElement);
const environment = find("#variable-environment", HTMLSelectElement);
const plain = find("#variable-value", HTMLTextAreaElement);
const masked = find("#variable-secret", HTMLInputElement);
const secret = find("[name=secret]", HTMLInputElement, form);

/** @type {{name: string, environment?: string}[]} */
const stored = [...document.querySelectorAll("[data-fixed]")].map((button) => JSON.parse(button.getAttribute("data-values") ?? ""));

function draw() {
  plain.disabled = secret.checked;
  masked.disabled = !secret.checked;
  for (const control of [plain, masked]) control.closest(".field")?.toggleAttribute("hidden", control.disabled);
  const taken = stored.some((each) => each.name === name.value.trim() && (each.environment ?? "") === environment.value);
  find("#variable-taken", HTMLElement).hidden = name.disabled || !taken;
}

secret.addEventListener("change", () => {
  if (secret.checked) masked.value = plain.value;
  else plain.value = masked.value;
});
form.addEventListener("input", draw);
form.addEventListener("filled", draw);
find("#variable", HTMLDialogElement).addEventListener("close", () => (masked.value = plain.value = ""));
