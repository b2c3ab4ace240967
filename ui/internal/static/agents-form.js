// Saves a version of an agent, or a copy of one.

import { call } from "./api.js";
import { find } from "./dom.js";
import { valuesOf } from "./forms.js";
import { onSubmit } from "./manage-submit.js";
import { toastOnNextPage } from "./notices.js";

const form = find("#agent", HTMLFormElement);
const { kind, version: original } = form.dataset;
let saved = JSON.stringify(valuesOf(form));

onSubmit(form, async () => {
  const values = valuesOf(form);
  const { version, model, note, ...files } = values;
  const prompts = Object.fromEntries(Object.entries(files).map(([field, text]) => [field.slice("prompts.".length), text]));
  const answer =
    "copy" in form.dataset
      ? await call("POST", `/agents/${kind}`, { version, from: original, model, note, prompts })
      : await call("PATCH", `/agents/${kind}/${original}`, { model, note, prompts });
  saved = JSON.stringify(values);
  toastOnNextPage("Saved.");
  return `/agents/${kind}/${answer.version}`;
});

addEventListener("beforeunload", (event) => {
  if (JSON.stringify(valuesOf(form)) !== saved) event.preventDefault();
});
