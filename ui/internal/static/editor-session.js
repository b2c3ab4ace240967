/** @import {Draft, Snapshot} from "./editor-draft.js" */
/** @import {Row} from "./editor-row.js" */
/** @import {Stage} from "./editor-stage.js" */
import { call, closeSession } from "./api.js";
import { Progress } from "./editor-progress.js";
import { Trials } from "./editor-trials.js";

/**
 * Runs the draft, saved or not, as far as a row of the top level.
 * @param {Draft} draft
 * @param {Stage} stage
 * @param {Row} [last] left out, only the start page is opened
 */
export function runTo(draft, stage, last) {
  const { rows } = draft.list;
  const snapshot = draft.snapshot();
  if (!draft.isWhole()) return;
  // A session does the steps one by one, and their readings must place them so.
  snapshot.document.as_task = false;
  const through = rows.slice(0, last ? rows.indexOf(last) + 1 : 0).filter((row) => !row.blank).length;
  return open(draft, stage, last, { ...draft.request(snapshot), through }, async () => new Progress((await draft.read(snapshot)).slice(0, through)));
}

/**
 * Runs a saved skill as a journey would use it, its closing check included.
 * @param {Draft} draft
 * @param {Snapshot} saved
 * @param {Stage} stage
 */
export function runSkill(draft, saved, stage) {
  const { document } = saved;
  const user = { name: document.name, steps: [{ skill: document.name }] };
  const request = { document: user, environment: draft.environment, through: 1 };
  // A skill's start becomes a step of its own.
  const lead = document.start.trim() ? 1 : 0;
  return open(draft, stage, draft.list.last, request, async () =>
    new Progress(await draft.read({ ...saved, document: { ...document, as_task: false } }), lead));
}

/**
 * Opens a session, and keeps it until the stage is next taken or the page is left.
 * @param {Draft} draft
 * @param {Stage} stage
 * @param {Row | undefined} last the row that added steps follow
 * @param {{through: number}} request
 * @param {() => Promise<Progress>} progressOf
 */
async function open(draft, stage, last, request, progressOf) {
  const signal = stage.take("session");
  const trials = new Trials(draft, stage.screen, last, signal);
  draft.clearOutcomes();
  stage.say("running");

  let progress, path;
  try {
    progress = await progressOf();
    if (signal.aborted) return;
    path = `/sessions/${(await call("POST", `/apps/${draft.appID}/sessions`, request)).id}`;
  } catch (fault) {
    if (!signal.aborted) stage.refuse(fault);
    return;
  }
  if (signal.aborted) return closeSession(path);
  signal.addEventListener("abort", () => closeSession(path));
  addEventListener("pagehide", () => stage.take("idle"), { signal });

  let ready = false;
  stage.screen.watch(`${path}/live`, (update) => {
    const { type, status = "", text = "" } = update;
    progress.follow(update);
    if (type === "waiting") stage.say("queued", text);
    if (type === "started") stage.say("running");
    if (type === "ready" && !ready) {
      ready = true;
      if (status === "passed") stage.say(request.through ? status : "");
      else stage.say(status, `${progress.renumber(text)}\nThe browser stays open where it stopped.`.trim());
      trials.stopAt(draft.list.rows.find(({ notes }) => notes === progress.stoppedAt));
      trials.begin(path);
    }
    if (type === "ended") {
      stage.take("idle");
      stage.say(ready ? "" : status, text || "The browser was closed.");
    }
  });
}
