/** @import {Step} from "./editor-types.js" */
import { Row } from "./editor-row.js";

/** The rows in order. It always has one to type in, and tells of changes by an input event, as a field does. */
export class StepList {
  /** @type {Row[]} */
  rows = [];
  /** @type {Row | undefined} */
  #visited;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    element.addEventListener("focusin", ({ target }) => (this.#visited = this.rowOf(target)));
  }

  /** @param {EventTarget | null} target a row's element, or anything in it */
  rowOf(target) {
    const element = target instanceof Element && target.closest(".step");
    return this.rows.find((row) => row.element === element);
  }

  /** The row that was last worked on, or else the last. */
  get current() {
    return this.#visited && this.rows.includes(this.#visited) ? this.#visited : this.last;
  }

  get last() {
    return this.rows[this.rows.length - 1];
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
    const added = steps.map((step) => new Row(step));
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
    this.#place(0, this.rows.length ? [] : [new Row("")]);
  }

  /**
   * @param {Row} row
   * @param {number} index where it will be; outside the list, it stays
   */
  move(row, index) {
    if (!this.rows[index] || this.rows[index] === row) return;
    const focused = row.element.querySelector(":focus");
    this.#take(row);
    this.#place(index, [row]);
    if (focused instanceof HTMLElement) focused.focus();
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
    this.rows.forEach((row, position) => row.setNumber(position + 1));
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
