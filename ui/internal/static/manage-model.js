// The form of the model's settings.

import { call } from "./api.js";
import { find, make } from "./dom.js";
import { valuesOf } from "./forms.js";
import { onSubmit } from "./manage-submit.js";
import { toastOnNextPage } from "./notices.js";

const form = find("#model-form", HTMLFormElement);
const provider = find("#provider", HTMLSelectElement);
const name = find("#model-name", HTMLInputElement);
const key = find("#model-key", HTMLInputElement);
const url = find("#model-url", HTMLInputElement);
const trial = find("#model-trial", HTMLElement);

function draw() {
  const offer = provider.selectedOptions[0];
  const keepsKey = "stored" in key.dataset && offer.defaultSelected && url.value === url.defaultValue;
  find("#model-fields", HTMLElement).hidden = !provider.value;
  name.placeholder = offer.dataset.model || "The name that your server knows";
  url.placeholder = offer.dataset.url || "http://127.0.0.1:8080/v1";
  key.placeholder = keepsKey ? "••••••••" : "";
  find("#key-hint", HTMLElement).textContent = keepsKey
    ? "A key is stored. Leave this empty to keep it."
    : `Stored encrypted and never shown again. The server can also be started with ${offer.dataset.variable}.`;
  trial.replaceChildren();
}

function settings() {
  if (!provider.value) return {};
  // Everywhere else a model is written PROVIDER/NAME, so people type that here too.
  const typed = name.value.trim();
  const isWhole = typed.startsWith(`${provider.value}/`) && typed !== name.defaultValue;
  return { ...valuesOf(form), model: isWhole ? typed : [provider.value, typed].filter(Boolean).join("/") };
}

provider.addEventListener("change", () => {
  // What was typed for one provider, above all its key, must not go to another.
  for (const field of [name, key, url, find("#model-price", HTMLInputElement)]) {
    field.value = provider.selectedOptions[0].defaultSelected ? field.defaultValue : "";
  }
  draw();
});
form.addEventListener("input", draw);
draw();

onSubmit(form, async ({ submitter }) => {
  if (submitter?.getAttribute("value") !== "try") {
    await call("PUT", "/settings/model", settings());
    toastOnNextPage("Saved.");
    return "/settings";
  }
  trial.replaceChildren(make("p", { class: "notice" }, "Asking the model…"));
  try {
    const { message } = await call("POST", "/settings/model/try", settings());
    trial.replaceChildren(make("p", { class: "notice good" }, message));
  } catch (fault) {
    trial.replaceChildren();
    throw fault;
  }
});
