// Importing a zip: first what would change, then the change.

import { call, Fault } from "./api.js";
import { find, make } from "./dom.js";
import { valuesOf } from "./forms.js";
import { onSubmit } from "./manage-submit.js";
import { toastOnNextPage } from "./notices.js";

/** @typedef {{kind: string, name: string, action: string, reason?: string, diff?: string}} Change */
/** @typedef {{app: {id: string, name: string}, changes: Change[] | null, applied: boolean, warnings?: string[]}} Report */

/** @type {Record<string, {word: string, tone: string}>} in the order that they are listed */
const actions = {
  conflict: { word: "Conflict", tone: "failed" },
  remove: { word: "Remove", tone: "indeterminate" },
  update: { word: "Update", tone: "running" },
  add: { word: "Add", tone: "passed" },
  keep: { word: "Newer here, kept", tone: "" },
};

const form = find("#import-form", HTMLFormElement);
const zip = find("#import-zip", HTMLInputElement);
const place = find("#import-changes", HTMLElement);
const next = find("#import-next", HTMLButtonElement);

const labels = { look: "Show the changes", apply: "Apply the changes", force: "Replace with the files" };
/** @type {keyof typeof labels} what the form's button does */
let stage = "look";

/** @param {keyof typeof labels} reached */
function enter(reached) {
  stage = reached;
  next.textContent = labels[stage];
  next.className = stage === "force" ? "danger solid" : "primary";
  if (stage === "look") place.replaceChildren();
}

/** @param {string} diff */
function drawDiff(diff) {
  const lines = diff.trimEnd().split("\n");
  const hunks = lines.slice(Math.max(lines.findIndex((line) => line.startsWith("@@")), 0));
  return make("pre", { class: "diff" }, ...hunks.map((line) => make(line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span", {}, line)));
}

/** @param {Change} change */
function drawChange({ kind, name, action, reason, diff }) {
  const title = [make("span", { class: "badge", "data-status": actions[action].tone }, actions[action].word), ` ${name} `, make("small", {}, reason ? `${kind}: ${reason}` : kind)];
  if (!diff) return make("li", {}, make("p", {}, ...title));
  const details = make("details", {}, make("summary", {}, ...title), drawDiff(diff));
  details.open = action === "conflict" || action === "update";
  return make("li", {}, details);
}

/** @param {Report} report */
function show({ app, changes: listed, warnings = [] }) {
  const changes = Object.keys(actions).flatMap((action) => (listed ?? []).filter((each) => each.action === action));
  const conflicts = changes.filter((each) => each.action === "conflict").length;
  const count = changes.filter((each) => each.action !== "keep").length;
  let summary = `${count} ${count === 1 ? "change" : "changes"} to “${app.name}”. Nothing has been changed yet.`;
  if (!count) summary = `There is nothing to change in “${app.name}”.`;
  if (conflicts) {
    summary = `${conflicts} of these changed both here and in the files, so nothing was imported. ` +
      "Cancel to keep what is here, or replace it with the files. A journey or skill that is replaced stays in its history. " +
      "One that is removed is gone for good, as is the value of a secret.";
  }
  enter(conflicts ? "force" : count ? "apply" : "look");
  place.replaceChildren(make("p", { class: conflicts ? "notice bad" : "notice" }, summary), make("ul", { class: "changes" }, ...changes.map(drawChange)));
  if (warnings.length) place.append(make("p", { class: "notice bad" }, warnings.join("\n")));
  if (place.querySelector(".diff")) place.append(make("small", {}, "A line that starts with − is here now. One with + comes from the files."));
}

/**
 * A project's faults are keyed by the paths of its files, which the form has no fields for.
 * @param {Fault} fault
 * @returns {never}
 */
function nameTheFiles(fault) {
  for (const [path, message] of Object.entries(fault.fields)) {
    if (path !== "body" && !form.elements.namedItem(path) && !message.includes(path)) fault.fields[path] = `${path}: ${message}`;
  }
  enter("look");
  throw fault;
}

onSubmit(form, async () => {
  const file = zip.files?.[0];
  if (!file) throw new Fault(422, { error: "Choose a zip file first." });
  const { name, url } = valuesOf(form);
  const options = { app: form.dataset.app, name, url, dry_run: stage === "look", force: stage === "force" };
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
  /** @type {Report} */
  const report = await call("POST", `/import?${query}`, file).catch(nameTheFiles);
  if (!report.applied) return show(report);
  toastOnNextPage("The project is imported.");
  return `/apps/${report.app.id}`;
});

form.addEventListener("input", () => enter("look"));
zip.addEventListener("change", () => zip.files?.length && form.requestSubmit());
find("#import", HTMLDialogElement).addEventListener("close", () => {
  form.reset();
  enter("look");
});
