import { Captions } from "./captions.js";
import { find, icon } from "./dom.js";
import { outline, shape } from "./picture.js";
import { reveal } from "./watch-scroll.js";

/**
 * @typedef {object} Frame
 * @property {number} step from 0, or -1 if it belongs to none
 * @property {number} evidence within the step
 * @property {string} address
 * @property {string} caption
 * @property {"Before" | "After" | ""} moment
 * @property {string} status
 * @property {import("./picture.js").Rect | null} box
 */

const frameMilliseconds = 900;

/**
 * An image does not tell why it failed, and an outage must not look like a loss.
 * @param {string} address
 * @returns {Promise<string>}
 */
async function whyMissing(address) {
  const response = await fetch(address).catch(() => null);
  if (response?.status === 404) return "This picture has been removed, or has not arrived from its worker.";
  const fault = response?.status === 503 ? await response.json().catch(() => null) : null;
  return fault?.error ?? "This picture could not be loaded. Try again later.";
}

/** Scrubs through the pictures of a finished run, in step with its list of steps. It keeps to its own root. */
export class Player {
  #root;
  /** @type {Frame[]} */
  #film;
  #steps;
  #screen;
  #slider;
  #captions;
  #at = 0;
  /** Counts what was asked for, so that a picture that loads late is not shown. */
  #requests = 0;
  #timer = 0;

  /** @param {HTMLElement} root a .player that has pictures */
  constructor(root) {
    this.#root = root;
    this.#film = JSON.parse(find("script", HTMLScriptElement, root).text);
    this.#steps = [...root.querySelectorAll("details")].filter((step) => !step.closest(".run-inside"));
    this.#screen = find(".screen", HTMLElement, root);
    this.#slider = find("[type=range]", HTMLInputElement, root);
    this.#captions = new Captions(this.#screen);

    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber - 1);
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move || event.target === this.#slider || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.seek(this.#at + move);
    });

    const deciding = this.#steps.find((step) => step.open);
    if (deciding) this.openStep(deciding);
    else this.seek(this.#film.length - 1);
  }

  /**
   * Pauses at a picture.
   * @param {number} index
   */
  seek(index) {
    this.#pause();
    this.#show(Math.max(0, Math.min(index, this.#film.length - 1)));
  }

  /**
   * Pauses at the picture that tells most of a step.
   * @param {HTMLDetailsElement} step
   */
  openStep(step) {
    if (step.dataset.frame) return this.seek(Number(step.dataset.frame));
    const index = this.#steps.indexOf(step);
    const nearest = Math.max(0, this.#film.findLastIndex((frame) => frame.step < index));
    this.seek(nearest);
    this.#unfold(step);
    this.#draw({ ...this.#film[nearest], box: null, status: "" }, `Step ${index + 1} has no picture. This is the nearest one.`);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const control = event.target instanceof Element && event.target.closest("button, summary");
    if (!(control instanceof HTMLElement)) return;
    const step = this.#steps.find((each) => each.contains(control));
    const { play, move, show, moment } = control.dataset;
    if (play !== undefined) this.#timer ? this.#pause() : this.#play();
    else if (move) this.seek(this.#at + Number(move));
    else if (show) this.seek(Number(show));
    else if (step && moment) {
      const [stepIndex, evidence] = [this.#steps.indexOf(step), Number(control.closest(".evidence")?.getAttribute("data-evidence"))];
      this.seek(this.#film.findIndex((frame) => frame.step === stepIndex && frame.evidence === evidence && (frame.moment || "After") === moment));
    } else if (step && !step.open) {
      event.preventDefault();
      this.openStep(step);
    }
  }

  #play() {
    const last = this.#film.length - 1;
    this.#show(this.#at === last ? 0 : this.#at + 1);
    this.#timer = setInterval(() => (this.#at === last ? this.#pause() : this.#show(this.#at + 1)), frameMilliseconds);
    find("[data-play]", HTMLElement, this.#root).replaceChildren(icon("pause"), "Pause");
  }

  #pause() {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = 0;
    find("[data-play]", HTMLElement, this.#root).replaceChildren(icon("play"), "Play");
  }

  /** @param {number} index */
  #show(index) {
    const frame = this.#film[index];
    const caption = frame.moment ? `${frame.moment}: ${frame.caption}` : frame.caption;
    const place = `${index + 1} of ${this.#film.length}`;
    this.#at = index;
    this.#slider.valueAsNumber = index + 1;
    this.#slider.ariaValueText = `${place}. ${caption}`;
    find(".player-place", HTMLElement, this.#root).textContent = place;

    const strip = find(".player-strip", HTMLElement, this.#root);
    const step = this.#steps[frame.step];
    this.#markCurrent(strip.children[index], step?.querySelector(`[data-evidence="${frame.evidence}"] [data-moment="${frame.moment || "After"}"]`));
    reveal(strip.children[index], strip);
    if (step) this.#unfold(step);
    const shown = step?.querySelector(`[data-evidence="${frame.evidence}"]`);
    for (const inner of step?.querySelectorAll("details") ?? []) inner.open ||= inner.contains(shown ?? null);
    this.#draw(frame, caption);
  }

  /**
   * The picture, its outline and its caption change together, once it has loaded.
   * @param {Frame} frame
   * @param {string} caption
   */
  async #draw(frame, caption) {
    const request = ++this.#requests;
    const image = Object.assign(new Image(), { src: frame.address, alt: "The page under test" });
    const loaded = await image.decode().then(() => true, () => false);
    const note = loaded ? "" : await whyMissing(frame.address);
    if (request !== this.#requests) return;
    this.#captions.clear();
    this.#captions.say(caption, frame.status);
    this.#showNote(note);
    if (!loaded) return;
    find("img", HTMLImageElement, this.#screen).replaceWith(image);
    shape(this.#screen, image.naturalWidth, image.naturalHeight);
    outline(this.#screen, frame.box, frame.status);
  }

  /** @param {string} text stands in for the picture, unless it is empty */
  #showNote(text) {
    find(".screen-note", HTMLElement, this.#screen).textContent = text;
    find(".screen-picture", HTMLElement, this.#screen).hidden = text !== "";
  }

  /** @param {...(Element | null | undefined)} current */
  #markCurrent(...current) {
    for (const former of this.#root.querySelectorAll("[aria-current]")) former.ariaCurrent = null;
    for (const each of current) each?.setAttribute("aria-current", "true");
  }

  /** @param {HTMLDetailsElement} step */
  #unfold(step) {
    if (!step.open) {
      // Opening a step closes the others, and the focus would be lost with them.
      const heldFocus = this.#steps.some((each) => each.contains(document.activeElement));
      step.open = true;
      if (heldFocus) find("summary", HTMLElement, step).focus({ preventScroll: true });
    }
    reveal(step, find(".run-steps", HTMLElement, this.#root));
  }
}
