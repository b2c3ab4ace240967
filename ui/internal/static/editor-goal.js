/** @import {Draft} from "./editor-draft.js" */
import { call } from "./api.js";
import { find, on } from "./dom.js";
import { parseExactly } from "./editor-json.js";
import { toast } from "./notices.js";
import { refresh } from "./regions.js";

/**
 * Offers a goal while a journey has no steps, and takes the steps in once they have replaced it.
 * @param {Draft} draft
 */
export function followGoal(draft) {
  if (draft.kind !== "journey") return;
  const offer = find("#goal-offer", HTMLElement);
  const goal = find("#goal", HTMLTextAreaElement);
  // Hiding it at the first letter of a step would move that step from under the pointer.
  const showOffer = () => (offer.hidden = !goal.value && draft.list.rows.some((row) => !row.blank));
  showOffer();
  draft.form.addEventListener("input", () => offer.hidden && showOffer());

  on(/** @type {any} */ ("answered"), "#discard-finding", () => refresh().catch(() => {}));

  let told = 0;
  document.addEventListener("refreshed", () => {
    const entry = parseExactly(document.querySelector("#found-entry")?.textContent ?? "null");
    if (!entry || entry.revision <= Math.max(draft.revision, told)) return;
    told = entry.revision;
    if (draft.changed) {
      toast("The steps were found and saved, but you have unsaved changes here. Save to choose between them.");
      return;
    }
    draft.load(entry);
    showOffer();
  });
}

/** Says so, and is false, if there is no goal to find steps for. */
export function hasGoal() {
  const goal = find("#goal", HTMLTextAreaElement);
  if (goal.value.trim()) return true;
  toast("Describe the goal first.");
  goal.focus();
  return false;
}

/** Saves the draft that is shown as the journey's steps. */
export async function useFinding() {
  await call("POST", `/runs/${find("#use-finding", HTMLElement).dataset.run}/finding/use`);
  await refresh();
}
