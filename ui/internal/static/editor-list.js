/** @import {Step} from "./editor-types.js" */
import { labelOf } from "./editor-inputs.js";
import { numberRows, Row } from "./editor-row.js";

/** Rows in order. It always has one to type in, and tells of changes by an input event, as a field does. */
export class StepList {
  /** @type {Row[]} */
  rows = [];

  /**
   * @param {HTMLElement} element
   * @param {{key: string, owner?: Row, placeholder?: string}} place key is its own in the document, or in the step of its owner
   */
  constructor(element, { key, owner, placeholder = 'Such as: Click "Sign in"' }) {
    this.element = element;
    this.key = key;
    this.owner = owner;
    this.placeholder = placeholder;
  }

  get name() {
    if (!this.owner) return this.key === "after" ? "Afterwards" : "Steps";
    return this.key === "steps" ? `Inside step ${this.owner.number}` : `${labelOf(this.key)} of step ${this.owner.number}`;
  }

  get last() {
    return this.rows[this.rows.length - 1];
  }

  /** The rows that are not blank. */
  get written() {
    return this.rows.filter((row) => !row.blank);
  }

  /** @returns {Step[]} */
  get steps() {
    return this.written.map((row) => row.step);
  }

  /** @returns {Row[]} its rows and those inside them, from top to bottom */
  get all() {
    return this.rows.flatMap((row) => [row, ...row.lists.flatMap((list) => list.all)]);
  }

  /** @param {Row} row */
  holds(row) {
    return this.element.contains(row.element);
  }

  /** @param {Step[]} steps */
  load(steps) {
    this.rows = [];
    this.element.replaceChildren();
    this.insert(0, steps.length ? steps : [""]);
  }

  /**
   * @param {number} index
   * @param {Step[]} steps
   */
  insert(index, steps) {
    const added = steps.map((step) => new Row(step, this));
    this.#place(index, added);
    return added;
  }

  /**
   * Puts steps after a row, or in its place if it is blank.
   * @param {Row} row
   * @param {Step[]} steps at least one
   * @returns {Row} the last of them
   */
  addAfter(row, steps) {
    const added = this.insert(this.rows.indexOf(row) + 1, steps);
    if (row.blank) this.remove(row);
    return added[added.length - 1];
  }

  /**
   * @param {Row} row
   * @param {Step[]} steps at least one
   */
  replace(row, steps) {
    const added = this.insert(this.rows.indexOf(row), steps);
    this.remove(row);
    return added;
  }

  /** @param {Row} row */
  remove(row) {
    this.#take(row);
    this.#place(0, this.rows.length ? [] : [new Row("", this)]);
  }

  /**
   * Takes a row from wherever it is. If this list has only a blank row, it takes that one's place.
   * @param {Row} row
   * @param {Row} [next] the row that it will stand before; left out, it comes last
   */
  adopt(row, next) {
    if (row === next || row.element.contains(this.element)) return;
    const focused = row.element.querySelector(":focus");
    const [only, second] = this.rows;
    if (row.list === this) this.#take(row);
    else if (row.list.rows.includes(row)) row.list.remove(row);
    row.list = this;
    this.#place(next ? this.rows.indexOf(next) : this.rows.length, [row]);
    if (!second && only !== row && only.blank) this.remove(only);
    if (focused instanceof HTMLElement) focused.focus();
  }

  renumber() {
    if (this.owner) this.owner.numberInside();
    else numberRows(this.rows, this.key === "after" ? "A" : "");
  }

  /** @param {Row} row */
  #take(row) {
    this.rows = this.rows.filter((each) => each !== row);
    row.element.remove();
  }

  /**
   * @param {number} index
   * @param {Row[]} rows
   */
  #place(index, rows) {
    const next = this.rows[index]?.element ?? null;
    for (const row of rows) this.element.insertBefore(row.element, next);
    this.rows.splice(index, 0, ...rows);
    this.renumber();
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
