// A region is an element with an id and data-region. While one has data-live,
// all of them are drawn again from the server.

import { signInAgain } from "./sign-in-form.js";

const pause = 1500;

/** Whoever declines to sign in again is not asked at every refresh. */
let mayAsk = true;

/** @type {WeakMap<Element, string>} what the server last sent for a region */
const drawn = new WeakMap();

/** Replaces the regions that have changed, keeping ticks and focus in them. */
export async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 401 && mayAsk) mayAsk = await signInAgain();
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = fresh.title;
  for (const old of document.querySelectorAll("[data-region]")) {
    const next = fresh.getElementById(old.id);
    if (!next || next.outerHTML === (drawn.get(old) ?? old.outerHTML)) continue;
    drawn.set(next, next.outerHTML);
    replace(old, next);
  }
  document.dispatchEvent(new Event("refreshed"));
}

/** @param {Element} control */
function identity(control) {
  return ["id", "name", "value", "href", "data-api"].map((name) => control.getAttribute(name)).join(" ");
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function replace(old, next) {
  const ticked = new Set([...old.querySelectorAll("input:checked")].map(identity));
  const focused = document.activeElement && old.contains(document.activeElement) && identity(document.activeElement);
  old.replaceWith(next);
  for (const control of next.querySelectorAll("a, button, input")) {
    if (control instanceof HTMLInputElement && ticked.has(identity(control))) control.checked = true;
    if (control instanceof HTMLElement && identity(control) === focused) control.focus({ preventScroll: true });
  }
}

export async function keepRegionsFresh() {
  if (!document.hidden && document.querySelector("[data-live]")) {
    // A server that is restarting is asked again.
    await refresh().catch(() => {});
  }
  setTimeout(keepRegionsFresh, pause);
}
