// Steps that are not typed: pasted lists, skills, other kinds and examples.

/** @import {Draft} from "./editor-draft.js" */
import { call } from "./api.js";
import { find, on } from "./dom.js";
import { parseExactly } from "./editor-json.js";
import { rowOf } from "./editor-row.js";
import { blankStep } from "./editor-vocabulary.js";
import { toast } from "./notices.js";

/** @param {Draft} draft */
export function offerInsertions(draft) {
  const { list, appID } = draft;
  const split = `/apps/${appID}/steps`;

  on("paste", ".sentence textarea", async (field, event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const row = rowOf(field);
    if (!row || !(field instanceof HTMLTextAreaElement) || !/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    try {
      const { steps } = await call("POST", split, { text }, parseExactly);
      if (!steps?.length) return toast("No steps were found in what you pasted.", { bad: true });
      field.setRangeText("");
      field.dispatchEvent(new Event("input", { bubbles: true }));
      const before = row.element.isConnected ? row : list.last;
      before.list.addAfter(before, steps).focus();
    } catch (fault) {
      toast(`Nothing was pasted. ${/** @type {Error} */ (fault).message}`, { bad: true });
    }
  });

  const form = find("#paste form", HTMLFormElement);
  form.addEventListener("answered", (event) => {
    const { steps } = /** @type {CustomEvent} */ (event).detail;
    if (!steps?.length) return toast("No steps were found in that text.", { bad: true });
    form.reset();
    form.closest("dialog")?.close();
    list.addAfter(list.last, steps).focus();
  });

  on("click", "[data-skill]", (button) => {
    button.closest("dialog")?.close();
    const { current } = draft;
    current.list.addAfter(current, [{ skill: button.dataset.skill ?? "" }]).focus();
  });

  on("click", "[data-kind]", (button) => {
    button.closest("dialog")?.close();
    const { current } = draft;
    current.list.addAfter(current, [blankStep(button.dataset.kind ?? "")]).edit();
  });

  on("click", "[data-example]", (button) => {
    const sentence = button.textContent.trim();
    const row = list.addAfter(list.last, [sentence]);
    row.focus();
    // The first quoted words are the ones to type over.
    const quoted = /"([^"]+)"/d.exec(sentence)?.indices?.[1];
    if (quoted && row.control instanceof HTMLTextAreaElement) row.control.setSelectionRange(...quoted);
  });
}
