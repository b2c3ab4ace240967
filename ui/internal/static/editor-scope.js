/** @import {Draft} from "./editor-draft.js" */
/** @import {Variable} from "./editor-types.js" */
import { rowOf } from "./editor-row.js";
import { vocabulary } from "./editor-vocabulary.js";

/**
 * The variables that a field may use: those of the loops around it, those stored before it, then the app's and the built-in ones.
 * @param {Draft} draft
 * @param {Element} field
 * @returns {Variable[]}
 */
export function variablesFor(draft, field) {
  const own = rowOf(field);
  const owners = own?.owners ?? [];
  const looped = owners.flatMap((row) => (row.notes.reading?.inside ?? []).map((name) => ({ name, note: `Set by the loop of step ${row.number}` })));
  // Only one of a step's lists runs, so the others store nothing for this one.
  const passedOver = owners.flatMap((row) => row.lists).filter(({ element }) => !element.contains(field));
  const stored = draft.rows
    .filter((row) => !row.lists.length && row.element.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING)
    .filter((row) => !passedOver.some((list) => list.holds(row)))
    .flatMap((row) => (row.notes.reading?.stores ?? []).map((name) => ({ name, note: `Stored by step ${row.number}` })));
  const named = Map.groupBy([...looped, ...stored, ...vocabulary.variables], ({ name }) => name);
  return [...named.values()].map(([first]) => first);
}
