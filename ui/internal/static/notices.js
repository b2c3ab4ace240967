import { find, make } from "./dom.js";

const carried = "approxima-toast";

/**
 * Says something at the foot of the window. Bad news stays until it is clicked or replaced.
 * @param {string} text
 * @param {{bad?: boolean}} [options]
 */
export function toast(text, { bad = false } = {}) {
  const line = make("p", bad ? { class: "bad" } : {}, text);
  find("#toasts", HTMLElement).replaceChildren(line);
  line.onclick = () => line.remove();
  if (!bad) setTimeout(() => line.remove(), 5000);
}

/** @param {string} text is said by the page that loads next */
export function toastOnNextPage(text) {
  sessionStorage.setItem(carried, text);
}

export function showCarriedToast() {
  const text = sessionStorage.getItem(carried);
  sessionStorage.removeItem(carried);
  if (text) toast(text);
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} [yes] the name of the button that goes ahead
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes = "Delete") {
  const dialog = find("#confirmation", HTMLDialogElement);
  find("#confirmation-question", HTMLElement).textContent = question;
  find("#confirmation-yes", HTMLElement).textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}
