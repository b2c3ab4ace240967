/** @import {Step} from "./editor-types.js" */
import { icon, make } from "./dom.js";
import { Notes } from "./editor-notes.js";
import { vocabulary } from "./editor-vocabulary.js";

/** The buttons of a row, by their data-action. In a name, # stands for the row's number. */
const tools = [
  { action: "up", symbol: "up", title: "Move up (Alt+↑)", name: "Move step # up" },
  { action: "down", symbol: "down", title: "Move down (Alt+↓)", name: "Move step # down" },
  { action: "remove", symbol: "trash", title: "Delete", name: "Delete step #" },
  { action: "run", symbol: "play", title: "Run to here", name: "Run to here, step #" },
];

/** @param {string} name */
function skillChip(name) {
  const skill = vocabulary.skills.find((each) => each.name.toLowerCase() === name.toLowerCase());
  return make("a", { class: "chip", ...(skill ? { href: `/skills/${skill.id}` } : { tabindex: "0" }) }, icon("skill"), name);
}

/** One step in the editor. It knows nothing of its neighbours: StepList places and numbers it. */
export class Row {
  notes = new Notes();
  #skill = "";
  #number = make("span", { class: "number" });
  #body = make("div", { class: "sentence" });
  #buttons = tools.map(({ action, symbol, title }) =>
    make("button", { type: "button", class: "quiet small square", "data-action": action, title }, icon(symbol)));

  /** @param {Step} step */
  constructor(step) {
    if (typeof step === "string") {
      /** What takes the focus: the sentence's field, or the skill's chip. */
      this.control = make("textarea", { rows: "1", autocomplete: "off", "data-completes": "", placeholder: 'Such as: Click "Sign in"' }, step);
      this.control.addEventListener("input", () => this.#edited());
      this.#edited();
    } else {
      this.#skill = step.skill;
      this.control = skillChip(step.skill);
      this.notes.skillAddress = this.control.getAttribute("href") ?? "";
    }
    this.control.setAttribute("aria-describedby", this.notes.element.id);
    this.#body.append(this.control);
    const grip = make("span", { class: "grip", title: "Drag to reorder" }, icon("grip"), this.#number);
    const [up, down, remove, run] = this.#buttons;
    const arranging = make("div", { class: "tools" }, up, down, remove);
    // On a phone these show only while the row has the focus, which Safari does not give to a button.
    arranging.onmousedown = (event) => {
      if (this.element.matches(":focus-within")) event.preventDefault();
    };
    this.element = make("li", { class: "step" }, grip, this.#body, arranging, this.notes.mark, this.notes.badge, run, this.notes.element, this.notes.offer);
  }

  /** @returns {Step} */
  get step() {
    return this.control instanceof HTMLTextAreaElement ? this.control.value.trim() : { skill: this.#skill };
  }

  get blank() {
    return this.step === "";
  }

  /** @param {number} number from 1 */
  setNumber(number) {
    const label = String(number);
    if (this.#number.textContent === label) return;
    this.#number.textContent = label;
    if (!this.#skill) this.control.ariaLabel = `Step ${label}`;
    this.#buttons.forEach((button, index) => (button.ariaLabel = tools[index].name.replace("#", label)));
  }

  focus() {
    this.control.focus();
    if (this.control instanceof HTMLTextAreaElement) this.control.selectionStart = this.control.value.length;
  }

  /** @param {string} message says why a save refused this step; clearFaults takes it away */
  showFault(message) {
    this.notes.element.append(make("p", { class: "error", role: "alert", "data-fault": "" }, message));
    this.control.ariaInvalid = "true";
  }

  #edited() {
    // The style sheet sizes the field by an unseen copy of its text.
    if (this.control instanceof HTMLTextAreaElement) this.#body.dataset.text = this.control.value;
    this.notes.showOutcome();
    if (this.blank) this.notes.showReading();
  }
}
