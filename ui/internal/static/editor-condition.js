/** @import {Field, Input} from "./editor-types.js" */
import { make } from "./dom.js";
import { addButton, choice, focusIn, removeButton, tell } from "./editor-inputs.js";
import { isObject } from "./editor-json.js";

/**
 * Checks joined by "and" or by "or". Each can be negated, or be a group of its own.
 * @param {Field} field
 * @param {any} value a check, or an object with one of the keys all, any and not
 * @param {string} name
 * @returns {Input}
 */
export function conditionInput(field, value, name) {
  const join = choice(`How the checks of ${name} are joined`, [["all", "All of these (and)"], ["any", "Any of these (or)"]], value?.any ? "any" : "all");
  const [and, or, group] = [addButton("And", `And, in ${name}`), addButton("Or", `Or, in ${name}`), addButton("Group", `Add a group to ${name}`)];
  const adders = make("div", { class: "adders" }, and, or, group);
  const element = make("div", { class: "lines condition", role: "group", "aria-label": name }, join, adders);
  /** @type {Map<Element, () => any>} */
  const readers = new Map();
  let made = 0;

  function arrange() {
    const isJoined = readers.size > 1;
    element.classList.toggle("joined", isJoined);
    join.hidden = !isJoined;
    and.hidden = isJoined && join.value !== "all";
    or.hidden = isJoined && join.value !== "any";
  }

  /** @param {any} part */
  function add(part) {
    const partName = `${name} check ${++made}`;
    const not = make("input", { type: "checkbox", "aria-label": `Not, for ${partName}` });
    not.checked = isObject(part) && "not" in part;
    const inner = not.checked ? part.not : part;
    const input = isObject(inner) ? conditionInput(field, inner, partName) : checkInput(field, inner, partName);
    const remove = removeButton(`Remove ${partName}`);
    const line = make("div", { class: "line" }, make("label", { class: "choice" }, not, "Not"), input.element, remove);
    remove.onclick = () => {
      readers.delete(line);
      line.remove();
      arrange();
      focusIn(element);
      tell(element);
    };
    readers.set(line, () => {
      const now = input.read();
      return now && not.checked ? { not: now } : now;
    });
    adders.before(line);
    arrange();
    return line;
  }

  for (const part of value?.all ?? value?.any ?? [value]) add(part);
  for (const [button, word] of /** @type {const} */ ([[and, "all"], [or, "any"]])) {
    button.onclick = () => {
      join.value = word;
      focusIn(add(""));
    };
  }
  group.onclick = () => focusIn(add({ [join.value === "all" ? "any" : "all"]: ["", ""] }));
  join.oninput = arrange;

  function read() {
    const parts = [...readers.values()].map((each) => each()).filter(Boolean);
    return parts.length > 1 ? { [join.value]: parts } : parts[0];
  }
  return { element, read };
}

/**
 * @param {Field} field
 * @param {string | undefined} check
 * @param {string} name
 * @returns {Input}
 */
function checkInput({ example }, check, name) {
  const element = make("input", { "aria-label": name, placeholder: `Such as: ${example}`, "data-completes": "" });
  element.value = check ?? "";
  return { element, read: () => element.value.trim() };
}
