/** @import {Draft} from "./editor-draft.js" */
/** @import {Row} from "./editor-row.js" */
/** @import {Screen} from "./screen.js" */
import { call } from "./api.js";
import { find, icon, make } from "./dom.js";
import { Notes } from "./editor-notes.js";
import { showOutcomes } from "./editor-outcomes.js";
import { flattened } from "./editor-snapshot.js";

/** The empty quotes of an offered sentence, which await the words to type. */
const gap = /(?<=^Enter ")(?=" )/;

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {number} caret
 */
function placeCaret(field, caret) {
  field.focus();
  field.setSelectionRange(caret, caret);
}

/** Sentences that are tried against a session's page, or offered for one of its elements, and added to the steps. */
export class Trials {
  #form = find("#trial", HTMLFormElement);
  #controls = find("#trial fieldset", HTMLFieldSetElement);
  #field = find("#sentence", HTMLInputElement);
  #results = find("#trials", HTMLElement);
  #news = find("#trial-news", HTMLElement);
  #path = "";
  #busy = false;
  /** @type {Promise<unknown>} */
  #picking = Promise.resolve();
  #draft;
  #list;
  #screen;
  #after;
  #signal;

  /**
   * @param {Draft} draft
   * @param {Screen} screen
   * @param {Row | undefined} after the row that added steps follow; without one, they come first
   * @param {AbortSignal} signal ends it
   */
  constructor(draft, screen, after, signal) {
    this.#draft = draft;
    this.#list = draft.list;
    this.#screen = screen;
    this.#after = after;
    this.#signal = signal;
    this.#controls.disabled = true;
    this.#results.replaceChildren();
    this.#news.textContent = "";
    this.#markPlace(true);
    signal.addEventListener("abort", () => this.#markPlace(false));
    this.#form.onsubmit = async (event) => {
      event.preventDefault();
      await this.#picking;
      const sentence = this.#field.value.trim();
      if (!sentence || this.#busy || signal.aborted) return;
      const { element, notes } = this.#offer(sentence);
      this.#results.replaceChildren(element);
      this.#try(sentence, notes);
      this.#field.select();
    };
  }

  /** @param {string} path of the session, which now takes sentences */
  begin(path) {
    this.#path = path;
    this.#controls.disabled = false;
    const tryRow = find("#try-row", HTMLElement);
    tryRow.hidden = false;
    this.#signal.addEventListener("abort", () => (tryRow.hidden = true));
    this.#draft.form.addEventListener("tried", ({ target }) => this.#tryRow(target), { signal: this.#signal });
    this.#screen.onPick = (x, y) => {
      if (!this.#busy) this.#picking = this.#pick(x, y);
    };
  }

  /** @param {Row | undefined} row where the run stopped short, and so where added steps belong */
  stopAt(row) {
    if (!row) return;
    this.#markPlace(false);
    this.#after = row;
    this.#markPlace(true);
  }

  /**
   * Asks the session one thing at a time.
   * @param {string} action
   * @param {unknown} body
   * @returns {Promise<any>} nothing if it was refused, or the session has ended
   */
  async #ask(action, body) {
    this.#busy = true;
    this.#news.textContent = "";
    const answer = await call("POST", `${this.#path}/${action}`, body).catch((fault) => {
      if (!this.#signal.aborted) this.#news.textContent = Object.values(fault.fields)[0] ?? fault.message;
    });
    this.#busy = false;
    return this.#signal.aborted ? undefined : answer;
  }

  /**
   * @param {string} sentence
   * @param {Notes} notes
   */
  async #try(sentence, notes) {
    if (this.#busy) return;
    this.#screen.outline(null);
    notes.showOutcome({ status: "running" });
    const result = await this.#ask("steps", { step: sentence });
    notes.showOutcome(result);
    if (result?.status === "passed") notes.showReading({ by: result.by, detail: result.evidence?.at(-1)?.caption, first: 0, count: 1 });
  }

  /** @param {EventTarget | null} element of a row, which is done by itself on the page as it is */
  async #tryRow(element) {
    const draft = this.#draft;
    const snapshot = draft.snapshot();
    if (!draft.isWhole()) return;
    const sentences = await draft.read(snapshot).catch((fault) => void (this.#news.textContent = fault.message));
    const sentence = flattened(sentences ?? []).find(({ row }) => row?.element === element);
    if (!sentence?.row || this.#busy) return;
    showOutcomes(sentence, [{ status: "running" }]);
    const result = await this.#ask("steps", { step: sentence.row.step });
    showOutcomes(sentence, result ? [result] : []);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  async #pick(x, y) {
    const picked = await this.#ask("pick", { x, y });
    if (!picked) return;
    /** @type {string[]} */
    const steps = picked.steps ?? [];
    this.#screen.outline(steps.length ? picked.box : null);
    this.#results.replaceChildren(...steps.map((sentence) => this.#offer(sentence, sentence.search(gap)).element));
    this.#results.firstElementChild?.scrollIntoView({ block: "nearest" });
    if (!steps.length) this.#news.textContent = "Nothing there has a name. Click a button, a field, a link or some text.";
  }

  /**
   * @param {string} sentence
   * @param {number} [caret] where it awaits words, if it does
   */
  #offer(sentence, caret = -1) {
    const notes = new Notes();
    const attempt = make("button", { type: "button", class: "small" }, icon("play"), "Try");
    const add = make("button", { type: "button", class: "small" }, icon("plus"), "Add");
    attempt.onclick = () => {
      if (caret < 0) return this.#try(sentence, notes);
      this.#field.value = sentence;
      placeCaret(this.#field, caret);
    };
    add.onclick = () => {
      if (add.ariaDisabled) return;
      add.ariaDisabled = "true";
      add.replaceChildren(`Added as step ${this.#add(sentence)}`);
      if (caret >= 0 && this.#after?.control instanceof HTMLTextAreaElement) placeCaret(this.#after.control, caret);
    };
    const element = make("li", {}, notes.mark, make("span", { class: "words" }, sentence), make("span", { class: "actions" }, attempt, add), notes.element);
    return { element, notes };
  }

  /**
   * @param {string} sentence
   * @returns {string} its number among the steps
   */
  #add(sentence) {
    const list = this.#list;
    const after = this.#after;
    this.#markPlace(false);
    if (after) this.#after = list.addAfter(list.rows.includes(after) ? after : list.last, [sentence]);
    else this.#after = list.rows[0].blank ? list.addAfter(list.rows[0], [sentence]) : list.insert(0, [sentence])[0];
    this.#markPlace(true);
    return this.#after.number;
  }

  /** @param {boolean} shown */
  #markPlace(shown) {
    (this.#after ?? this.#list).element.classList.toggle("paused", shown);
  }
}
