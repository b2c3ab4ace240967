import { clearFaults, showFault } from "./forms.js";

/**
 * Handles a form whose request is more than its fields, as forms.js does the others.
 * @param {HTMLFormElement} form
 * @param {(event: SubmitEvent) => Promise<string | void>} work gives the address to go to, if any
 */
export function onSubmit(form, work) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    clearFaults(form);
    try {
      const address = await work(event);
      if (address) {
        // It stays busy while the next page loads, so that a second click does nothing.
        addEventListener("pagehide", () => (form.ariaBusy = null), { once: true });
        location.assign(address);
        return;
      }
    } catch (fault) {
      showFault(form, fault);
    }
    form.ariaBusy = null;
  });
}
