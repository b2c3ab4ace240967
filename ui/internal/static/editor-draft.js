/** @import {Entry, Step, Suggestion, Written} from "./editor-types.js" */
/** @import {Row} from "./editor-row.js" */
/** @import {Placed, Sentence} from "./editor-snapshot.js" */
import { call } from "./api.js";
import { find } from "./dom.js";
import { StepList } from "./editor-list.js";
import { Notes } from "./editor-notes.js";
import { rowOf } from "./editor-row.js";
import { allSteps, flattened, placed, replaced, sentencesOf } from "./editor-snapshot.js";
import { valuesOf } from "./forms.js";
import { toast } from "./notices.js";

/** @typedef {{document: Written, steps: Placed[], after: Placed[], rows: Row[]}} Snapshot the document at one moment; rows has those of all its steps */

/**
 * A sentence as it was last saved, wherever it has been moved to.
 * @typedef {{notes: Notes, stands: () => boolean}} SavedSentence
 */

/** The row of a suggestion on the closing check. */
const closingCheckRow = -1;
/** The rows of suggestions on steps that are nested or clean up count on from this. */
const firstInnerRow = 10_000;

/** The fields of an entry that are not its document's. */
const notWritten = ["id", "app_id", "kind", "path", "revision", "updated_at", "steps", "after"];

/** The journey or skill in the form, and what the server has of it. */
export class Draft {
  form = find("#document", HTMLFormElement);
  list = new StepList(find("#steps", HTMLElement), { key: "steps" });
  after = new StepList(find("#after", HTMLElement), { key: "after", placeholder: 'Such as: Click "Delete the order"' });
  /** @type {Row | undefined} */
  #visited;
  /** Empty until the first save. */
  id = "";
  /** The revision that is being edited. */
  revision = 0;
  /** What the last reading said of the server. */
  allowsScripts = false;
  /** @type {Written | undefined} */
  #saved;
  /** @type {(Row | undefined)[]} the rows that the saved steps came from */
  #savedRows = [];
  /** @type {Record<string, unknown>} the fields that the form has no control for, which a save must keep */
  #unshown = {};
  #fieldNotes = ["goal", "expect"].map((name) => {
    const field = find(`#${name}`, HTMLTextAreaElement);
    const notes = new Notes();
    field.after(notes.mark, notes.element, notes.offer);
    field.setAttribute("aria-describedby", notes.element.id);
    field.addEventListener("input", () => notes.showOutcome());
    return { field, notes };
  });

  /** @param {Entry} entry */
  constructor(entry) {
    this.appID = entry.app_id;
    this.kind = entry.kind;
    this.load(entry);
    this.form.addEventListener("focusin", ({ target }) => (this.#visited = rowOf(target) ?? this.#visited));
  }

  /** Every row, from top to bottom. */
  get rows() {
    return [...this.list.all, ...this.after.all];
  }

  /** The row that was last worked on, or else the last of the steps. */
  get current() {
    return this.#visited?.element.checkVisibility() ? this.#visited : this.list.last;
  }

  /** The address of its page, and of it in the API. */
  get path() {
    return `/${this.kind}s/${this.id}`;
  }

  get environment() {
    return find("#environment", HTMLSelectElement).value;
  }

  get changed() {
    return !this.matches(this.#saved);
  }

  /** @param {Written | undefined} document of an earlier snapshot */
  matches(document) {
    return JSON.stringify(this.snapshot().document) === JSON.stringify(document);
  }

  /** Is false, and goes to the field, if one holds what cannot be sent, such as half-written JSON. */
  isWhole() {
    const field = this.form.querySelector(".fields :is(input, textarea):invalid");
    if (!(field instanceof HTMLElement)) return true;
    rowOf(field)?.edit();
    field.focus();
    toast(`Mend the marked field of step ${rowOf(field)?.number} first.`, { bad: true });
    return false;
  }

  /** @param {Entry} entry replaces all that the form has */
  load(entry) {
    const shown = valuesOf(this.form);
    this.#unshown = Object.fromEntries(Object.entries(entry).filter(([name]) => !(name in shown) && !notWritten.includes(name)));
    for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (this.form.querySelectorAll("[name]"))) {
      const value = entry[control.name] ?? "";
      if (control.type === "checkbox") control.checked = entry[control.name] ?? control.defaultChecked;
      else control.value = Array.isArray(value) ? value.join(", ") : value;
      // A credential that was added or renamed since the page was drawn must not be lost by saving.
      if (control instanceof HTMLSelectElement && control.value !== value) control.add(new Option(value, value, false, true));
    }
    if (entry.goal) find("#by-goal", HTMLDetailsElement).open = true;
    if (entry.after?.length) find("#afterwards", HTMLDetailsElement).open = true;
    if (entry.case_id || entry.preconditions) find("#case", HTMLDetailsElement).open = true;
    this.list.load(entry.steps ?? []);
    this.after.load(entry.after ?? []);
    this.clearOutcomes();
    this.markSaved(entry, this.snapshot());
  }

  /**
   * @param {{id: string, revision: number}} entry
   * @param {{document: Written, rows: (Row | undefined)[]}} [snapshot] what was sent, which may be older than what the form has
   */
  markSaved({ id, revision }, snapshot) {
    this.id = id;
    this.revision = revision;
    this.#saved = snapshot?.document;
    this.#savedRows = snapshot?.rows ?? [];
    this.form.dispatchEvent(new Event("input"));
  }

  /**
   * @param {Pick<Suggestion, "revision" | "row" | "step">} suggestion
   * @returns {SavedSentence | undefined}
   */
  savedSentence(suggestion) {
    const { field, notes } = this.#fieldNotes[1];
    if (suggestion.row === closingCheckRow) return { notes, stands: () => field.value.trim() === suggestion.step };
    const row = this.#savedRows[this.#savedIndex(suggestion)];
    return row && { notes: row.notes, stands: () => row.step === suggestion.step };
  }

  /**
   * Its place among all saved steps. Of a revision that someone else saved, only a step without a twin can be found.
   * @param {Pick<Suggestion, "revision" | "row" | "step">} suggestion
   */
  #savedIndex({ revision, row, step }) {
    const groups = (this.#saved?.steps ?? []).map((each) => allSteps([each]));
    const steps = [...groups.flat(), ...allSteps(this.#saved?.after ?? [])];
    if (revision === this.revision) {
      const isTop = groups.flatMap((group) => group.map((_, index) => index === 0));
      const isInner = row >= firstInnerRow;
      return [...steps.keys()].filter((index) => !isTop[index] === isInner)[isInner ? row - firstInnerRow : row] ?? -1;
    }
    return steps.indexOf(step) === steps.lastIndexOf(step) ? steps.indexOf(step) : -1;
  }

  /**
   * Makes the change that the server has made, both in what is saved and in the form, so that other edits stay.
   * @param {Entry} entry as it is now
   * @param {Suggestion[]} suggestions as they stood before
   */
  takeAccepted(entry, suggestions) {
    // Someone else's revision in between is a real conflict, which the next save shows.
    const follows = suggestions[0].revision === this.revision;
    if (!follows && !this.changed) return this.load(entry);
    const document = { name: "", ...this.#saved };
    /** @type {Map<number, Step[]>} */
    const replacements = new Map();
    const rows = [...this.#savedRows];
    const indexed = suggestions.map((suggestion) => ({ ...suggestion, index: this.#savedIndex(suggestion) }));
    for (const { row, index, step, steps } of indexed.sort((a, b) => b.index - a.index)) {
      if (row === closingCheckRow) {
        const { field, notes } = this.#fieldNotes[1];
        if (field.value.trim() === step) field.value = steps[0];
        notes.showOutcome();
        Object.assign(document, { expect: steps[0] });
      } else if (index >= 0) {
        const old = rows[index];
        const stands = old?.step === step && old.element.isConnected;
        rows.splice(index, 1, ...(stands ? old.list.replace(old, steps) : steps.map(() => undefined)));
        replacements.set(index, steps);
      }
    }
    let next = 0;
    for (const key of /** @type {const} */ (["steps", "after"])) document[key] = replaced(document[key] ?? [], (step) => replacements.get(next++) ?? [step]);
    this.markSaved(follows ? entry : this, { document, rows });
  }

  /** @returns {Snapshot} */
  snapshot() {
    const document = { name: "", ...this.#unshown, ...valuesOf(this.form), steps: this.list.steps, after: this.after.steps };
    const [steps, after] = [placed(this.list, document.steps), placed(this.after, document.after)];
    return { document, steps, after, rows: flattened([...steps, ...after]).map(({ row }) => row) };
  }

  /**
   * The body of a request about a draft.
   * @param {Snapshot} snapshot
   */
  request({ document }) {
    return { entry_id: this.id, kind: this.kind, document, environment: this.environment };
  }

  /**
   * Asks how each sentence would be done.
   * @param {Snapshot} snapshot
   * @returns {Promise<Sentence[]>} the steps, then the goal, the closing check and the steps for afterwards
   */
  async read(snapshot) {
    const { document, steps, after } = snapshot;
    const readings = await call("POST", `/apps/${this.appID}/readings`, this.request(snapshot));
    this.allowsScripts = Boolean(readings.allows_scripts);
    return [
      ...sentencesOf(steps, readings.steps),
      ...this.#fieldNotes.map(({ field, notes }) => ({
        name: field.labels[0].textContent,
        notes,
        reading: readings[field.name],
        stands: () => field.value === document[field.name],
        lists: [],
      })),
      ...sentencesOf(after, readings.after),
    ];
  }

  get notes() {
    return [...this.rows, ...this.#fieldNotes].map((each) => each.notes);
  }

  clearOutcomes() {
    for (const notes of this.notes) notes.showOutcome();
  }
}
