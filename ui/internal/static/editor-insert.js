// Steps that are not typed: pasted lists, skills and examples.

/** @import {Draft} from "./editor-draft.js" */
import { call } from "./api.js";
import { find, on } from "./dom.js";
import { toast } from "./notices.js";

/** @param {Draft} draft */
export function offerInsertions({ list, appID }) {
  const split = `/apps/${appID}/steps`;

  on("paste", ".step textarea", async (field, event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const row = list.rowOf(field);
    if (!row || !(field instanceof HTMLTextAreaElement) || !/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    try {
      const { steps } = await call("POST", split, { text });
      if (!steps?.length) return toast("No steps were found in what you pasted.", { bad: true });
      field.setRangeText("");
      field.dispatchEvent(new Event("input", { bubbles: true }));
      list.addAfter(list.rows.includes(row) ? row : list.last, steps).focus();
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
    list.addAfter(list.current, [{ skill: button.dataset.skill ?? "" }]).focus();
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
