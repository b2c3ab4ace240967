/** @import {Sentence} from "./editor-snapshot.js" */
/** @import {Outcome} from "./editor-types.js" */
import { flattened } from "./editor-snapshot.js";

/**
 * Marks a row with how it went, and the rows inside it with what ran there.
 * @param {Sentence} sentence
 * @param {Outcome[]} parts a skill's row has several
 */
export function showOutcomes(sentence, parts) {
  const { notes, lists, stands } = sentence;
  const outcome = parts.find(({ status }) => status !== "passed") ?? parts[0];
  const inside = flattened(lists.flat());
  for (const each of inside) each.notes.showOutcome();
  if (!stands()) return;
  if (lists.length && outcome?.steps) showInside(sentence, outcome);
  // The row that caused it says why.
  const isExplained = outcome?.steps?.some(({ status }) => status === outcome.status) && inside.length;
  notes.showOutcome(isExplained ? { status: outcome.status } : outcome);
}

/**
 * @param {Sentence} sentence
 * @param {Outcome} outcome
 */
function showInside({ lists }, { steps = [], branch }) {
  const isLoop = lists.length === 1;
  // Of a loop, the round that went wrong is shown, or else the last.
  const ran = isLoop ? ((steps.find(({ status }) => status !== "passed") ?? steps.at(-1))?.steps ?? []) : steps;
  const taken = lists[branch === "else" ? 1 : 0];
  let first = 0;
  for (const sentence of taken) {
    const count = sentence.reading?.count ?? 1;
    showOutcomes(sentence, ran.slice(first, first + count));
    first += count;
  }
  for (const { notes } of lists.filter((list) => list !== taken).flat()) notes.showOutcome({ status: "skipped" });
}
