/** @import {Draft} from "./editor-draft.js" */
/** @import {Row} from "./editor-row.js" */
/** @import {Stage} from "./editor-stage.js" */
import { call } from "./api.js";
import { Progress } from "./editor-progress.js";
import { Trials } from "./editor-trials.js";

/**
 * Runs the draft, saved or not, as far as a row, and keeps the browser open there until the stage is next taken.
 * @param {Draft} draft
 * @param {Stage} stage
 * @param {Row} [last] left out, only the start page is opened
 */
export async function openSession(draft, stage, last) {
  const signal = stage.take("session");
  const snapshot = draft.snapshot();
  // A session does the steps one by one, and their readings must place them so.
  snapshot.document.as_task = false;
  const through = draft.list.rows.slice(0, last ? draft.list.rows.indexOf(last) + 1 : 0).filter((row) => !row.blank).length;
  const trials = new Trials(draft.list, stage.screen, last, signal);
  draft.clearOutcomes();
  stage.say("running", "Opening a browser…");

  let sentences, path;
  try {
    sentences = await draft.read(snapshot);
    path = `/sessions/${(await call("POST", `/apps/${draft.appID}/sessions`, { ...draft.request(snapshot), through })).id}`;
  } catch (fault) {
    if (!signal.aborted) stage.refuse(fault);
    return;
  }
  // keepalive lets the request outlive the page. If it is lost, the server closes the idle browser itself.
  const close = () => fetch(`/api/v1${path}`, { method: "DELETE", keepalive: true }).catch(() => {});
  if (signal.aborted) return void close();
  signal.addEventListener("abort", close);
  addEventListener("pagehide", () => stage.take("idle"), { signal });

  const progress = new Progress(sentences.slice(0, through));
  let ready = false;
  stage.screen.watch(`${path}/live`, (update) => {
    const { type, status = "", text = "" } = update;
    progress.follow(update);
    if (type === "waiting") stage.say("queued", text);
    if (type === "started") stage.say("running");
    if (type === "ready" && !ready) {
      ready = true;
      if (status === "passed") stage.say(through ? status : "");
      else stage.say(status, `${text}\nThe browser stays open where it stopped.`.trim());
      trials.begin(path);
    }
    if (type === "ended") {
      stage.take("idle");
      stage.say(ready ? "" : status, text || "The browser was closed.");
    }
  });
}
