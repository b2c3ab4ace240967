import { find, make } from "./dom.js";
import { statusIcon } from "./status.js";

// A replayed step is over in a tenth of a second, so earlier lines stay to be read.
const linesKept = 3;
const preference = "approxima-captions";

/** The closed captions of a .screen. */
export class Captions {
  #lines;

  /** @param {HTMLElement} screen */
  constructor(screen) {
    this.#lines = find(".screen-captions", HTMLElement, screen);
    const toggle = find(".screen-toggle", HTMLElement, screen);
    toggle.ariaPressed = localStorage.getItem(preference) ?? "true";
    toggle.onclick = () => {
      toggle.ariaPressed = String(toggle.ariaPressed !== "true");
      localStorage.setItem(preference, toggle.ariaPressed);
    };
  }

  /**
   * Adds a line. An outcome takes the place of the line that announced it in the same words.
   * @param {string} text
   * @param {string} [status] how it turned out, if it is over
   */
  say(text, status) {
    if (!text) return;
    const last = this.#lines.lastElementChild;
    if (last?.textContent === text && !last.querySelector(".status-icon")) last.remove();
    this.#lines.append(make("p", {}, ...(status ? [statusIcon(status)] : []), make("span", {}, text)));
    while (this.#lines.children.length > linesKept) this.#lines.children[0].remove();
  }

  clear() {
    this.#lines.replaceChildren();
  }
}
