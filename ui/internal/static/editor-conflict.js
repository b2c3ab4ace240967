/** @import {Step, Written} from "./editor-types.js" */
import { find, make } from "./dom.js";
import { labelOf } from "./editor-inputs.js";
import { textOf } from "./editor-json.js";
import { kindOf } from "./editor-vocabulary.js";

/**
 * Gives each field of a step a line, and indents what is inside it.
 * @param {Step[]} steps
 * @param {string} indent
 * @returns {string[]}
 */
function stepLines(steps, indent) {
  return steps.flatMap((step) => {
    if (typeof step === "string") return [indent + step];
    const { key: own = "skill", lists = [] } = kindOf(step) ?? {};
    const inner = `${indent}    `;
    const fields = Object.keys(step).filter((key) => key !== own && !lists.includes(key));
    return [
      `${indent}${labelOf(own)}: ${textOf(step[own])}`,
      ...fields.map((key) => `${inner}${labelOf(key)}: ${textOf(step[key])}`),
      ...lists.flatMap((key) => (step[key]?.length ? [`${inner}${labelOf(key)}:`, ...stepLines(step[key], `${inner}    `)] : [])),
    ];
  });
}

/**
 * Words a document with the labels of the form's own fields.
 * @param {HTMLFormElement} form
 * @param {Written} document
 */
function linesOf(form, document) {
  const controls = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name], #steps, #after"));
  return [...controls].flatMap((control) => {
    if (control.id === "steps") return stepLines(document.steps ?? [], "");
    if (control.id === "after") return document.after?.length ? ["Afterwards:", ...stepLines(document.after, "    ")] : [];
    // The server leaves out a checkbox that is as it began.
    const value = [(document[control.name] ?? control.defaultChecked) || []].flat().join(", ").trim();
    const label = control.labels?.[0].textContent.trim() ?? "";
    return value ? [control.type === "checkbox" ? label : `${label}: ${value}`] : [];
  });
}

/**
 * @param {string} selector
 * @param {string[]} lines
 * @param {string[]} others
 */
function show(selector, lines, others) {
  const shared = new Set(others);
  find(selector, HTMLElement).replaceChildren(...lines.map((line) => make("li", {}, shared.has(line) ? line : make("mark", {}, line))));
}

/**
 * Shows a refused save beside the newer one, and asks which to go on with.
 * @param {HTMLFormElement} form
 * @param {Written} mine
 * @param {{current: Written, kept: number}} conflict
 * @returns {Promise<string>} "mine", "theirs", or "" for neither
 */
export function chooseText(form, mine, { current, kept }) {
  const [theirLines, myLines] = [linesOf(form, current), linesOf(form, mine)];
  show("#their-text", theirLines, myLines);
  show("#my-text", myLines, theirLines);
  find("#their-revision", HTMLElement).textContent = String(current.revision);
  find("#my-revision", HTMLElement).textContent = String(kept);
  const dialog = find("#conflict", HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
