// Rows beside the steps that they held at one moment, so that an answer which names a step
// by its place finds the right row however the lists have changed since.

/** @import {Reading, Step} from "./editor-types.js" */
/** @import {StepList} from "./editor-list.js" */
/** @import {Notes} from "./editor-notes.js" */
/** @import {Row} from "./editor-row.js" */
import { changed, same } from "./editor-json.js";
import { kindOf } from "./editor-vocabulary.js";

/** @typedef {{row: Row, step: Step, path: string, name: string, lists: Placed[][]}} Placed path is such as "steps.2.then.0" */

/**
 * A row or field with its reading. stands says whether the editor still has it in those words.
 * @typedef {{name: string, row?: Row, notes: Notes, reading: Reading | undefined, stands: () => boolean, lists: Sentence[][]}} Sentence
 */

/**
 * @param {StepList} list
 * @param {any[]} steps those that it has now
 * @param {string} [path]
 * @returns {Placed[]}
 */
export function placed(list, steps, path = list.key) {
  return list.written.map((row, index) => {
    const step = steps[index];
    const lists = row.lists.map((inner) => placed(inner, step[inner.key], `${path}.${index}.${inner.key}`));
    return { row, step, path: `${path}.${index}`, name: `Step ${row.number}`, lists };
  });
}

/**
 * @template {{lists: T[][]}} T
 * @param {T[]} items
 * @returns {T[]} each before those inside it
 */
export function flattened(items) {
  return items.flatMap((item) => [item, ...flattened(item.lists.flat())]);
}

/**
 * @param {Placed[]} places
 * @param {Reading[]} [readings]
 * @returns {Sentence[]}
 */
export function sentencesOf(places, readings) {
  return places.map(({ row, step, name, lists }, index) => {
    const reading = readings?.[index];
    const inside = lists.map((list, at) => sentencesOf(list, row.lists[at].key === "else" ? reading?.else : reading?.steps));
    return { name, row, notes: row.notes, reading, stands: () => same(row.step, step), lists: inside };
  });
}

/**
 * @param {Step[]} steps
 * @returns {Step[]} each before those inside it
 */
export function allSteps(steps) {
  return steps.flatMap((step) => (typeof step === "string" ? [step] : [step, ...(kindOf(step)?.lists ?? []).flatMap((key) => allSteps(step[key] ?? []))]));
}

/**
 * Copies steps with what replace gives in the place of each, asking in the order of allSteps.
 * @param {Step[]} steps
 * @param {(step: Step) => Step[]} replace
 * @returns {Step[]}
 */
export function replaced(steps, replace) {
  return steps.flatMap((given) => replace(given).map((step) => {
    if (typeof step === "string") return step;
    return changed(step, (kindOf(step)?.lists ?? []).map((key) => [key, step[key] && replaced(step[key], replace)]));
  }));
}
