/** @import {Draft, Snapshot} from "./editor-draft.js" */
import { call, Fault } from "./api.js";
import { find, on } from "./dom.js";
import { chooseText } from "./editor-conflict.js";
import { parseExactly } from "./editor-json.js";
import { flattened } from "./editor-snapshot.js";
import { clearFaults, showFault } from "./forms.js";
import { refresh } from "./regions.js";

/** Saves a draft, says whether it is saved, and guards what is not. */
export class Saver {
  #draft;
  #state = find("#save-state", HTMLElement);
  #saving = false;
  #deleted = false;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    draft.form.addEventListener("input", () => this.#showState());
    draft.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.save();
    });
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      if (!document.querySelector("dialog[open]")) this.save();
    });
    addEventListener("beforeunload", (event) => {
      if (draft.changed && !this.#deleted) event.preventDefault();
    });
    on(/** @type {any} */ ("answered"), "#delete", () => (this.#deleted = true));
    this.#showState();
  }

  /**
   * Changes wait their turn, since each needs the revision that the one before it made.
   * @template T
   * @param {() => Promise<T>} change
   */
  inTurn(change) {
    const made = this.#last.then(change);
    this.#last = Promise.allSettled([made]);
    return made;
  }

  /** @returns {Promise<Snapshot | undefined>} what the server now has, or nothing if it was not saved */
  save() {
    return this.inTurn(async () => {
      this.#saving = true;
      this.#showState();
      try {
        return await this.#send();
      } finally {
        this.#saving = false;
        this.#showState();
      }
    });
  }

  /** @returns {Promise<Snapshot | undefined>} */
  async #send() {
    const draft = this.#draft;
    const snapshot = draft.snapshot();
    const { document } = snapshot;
    clearFaults(draft.form);
    if (draft.id && !draft.changed) return snapshot;
    if (!draft.isWhole()) return undefined;
    let entry;
    try {
      entry = draft.id
        ? await call("PUT", draft.path, { ...document, revision: draft.revision }, parseExactly)
        : await call("POST", `/apps/${draft.appID}/${draft.kind}s`, document);
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      if (fault.conflict) return this.#settle(snapshot, fault.conflict);
      this.#showRefusal(snapshot, fault);
      return undefined;
    }
    const name = find("#name", HTMLInputElement);
    if (!document.name && !name.value) document.name = name.value = entry.name;
    draft.markSaved(entry, snapshot);
    history.replaceState(null, "", draft.path);
    // Only the heading and its links wait for this.
    refresh().catch(() => {});
    return snapshot;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {{current: import("./editor-types.js").Entry, kept: number}} conflict
   */
  async #settle({ document }, conflict) {
    const draft = this.#draft;
    // What was typed during the save must be in the history too, before theirs may replace it.
    if (!draft.matches(document)) return this.#send();
    this.#saving = false;
    this.#showState();
    const choice = await chooseText(draft.form, document, conflict);
    if (choice === "mine") {
      draft.revision = conflict.current.revision;
      return this.#send();
    }
    if (choice === "theirs") {
      draft.load(conflict.current);
      refresh().catch(() => {});
    }
    return undefined;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Fault} fault
   */
  #showRefusal({ steps, after }, fault) {
    const draft = this.#draft;
    if (fault.status === 404 && draft.id) {
      draft.markSaved({ id: "", revision: 0 });
      showFault(draft.form, new Fault(404, { error: `Someone deleted this ${draft.kind}. Save again to keep your text as a new one.` }));
      return;
    }
    const rows = new Map(flattened([...steps, ...after]).map(({ path, row }) => [path, row]));
    const faulty = Object.entries(fault.fields).flatMap(([path, message]) => {
      const [, place = "", key = ""] = /^((?:\w+\.\d+\.)*\w+\.\d+)(?:\.(.*))?$/.exec(path) ?? [];
      const row = rows.get(place);
      return row ? [{ path, row, key, message }] : [];
    });
    const fields = Object.fromEntries(Object.entries(fault.fields).filter(([path]) => !faulty.some((each) => each.path === path)));
    showFault(draft.form, new Fault(fault.status, { error: `Not saved. ${faulty.length ? "Mend the marked steps." : fault.message}`, fields }));
    for (const { row, key, message } of faulty) row.showFault(message, key);
    faulty[0]?.row.edit();
  }

  #showState() {
    const { changed, id } = this.#draft;
    let state = id ? "Saved" : "";
    if (changed) state = this.#saving ? "Saving…" : "Unsaved changes";
    if (this.#state.textContent !== state) this.#state.textContent = state;
    this.#state.classList.toggle("unsaved", changed);
  }
}
