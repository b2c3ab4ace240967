// The form of the sign-in page, and of the dialog that a page opens when its session has ended.

import { make } from "./dom.js";

// Unlike a cookie, local storage is not shared with the host's other ports.
const proofKey = "approxima-proof";

/** The header without which the cookie changes nothing. */
export function proof() {
  return { "Approxima-Proof": localStorage.getItem(proofKey) ?? "" };
}

/** @param {() => void} signedIn */
export function signInForm(signedIn) {
  // It has no name, so that no submission can put it in an address.
  const token = make("input", { id: "sign-in-token", type: "password", autocomplete: "current-password", required: "" });
  const fault = make("p", { class: "error", role: "alert", hidden: "" });
  const field = make("div", { class: "field" }, make("label", { for: token.id }, "Token"), token, fault);
  const form = make("form", { class: "stack" }, field, make("div", { class: "actions" }, make("button", { class: "primary" }, "Sign in")));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const answer = await fetch("/sign-in", { method: "POST", body: JSON.stringify({ token: token.value }) })
      .then((response) => response.json())
      .catch(() => ({ error: "The server does not answer. Check that it is running, then try again." }));
    if (answer.proof) {
      localStorage.setItem(proofKey, answer.proof);
      return signedIn();
    }
    fault.textContent = answer.error;
    fault.hidden = false;
    token.select();
  };
  return form;
}

/** @type {Promise<boolean> | undefined} */
let asking;

/** Asks for a token on top of the page, which keeps all that is unsaved. It tells whether one was given. */
export function signInAgain() {
  return (asking ??= new Promise((resolve) => {
    const lead = make("p", { class: "soft" }, "Your session has ended. What you changed on this page is still here.");
    const title = make("h2", { id: "sign-in-title" }, "Sign in again");
    const form = signInForm(() => dialog.close("yes"));
    const dialog = make("dialog", { "aria-labelledby": title.id }, form);
    form.prepend(make("div", {}, title, lead));
    form.lastElementChild?.append(make("button", { type: "button", "data-close": "" }, "Not now"));
    dialog.onclose = () => {
      asking = undefined;
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
    document.body.appendChild(dialog).showModal();
  }));
}
