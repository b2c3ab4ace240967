// The editor of a journey or skill: this joins its parts.

import { call } from "./api.js";
import { find, on } from "./dom.js";
import { arrangeRows } from "./editor-arrange.js";
import { completeVariables } from "./editor-complete.js";
import { Draft } from "./editor-draft.js";
import { dragRows } from "./editor-drag.js";
import { followGoal, hasGoal, useFinding } from "./editor-goal.js";
import { offerInsertions } from "./editor-insert.js";
import { parseExactly } from "./editor-json.js";
import { offerOptions } from "./editor-options.js";
import { showReadings } from "./editor-readings.js";
import { rowOf } from "./editor-row.js";
import { runJourney } from "./editor-run.js";
import { Saver } from "./editor-save.js";
import { variablesFor } from "./editor-scope.js";
import { runSkill, runTo } from "./editor-session.js";
import { Stage } from "./editor-stage.js";
import { offerSuggestions } from "./editor-suggestions.js";
import { toast, toastOnNextPage } from "./notices.js";
import { refresh } from "./regions.js";

const draft = new Draft(parseExactly(find("#entry", HTMLScriptElement).text));
const { list } = draft;
const saver = new Saver(draft);
const stage = new Stage();

arrangeRows(draft);
dragRows(draft);
offerOptions(draft);
offerInsertions(draft);
completeVariables((field) => variablesFor(draft, field));
showReadings(draft);
followGoal(draft);
offerSuggestions(draft, saver);

/**
 * Has a button save first. A second click meanwhile does nothing.
 * @param {string} selector
 * @param {(saved: import("./editor-draft.js").Snapshot) => Promise<void>} act
 * @param {() => boolean} [isReady]
 */
function onceSaved(selector, act, isReady = () => true) {
  let busy = false;
  on("click", selector, async () => {
    if (busy || !isReady()) return;
    busy = true;
    try {
      const saved = await saver.save();
      if (saved) await act(saved);
    } catch (fault) {
      toast(/** @type {Error} */ (fault).message, { bad: true });
    } finally {
      busy = false;
    }
  });
}

// Run would save a blank draft, only to have it skipped.
find("#run", HTMLElement).addEventListener("click", (event) => {
  const { steps, goal, expect } = draft.snapshot().document;
  if (steps?.length || goal.trim() || expect.trim()) return;
  event.stopPropagation();
  toast("There is nothing to run yet. Write a step first.");
  list.last.focus();
});
onceSaved("#run", (saved) => (draft.kind === "skill" ? runSkill : runJourney)(draft, saved, stage));
onceSaved("#find-steps", (saved) => runJourney(draft, saved, stage), hasGoal);
onceSaved("#use-finding", useFinding);
onceSaved("#duplicate", async () => {
  const copy = await call("POST", `${draft.path}/duplicate`);
  toastOnNextPage("This is the copy.");
  location.assign(`/${draft.kind}s/${copy.id}`);
});

on("click", "#open-start", () => runTo(draft, stage));
on("click", '.step [data-action="run"]', (button) => runTo(draft, stage, rowOf(button)?.outermost));
on("click", "#close-session", () => {
  stage.take("idle");
  find("#open-start", HTMLElement).focus();
});

// A run's page links to the step that ended it, by its number in the run, where skills are expanded.
const ranStep = Number(/^#step-(\d+)$/.exec(location.hash)?.[1]);
if (ranStep) {
  draft.read(draft.snapshot()).then((sentences) => {
    const ended = sentences.find(({ reading }) => reading && ranStep > reading.first && ranStep <= reading.first + reading.count);
    if (document.activeElement === document.body) ended?.row?.focus();
  }, () => {});
}

// A variable, skill or model may have been added in another tab.
document.addEventListener("visibilitychange", () => document.hidden || refresh().catch(() => {}));
