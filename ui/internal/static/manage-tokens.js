// Shows a new token's secret, which no later answer has.

import { find } from "./dom.js";
import { refresh } from "./regions.js";

const form = find("#token-form", HTMLFormElement);
form.addEventListener("answered", (event) => {
  const secret = find("#new-token", HTMLInputElement);
  secret.value = /** @type {CustomEvent} */ (event).detail.token;
  find("#new-token-notice", HTMLElement).hidden = false;
  form.reset();
  secret.focus();
  secret.select();
  refresh();
});
