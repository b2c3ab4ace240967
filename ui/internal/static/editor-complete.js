// Offers variables in any field with data-completes, after $ or {{.

/** @import {Variable} from "./editor-types.js" */
import { make, on } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

// $$ is a plain dollar sign, and so is one after an amount.
const begun = /(?:(?<![$\d])(\$)(\w*)|(\{\{|(?<!\$)\$\{)\s*([\p{L}\p{N}_ .-]*))$/u;

const listbox = make("ul", { id: "completions", role: "listbox", "aria-label": "Variables" });

/** @type {{field: Field, start: number, opener: string, names: string[], active: number} | undefined} */
let offer;

/**
 * @param {string} name
 * @param {string} opener what the user began with
 */
function reference(name, opener) {
  if (opener === "${") return `\${${name}}`;
  return opener === "$" && /^[A-Za-z_]\w*$/.test(name) ? `$${name}` : `{{${name}}}`;
}

function close() {
  for (const name of ["aria-controls", "aria-activedescendant", "aria-autocomplete"]) offer?.field.removeAttribute(name);
  offer = undefined;
  listbox.remove();
}

/** @param {number} index */
function activate(index) {
  if (!offer) return;
  offer.active = (index + offer.names.length) % offer.names.length;
  const active = listbox.children[offer.active];
  for (const option of listbox.children) option.ariaSelected = String(option === active);
  offer.field.setAttribute("aria-activedescendant", active.id);
  active.scrollIntoView({ block: "nearest" });
}

/** @param {number} index */
function accept(index) {
  if (!offer) return;
  const { field, start, opener, names } = offer;
  const caret = field.selectionEnd ?? 0;
  const closing = opener === "$" ? 0 : (/^\}{1,2}/.exec(field.value.slice(caret))?.[0].length ?? 0);
  field.setRangeText(reference(names[index], opener), start, caret + closing, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  close();
}

/**
 * @param {Field} field
 * @param {(field: Field) => Variable[]} variablesFor
 */
function open(field, variablesFor) {
  close();
  const found = begun.exec(field.value.slice(0, field.selectionEnd ?? 0));
  if (!found) return;
  const opener = found[1] ?? found[3];
  const typed = found[2] ?? found[4];
  const position = (/** @type {Variable} */ { name }) => name.toLowerCase().indexOf(typed.toLowerCase());
  const matches = variablesFor(field).filter((each) => position(each) >= 0).sort((a, b) => position(a) - position(b));
  // Once a name is whole, Enter is for the next row again.
  if (!matches.length || (opener === "$" && matches.some(({ name }) => name === typed))) return;

  offer = { field, start: found.index, opener, names: matches.map(({ name }) => name), active: 0 };
  listbox.replaceChildren(...matches.map(({ name, note }, index) =>
    make("li", { role: "option", id: `completion-${index}` }, make("code", {}, reference(name, opener)), " ", make("small", {}, note))));
  field.after(listbox);
  listbox.style.top = `${field.offsetTop + field.offsetHeight + 4}px`;
  field.setAttribute("aria-autocomplete", "list");
  field.setAttribute("aria-controls", listbox.id);
  activate(0);
}

/** @param {(field: Field) => Variable[]} variablesFor */
export function completeVariables(variablesFor) {
  on("input", "[data-completes]", (field) => open(/** @type {Field} */ (field), variablesFor));
  on("focusout", "[data-completes]", close);
  on("click", "[data-completes]", close);
  // The field keeps the focus.
  listbox.addEventListener("mousedown", (event) => event.preventDefault());
  on("click", "#completions li", (option) => accept([...listbox.children].indexOf(option)));

  // Capturing puts the list before the row, which has its own use for these keys.
  document.addEventListener("keydown", (event) => {
    if (!offer || event.isComposing) return;
    const { key, altKey, shiftKey } = event;
    if (altKey || ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) return close();
    if (key === "ArrowDown" || key === "ArrowUp") activate(offer.active + (key === "ArrowDown" ? 1 : -1));
    else if ((key === "Enter" || key === "Tab") && !shiftKey) accept(offer.active);
    else if (key === "Escape") close();
    else return;
    event.preventDefault();
  }, { capture: true });
}
