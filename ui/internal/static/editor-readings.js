/** @import {Draft} from "./editor-draft.js" */
import { Fault } from "./api.js";
import { find } from "./dom.js";
import { flattened } from "./editor-snapshot.js";
import { vocabulary } from "./editor-vocabulary.js";

const typingPause = 250;

/**
 * Keeps each sentence's reading up to date as the draft changes.
 * @param {Draft} draft
 */
export function showReadings(draft) {
  const modelNotice = find("#model-notice", HTMLElement);
  const unread = find("#unread", HTMLElement);
  let edits = 0;
  let timer = 0;

  async function read() {
    const asked = edits;
    try {
      const sentences = await draft.read(draft.snapshot());
      if (asked !== edits) return;
      for (const { row, notes, reading } of flattened(sentences)) {
        (row ?? notes).showReading(reading);
        notes.showBarred(Boolean(reading?.needs_scripts) && !draft.allowsScripts);
      }
      unread.hidden = true;
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      if (asked !== edits) return;
      // A reading of older words would mislead.
      for (const notes of draft.notes) notes.showReading();
      unread.textContent = `The steps could not be read. ${Object.values(fault.fields)[0] ?? fault.message}`;
      unread.hidden = false;
    }
    modelNotice.hidden = vocabulary.has_model || !draft.notes.some(({ reading }) => reading?.by === "model");
  }

  function readSoon() {
    edits++;
    clearTimeout(timer);
    timer = setTimeout(read, typingPause);
  }

  draft.form.addEventListener("input", readSoon);
  find("#environment", HTMLSelectElement).addEventListener("change", readSoon);
  // A run leaves recordings, and another tab may have added a variable.
  addEventListener("focus", readSoon);
  document.addEventListener("refreshed", readSoon);
  read();
}
