/** @import {Draft, Snapshot} from "./editor-draft.js" */
/** @import {Stage} from "./editor-stage.js" */
import { call } from "./api.js";
import { find } from "./dom.js";
import { Progress } from "./editor-progress.js";
import { toast } from "./notices.js";
import { refresh } from "./regions.js";

/**
 * Runs the saved journey, and shows it beside its steps.
 * @param {Draft} draft
 * @param {Snapshot} saved
 * @param {Stage} stage
 */
export async function runJourney(draft, saved, stage) {
  const cancel = find("#cancel", HTMLButtonElement);
  const link = find("#full-run", HTMLAnchorElement);
  const signal = stage.take("run");
  cancel.hidden = link.hidden = true;
  draft.clearOutcomes();
  stage.say("queued");

  const { revision } = draft;
  let sentences, run;
  try {
    sentences = await draft.read(saved);
    run = await call("POST", `${draft.path}/runs`, { environment: draft.environment });
  } catch (fault) {
    if (!signal.aborted) stage.refuse(fault);
    return;
  }
  if (signal.aborted) return;

  // The ticks of someone else's steps do not belong on these.
  const newer = run.revision > revision;
  if (newer) toast("Someone saved a newer revision, and that is the one that runs. Reload to see it.", { bad: true });
  const isGoal = Boolean(saved.document.goal);
  watch(run, new Progress(newer ? [] : sentences), stage, isGoal ? "Looking for a way to the goal." : "")
    .then(async (passed) => {
      const id = passed && isGoal && (await call("GET", `/runs/${run.id}`)).discovery?.validation_id;
      if (id && !signal.aborted) await watch({ id }, new Progress([]), stage, "Validating the steps that were found.");
    })
    .catch((fault) => toast(fault.message, { bad: true }));
}

/**
 * Shows a run on the stage.
 * @param {{id: string}} run
 * @param {Progress} progress
 * @param {Stage} stage
 * @param {string} purpose
 * @returns {Promise<boolean>} whether it passed; it never settles if the stage is taken first
 */
function watch(run, progress, stage, purpose) {
  const cancel = find("#cancel", HTMLButtonElement);
  const link = find("#full-run", HTMLAnchorElement);
  const { promise, resolve } = Promise.withResolvers();
  link.href = `/runs/${run.id}`;
  cancel.hidden = link.hidden = false;
  cancel.onclick = () => call("POST", `/runs/${run.id}/cancel`).catch((fault) => toast(fault.message, { bad: true }));

  stage.screen.watch(`/runs/${run.id}/live`, (update) => {
    progress.follow(update);
    if (update.type === "waiting") stage.say("queued", update.text);
    if (update.type === "started") stage.say("running", purpose);
    if (update.type !== "ended") return;
    stage.say(update.status ?? "", progress.renumber(update.text));
    const focused = document.activeElement === cancel;
    cancel.hidden = true;
    if (focused) link.focus();
    refresh().catch(() => {});
    resolve(update.status === "passed");
  });
  return promise;
}
