/** @import {Kind, Vocabulary} from "./editor-types.js" */
import { find } from "./dom.js";

/** @returns {Vocabulary} */
function parse() {
  return JSON.parse(find("#vocabulary", HTMLScriptElement).text);
}

/** What the app offers to its steps. It follows changes made in other tabs. */
export let vocabulary = parse();
document.addEventListener("refreshed", () => (vocabulary = parse()));

/** @type {Kind[]} */
const kinds = JSON.parse(find("#kinds", HTMLScriptElement).text);

/** @param {string} name */
export function skillNamed(name) {
  return vocabulary.skills.find((each) => each.name.toLowerCase() === name.toLowerCase());
}

/**
 * One kind's key may be a field of another, so the kind that knows most of the keys is taken. A skill has none.
 * @param {Record<string, any>} step
 * @returns {Kind | undefined}
 */
export function kindOf(step) {
  const known = (/** @type {Kind} */ { fields }) => fields.filter(({ key = "" }) => key in step).length;
  return kinds.filter(({ key }) => key in step).sort((a, b) => known(b) - known(a))[0];
}

/** @param {string} key of a kind */
export function blankStep(key) {
  return { [key]: kinds.find((kind) => kind.key === key)?.fields[0].enum?.[0] ?? "" };
}
