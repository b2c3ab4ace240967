/** @import {Field} from "./editor-types.js" */
import { make } from "./dom.js";
import { addButton, focusIn, inputFor, labelOf, removeButton, tell } from "./editor-inputs.js";
import { changed } from "./editor-json.js";

let made = 0;

/** The labelled fields of a step that is no sentence. Those that it does not use wait behind buttons. */
export class Fields {
  #unused = make("div", { class: "adders" });
  element = make("fieldset", { class: "fields" }, this.#unused);
  #step;
  /** @type {Map<string, {read: () => unknown, box: HTMLElement, problem: HTMLElement}>} */
  #shown = new Map();

  /**
   * @param {Field[]} fields
   * @param {Record<string, any>} step
   */
  constructor(fields, step) {
    this.#step = step;
    for (const field of fields) {
      const { key = "", label = labelOf(key), doc = "" } = field;
      const adder = addButton(label, `Add the field ${label}`);
      adder.title = doc;
      adder.onclick = () => {
        const box = this.#show(field, adder, undefined);
        // Whoever adds a switch wants it on.
        if (field.type === "boolean") box.querySelector("input")?.click();
        focusIn(box);
        tell(box);
      };
      this.#unused.append(adder);
      if (field.required || field.code || field.shown || key in step) this.#show(field, adder, step[key]);
    }
  }

  /** The step as it was given, but for what has been edited. */
  get step() {
    return changed(this.#step, [...this.#shown].map(([key, { read }]) => [key, read()]));
  }

  /**
   * @param {Field} field
   * @param {HTMLElement} adder the button that stands for it while it is not used
   * @param {unknown} value
   */
  #show(field, adder, value) {
    const { key = "", label = labelOf(key), doc = "", required, keeps_zero } = field;
    const id = `field-${++made}`;
    const input = inputFor(field, value, label);
    const problem = make("p", { class: "error", id: `${id}-problem` });
    const box = make("div", { class: "field" }, make("label", { for: id }, label), input.element, make("small", { id: `${id}-hint` }, doc), problem);
    const control = box.querySelector(":not(.choice) > input, textarea") ?? box.querySelector("select");
    if (control) control.id = id;
    control?.setAttribute("aria-describedby", `${id}-hint ${problem.id}`);
    if (!required && !field.shown) {
      const remove = box.appendChild(removeButton(`Remove the field ${label}`));
      remove.onclick = () => {
        this.#shown.delete(key);
        this.#step = changed(this.#step, [[key, undefined]]);
        box.remove();
        adder.hidden = false;
        adder.focus();
        tell(adder);
      };
    }
    const zero = field.type === "boolean" ? false : "";
    function read() {
      const now = input.read();
      return now === undefined && (required || keeps_zero) ? zero : now;
    }
    this.#shown.set(key, { read, box, problem });
    adder.hidden = true;
    this.#unused.before(box);
    return box;
  }

  /**
   * @param {Record<string, string>} faults by key
   * @returns {string[]} those of no field that is shown
   */
  showFaults(faults) {
    for (const [key, { problem }] of this.#shown) problem.textContent = faults[key] ?? "";
    return Object.entries(faults).filter(([key]) => !this.#shown.has(key)).map(([, message]) => message);
  }

  /** Goes to the first field with a fault, or else the first. */
  focus() {
    const fields = [...this.#shown.values()];
    focusIn((fields.find(({ problem }) => problem.textContent) ?? fields[0])?.box);
  }
}
