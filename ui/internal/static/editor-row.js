/** @import {Field, Kind, Reading, Step} from "./editor-types.js" */
import { icon, make } from "./dom.js";
import { Fields } from "./editor-fields.js";
import { labelOf } from "./editor-inputs.js";
import { changed, textOf } from "./editor-json.js";
import { StepList } from "./editor-list.js";
import { Notes } from "./editor-notes.js";
import { kindOf, skillNamed } from "./editor-vocabulary.js";

/** The buttons of a row, by their data-action. In a name, # stands for the row's number. */
const tools = [
  { action: "up", symbol: "up", title: "Move up (Alt+↑)", name: "Move step # up" },
  { action: "down", symbol: "down", title: "Move down (Alt+↓)", name: "Move step # down" },
  { action: "remove", symbol: "trash", title: "Delete", name: "Delete step #" },
  { action: "more", symbol: "more", title: "Add, copy, wrap or move (Alt+Enter)", name: "Options of step #" },
  { action: "run", symbol: "play", title: "Run to here", name: "Run to here, step #" },
];

/** @type {WeakMap<Element, Row>} */
const rows = new WeakMap();

/** @param {EventTarget | null} target a row's element, or anything in it */
export function rowOf(target) {
  const element = target instanceof Element && target.closest(".step");
  return element ? rows.get(element) : undefined;
}

/**
 * Numbers rows as a run numbers its steps, where a skill takes a number for each of its own.
 * @param {Row[]} inOrder
 * @param {string} prefix
 */
export function numberRows(inOrder, prefix) {
  let next = 1;
  for (const row of inOrder) {
    row.setNumber(`${prefix}${next}`);
    next += row.stepCount;
  }
}

/** @param {string} name */
function skillChip(name) {
  const skill = skillNamed(name);
  return make("a", { class: "chip", ...(skill ? { href: `/skills/${skill.id}` } : { tabindex: "0" }) }, icon("skill"), name);
}

/** One step in the editor, with the lists of steps that it holds. Its StepList places and numbers it. */
export class Row {
  notes = new Notes();
  /** Such as "2", or "2.1" for one inside that. */
  number = "";
  /** How many steps of a run it was when it was last read. */
  stepCount = 1;
  /** @type {StepList[]} */
  lists = [];
  /** @type {Kind | undefined} of a step that is neither a sentence nor a skill */
  kind;
  /** @type {HTMLElement} what takes the focus: the sentence's field, the skill's chip or the title */
  control;
  /** @type {Record<string, any>} */
  #given = {};
  /** @type {Fields | undefined} made when first opened */
  #fields;
  /** @type {Record<string, string>} */
  #faults = {};
  #title = make("span");
  #opener = make("button", { type: "button", class: "opener", "aria-expanded": "false" }, icon("right"), this.#title);
  #number = make("span", { class: "number" });
  #body = make("div", { class: "sentence" });
  #buttons = tools.map(({ action, symbol, title }) =>
    make("button", { type: "button", class: "quiet small square", "data-action": action, title }, icon(symbol)));

  /**
   * @param {Step} step
   * @param {StepList} list
   */
  constructor(step, list) {
    this.list = list;
    if (typeof step === "string") {
      this.control = make("textarea", { rows: "1", autocomplete: "off", "data-completes": "", placeholder: list.placeholder }, step);
      this.#body.append(this.control);
    } else {
      this.#given = step;
      this.kind = kindOf(step);
      this.control = this.kind ? this.#opener : skillChip(step.skill);
      this.notes.skillAddress = this.control.getAttribute("href") ?? "";
      this.#body.classList.add("titled");
      this.#body.append(this.control, this.#opener);
      this.#opener.onclick = () => this.#setOpen(this.#opener.ariaExpanded !== "true");
    }
    this.control.setAttribute("aria-describedby", this.notes.element.id);
    const grip = make("span", { class: "grip", title: "Drag to reorder" }, icon("grip"), this.#number);
    const arranging = make("div", { class: "tools" }, ...this.#buttons.slice(0, -1));
    // On a phone these show only while the row has the focus, which Safari does not give to a button.
    arranging.onmousedown = (event) => {
      if (this.head.matches(":focus-within")) event.preventDefault();
    };
    /** The row without its fields and lists. */
    this.head = make("div", { class: "step-head" }, grip, this.#body, arranging, this.notes.mark, this.notes.badge, ...this.#buttons.slice(-1), this.notes.element, this.notes.offer);
    this.head.addEventListener("input", () => this.#edited());
    this.element = make("li", { class: "step" }, this.head);
    rows.set(this.element, this);
    for (const key of this.kind?.lists ?? []) this.#addList(key);
    this.#edited();
    this.#showTitle();
  }

  /** @param {string} key */
  #addList(key) {
    const list = new StepList(make("ol"), { key, owner: this, placeholder: key === "else" ? "Nothing, or a step" : undefined });
    this.lists.push(list);
    list.load([this.#given[key] ?? []].flat());
    const heading = key === "steps" ? "" : make("p", { class: "branch-name", "aria-hidden": "true" }, labelOf(key));
    this.element.append(make("div", { class: "branch" }, heading, list.element));
  }

  /** @returns {Step} */
  get step() {
    if (this.control instanceof HTMLTextAreaElement) return this.control.value.trim();
    return changed(this.#fields?.step ?? this.#given, this.lists.map(({ key, steps }) => [key, steps.length || key in this.#given ? steps : undefined]));
  }

  get blank() {
    return this.control instanceof HTMLTextAreaElement && !this.control.value.trim();
  }

  /** @returns {Row[]} the rows that hold it, from the innermost */
  get owners() {
    const { owner } = this.list;
    return owner ? [owner, ...owner.owners] : [];
  }

  /** @returns {Row} the row of the top level that is it or holds it */
  get outermost() {
    return this.owners.at(-1) ?? this;
  }

  /** @param {string} number */
  setNumber(number) {
    if (this.number === number) return;
    this.number = number;
    // Deep down, the whole number would leave no room to write.
    this.#number.textContent = number.replace(/^(?:\w+\.){3,}(?=\d+\.\d+$)/, "…");
    if (this.control instanceof HTMLTextAreaElement) this.control.ariaLabel = `Step ${number}`;
    this.#buttons.forEach((button, index) => (button.ariaLabel = tools[index].name.replace("#", number)));
    const { owner } = this.list;
    const run = this.#buttons[tools.length - 1];
    run.title = owner ? `Run to the end of step ${number.split(".")[0]}` : "Run to here";
    if (owner) run.ariaLabel = `${run.title}, from step ${number}`;
    this.#showTitle();
    this.numberInside();
  }

  /** The numbers go on from one list to the next, so that each names one row. */
  numberInside() {
    numberRows(this.lists.flatMap((list) => list.rows), `${this.number}.`);
    for (const list of this.lists) list.element.ariaLabel = list.name;
  }

  focus() {
    this.control.focus();
    if (this.control instanceof HTMLTextAreaElement) this.control.selectionStart = this.control.value.length;
  }

  /** Goes to where it is written: its fields, if it has any. */
  edit() {
    this.element.closest("details")?.setAttribute("open", "");
    if (this.control instanceof HTMLTextAreaElement) return this.focus();
    this.#setOpen(true);
    this.#fields?.focus();
  }

  /** @param {Reading} [reading] */
  showReading(reading) {
    this.notes.showReading(reading);
    this.#faults = reading?.faults ?? {};
    const stepCount = reading?.count || 1;
    if (stepCount !== this.stepCount) {
      this.stepCount = stepCount;
      this.list.renumber();
    }
    this.#showFaults();
    this.#showTitle();
  }

  /**
   * @param {string} message says why a save refused this step; clearFaults takes it away
   * @param {string} key of its field, or empty
   */
  showFault(message, key) {
    if (key && !(this.control instanceof HTMLTextAreaElement)) {
      this.#faults = { ...this.#faults, [key]: message };
      return this.#setOpen(true);
    }
    this.notes.element.append(make("p", { class: "error", role: "alert", "data-fault": "" }, message));
    this.control.ariaInvalid = "true";
  }

  /** A fault stands beside its field if that is in view, and under the title if not. */
  #showFaults() {
    if (!Object.keys(this.#faults).length) {
      this.#fields?.showFaults({});
      return this.notes.showProblem(this.notes.reading?.problem ?? "");
    }
    const unplaced = this.#fields && !this.#fields.element.hidden ? this.#fields.showFaults(this.#faults) : Object.values(this.#faults);
    this.notes.showProblem(unplaced.join("\n"));
  }

  #showTitle() {
    const { kind, number } = this;
    if (this.control instanceof HTMLTextAreaElement) return;
    const title = kind ? this.#formTitle(kind) : this.#argumentsTitle();
    this.#title.textContent = title;
    this.#opener.ariaLabel = `Step ${number}: ${title}`;
    if (this.#fields) this.#fields.element.ariaLabel = `Fields of step ${number}`;
  }

  /** @param {Kind} kind */
  #formTitle({ key }) {
    const own = (this.#fields?.step ?? this.#given)[key];
    return (own !== "" && this.notes.reading?.title) || `${labelOf(key)} ${typeof own === "string" && own ? own : "…"}`;
  }

  #argumentsTitle() {
    const given = Object.entries((this.#fields?.step ?? this.#given).with ?? {});
    const title = given.length ? `with ${given.map(([name, value]) => `${name}: ${textOf(value)}`).join(", ")}` : "Arguments";
    return this.stepCount > 1 ? `${this.stepCount} steps · ${title}` : title;
  }

  /** @param {boolean} open */
  #setOpen(open) {
    if (!this.#fields) {
      /** @type {Field} */
      const given = {
        key: "with", label: "Arguments", type: "map", of: { type: "text" }, shown: true, offered: skillNamed(this.#given.skill ?? "")?.needs,
        doc: "The values that variables have inside the skill, for this use of it.",
      };
      this.#fields = new Fields(this.kind?.fields ?? [given], this.#given);
      this.#fields.element.addEventListener("input", () => this.#edited());
      this.head.after(this.#fields.element);
    }
    this.#fields.element.hidden = !open;
    this.#opener.ariaExpanded = String(open);
    this.#showFaults();
    this.#showTitle();
  }

  #edited() {
    // The style sheet sizes the field by an unseen copy of its text.
    if (this.control instanceof HTMLTextAreaElement) this.#body.dataset.text = this.control.value;
    this.notes.showOutcome();
    if (this.blank) this.notes.showReading();
  }
}
