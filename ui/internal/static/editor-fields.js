/** @import {Field, Input} from "./editor-types.js" */
import { make } from "./dom.js";
import { addButton, focusIn, inputFor, labelOf, tell } from "./editor-inputs.js";
import { changed } from "./editor-json.js";

let made = 0;

/** The labelled fields of a step that is no sentence. Those that it does not use wait behind buttons. */
export class Fields {
  #unused = make("div", { class: "adders" });
  element = make("fieldset", { class: "fields" }, this.#unused);
  #step;
  /** @type {Map<string, {input: Input, box: HTMLElement, problem: HTMLElement, required?: boolean}>} */
  #shown = new Map();

  /**
   * @param {Field[]} fields
   * @param {Record<string, any>} step
   */
  constructor(fields, step) {
    this.#step = step;
    for (const field of fields) {
      const { key = "", doc = "" } = field;
      if (field.required || field.code || key in step) {
        this.#show(field);
        continue;
      }
      const button = addButton(labelOf(key), `Add the field ${labelOf(key)}`);
      button.title = doc;
      button.onclick = () => {
        const box = this.#show(field);
        button.remove();
        // Whoever adds a switch wants it on.
        if (field.type === "boolean") box.querySelector("input")?.click();
        focusIn(box);
        tell(box);
      };
      this.#unused.append(button);
    }
  }

  /** The step as it was given, but for what has been edited. */
  get step() {
    return changed(this.#step, [...this.#shown].map(([key, { input, required }]) => {
      const value = input.read();
      return [key, value === undefined && required ? "" : value];
    }));
  }

  /** @param {Field} field */
  #show(field) {
    const { key = "", doc = "", required } = field;
    const id = `field-${++made}`;
    const input = inputFor(field, this.#step[key], labelOf(key));
    const problem = make("p", { class: "error", id: `${id}-problem` });
    const label = make("label", { for: id }, labelOf(key));
    const box = make("div", { class: "field" }, label, input.element, make("small", { id: `${id}-hint` }, doc), problem);
    const control = box.querySelector("input, textarea") ?? box.querySelector("select");
    if (control) control.id = id;
    control?.setAttribute("aria-describedby", `${id}-hint ${problem.id}`);
    this.#shown.set(key, { input, box, problem, required });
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
