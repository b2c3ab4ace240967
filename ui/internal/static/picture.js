// What the live screen and the player of a finished run both do to a .screen.

import { find } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Rect in fractions of the viewport */

/**
 * Gives the picture the shape of a desktop or a phone.
 * @param {HTMLElement} screen
 * @param {number} width
 * @param {number} height
 */
export function shape(screen, width, height) {
  screen.style.setProperty("--shape", String(width / height));
  screen.toggleAttribute("data-tall", height > width);
}

/**
 * @param {HTMLElement} screen
 * @param {Rect | null | undefined} box
 * @param {string} [status] colours the outline of a check
 */
export function outline(screen, box, status = "") {
  const line = find(".screen-outline", HTMLElement, screen);
  line.hidden = !box;
  line.dataset.status = status;
  if (!box) return;
  const [left, top, width, height] = [box.x, box.y, box.width, box.height].map((fraction) => `${fraction * 100}%`);
  Object.assign(line.style, { left, top, width, height });
}

/** @param {string} key of an artifact */
export function artifactAddress(key) {
  return `/api/v1/artifacts/${key.split("/").map(encodeURIComponent).join("/")}`;
}
