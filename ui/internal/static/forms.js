// A form or button with data-api="POST /apps" calls the API. It may have:
//   data-body     JSON that the form's fields are added to
//   data-confirm  a question to ask first, and data-yes, the word for going ahead
//   data-then     where to go, as "/apps/{id}" with fields of the answer, or "stay"; left out, the page reloads
//   data-done     what to say afterwards
// A submit button's own data attributes outrank its form's. Success fires "answered" with the answer as its detail.
// A field named "tags[]" adds to a list, and one with data-list is split at commas. One with data-number is sent as a number.
// One with data-pairs has a "name: value" on each line, and is sent as an object. One named "a.b" is sent inside the object "a",
// unless it has data-whole-name.

import { call, Fault } from "./api.js";
import { make, on } from "./dom.js";
import { confirmed, toast, toastOnNextPage } from "./notices.js";

/** @param {HTMLFormElement} form */
function controlsOf(form) {
  return [...form.elements].filter(
    (each) => each instanceof HTMLInputElement || each instanceof HTMLSelectElement || each instanceof HTMLTextAreaElement,
  );
}

/**
 * @param {HTMLFormElement} form
 * @returns {Record<string, any>}
 */
export function valuesOf(form) {
  /** @type {Record<string, any>} */
  const all = {};
  for (const control of controlsOf(form)) {
    if (!control.name || control.matches(":disabled")) continue;
    const { value, type } = control;
    const path = "wholeName" in control.dataset ? [control.name] : control.name.split(".");
    const name = path.pop() ?? "";
    const values = path.reduce((outer, key) => (outer[key] ??= {}), all);
    const unticked = (type === "checkbox" || type === "radio") && !control.matches(":checked");
    if (name.endsWith("[]")) (values[name.slice(0, -2)] ??= []).push(...(unticked ? [] : [value]));
    else if (type === "checkbox") values[name] = !unticked;
    else if ("number" in control.dataset) values[name] = Number(value);
    else if ("list" in control.dataset) values[name] = value.split(/[,\n]/).map((item) => item.trim()).filter(Boolean);
    else if ("pairs" in control.dataset) values[name] = Object.fromEntries(value.split("\n").filter((line) => line.trim()).map(pairOf));
    else if (!unticked) values[name] = value;
  }
  return all;
}

/** @param {string} line */
function pairOf(line) {
  const [name, ...rest] = line.split(":");
  return [name.trim(), rest.join(":").trim()];
}

/** @param {Element} form */
export function clearFaults(form) {
  for (const line of form.querySelectorAll("[data-fault]")) line.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
}

let faultsShown = 0;

/**
 * Puts each field's error beside the control of that name, and the rest at the head of the form.
 * @param {HTMLFormElement} form
 * @param {unknown} fault
 */
export function showFault(form, fault) {
  if (!(fault instanceof Fault)) throw fault;
  clearFaults(form);
  const fields = Object.entries(fault.fields);
  const unplaced = fields.length ? [] : [fault.message];
  const controls = controlsOf(form).filter((each) => each.checkVisibility() || each.closest("details"));
  for (const [path, message] of fields) {
    const holds = (/** @type {{name: string}} */ { name }) => `${path}.`.startsWith(`${name.replace("[]", "")}.`);
    const control = controls.find(({ name }) => name === path) ?? controls.find(holds);
    if (!control) {
      unplaced.push(message);
      continue;
    }
    const line = make("p", { class: "error", id: `fault-${++faultsShown}`, role: "alert", "data-fault": "" }, message);
    (control.closest(".field, fieldset") ?? control.parentElement)?.append(line);
    control.closest("details")?.setAttribute("open", "");
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-errormessage", line.id);
  }
  if (unplaced.length) {
    const notice = make("p", { class: "notice bad", role: "alert", "data-fault": "" }, unplaced.join("\n"));
    form.prepend(notice);
    notice.scrollIntoView({ block: "nearest" });
  }
  controls.find((control) => control.hasAttribute("aria-invalid"))?.focus();
}

/**
 * @param {HTMLElement} source the form or button
 * @param {DOMStringMap} settings
 */
async function send(source, { api = "", body = "{}", confirm, yes, then, done }) {
  if (source.ariaBusy || (confirm && !(await confirmed(confirm, yes)))) return;
  const form = source instanceof HTMLFormElement ? source : null;
  const [method, path] = api.split(" ");
  source.ariaBusy = "true";
  let answer;
  try {
    answer = await call(method, path, method === "DELETE" ? undefined : { ...JSON.parse(body), ...(form && valuesOf(form)) });
  } catch (fault) {
    source.ariaBusy = null;
    if (form) showFault(form, fault);
    else toast(/** @type {Error} */ (fault).message, { bad: true });
    return;
  }
  if (form) clearFaults(form);
  source.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
  if (then === "stay") {
    source.ariaBusy = null;
    if (done) toast(done);
    return;
  }
  // It stays busy while the next page loads, so that a second click does nothing.
  addEventListener("pagehide", () => (source.ariaBusy = null), { once: true });
  if (done) toastOnNextPage(done);
  if (then) location.assign(then.replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(answer[field])));
  else location.reload();
}

export function sendFormsToAPI() {
  on("submit", "form[data-api]", (form, event) => {
    event.preventDefault();
    send(form, { ...form.dataset, ...event.submitter?.dataset });
  });
  on("click", "button[data-api]", (button) => {
    const submits = button instanceof HTMLButtonElement && button.form && button.type === "submit";
    if (!submits) send(button, button.dataset);
  });
}
