// Importing test cases: a preview that follows the file and its mapping, then the import.

import { call, Fault } from "./api.js";
import { find, make } from "./dom.js";
import { clearFaults, showFault } from "./forms.js";
import { onSubmit } from "./manage-submit.js";
import { toastOnNextPage } from "./notices.js";

/** @typedef {{line?: number, text: string}} Remark */
/** @typedef {{name: string, role?: string, samples?: string[]}} Column */
/** @typedef {{action: string, case_id?: string, name: string, steps: number, checks: number, shown?: (string | object)[]}} Case */
/**
 * @typedef {{format: string, sheets?: string[], sheet?: string, columns?: Column[], problem?: Remark,
 *   counts: Record<string, number>, cases: Case[], warnings: Remark[]}} Report
 */

/** @type {Record<string, {word: string, tone: string}>} in the order that they are listed */
const actions = {
  conflict: { word: "In conflict", tone: "failed" },
  changed: { word: "Changed", tone: "running" },
  new: { word: "New", tone: "passed" },
  kept: { word: "Edited here, kept", tone: "" },
  unchanged: { word: "Unchanged", tone: "" },
};
const roles = {
  title: "Title", step: "Step", expected: "Expected result", id: "Case id", data: "Test data",
  preconditions: "Preconditions", description: "Description", tags: "Tags", folder: "Folder",
};
const casesListed = 200;

const form = find("#cases-form", HTMLFormElement);
const chooser = find("#cases-file", HTMLInputElement);
const force = find("#cases-force", HTMLInputElement);
const button = find("#cases-import", HTMLButtonElement);
const [summary, buttons, replace, mapping, preview] =
  ["summary", "actions", "replace", "mapping", "preview"].map((name) => find(`#cases-${name}`, HTMLElement));

/** @type {Map<string, string>} the columns that were chosen by hand, by role */
const chosen = new Map();
let sheet = "";
/** Counts the previews, so that a slow one does not cover a later one. */
let asked = 0;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Remark} remark */
const worded = ({ line, text }) => (line ? `Line ${line}: ${text}.` : `${text[0].toUpperCase()}${text.slice(1)}.`);

/**
 * @param {boolean} dryRun
 * @returns {Promise<Report>}
 */
async function send(dryRun) {
  const file = chooser.files?.[0];
  if (!file) throw new Fault(422, { fields: { file: "Choose a file first." } });
  if (file.size > Number(form.dataset.most)) throw new Fault(413, { fields: { file: "The file is larger than 50 MB. Export fewer cases at a time." } });
  if (!file.size) throw new Fault(422, { fields: { file: "The file is empty." } });
  const query = new URLSearchParams({ file: file.name, sheet, dry_run: String(dryRun), force: String(!dryRun && force.checked) });
  for (const [role, column] of chosen) query.append("map", `${role}=${column}`);
  return call("POST", `/apps/${form.dataset.app}/cases?${query}`, file);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string[]} options of which "" stands for none
 * @param {string} value
 * @param {string[]} hints
 * @param {(value: string) => void} choose
 */
function drawChoice(id, label, options, value, hints, choose) {
  const select = make("select", { id }, ...options.map((option) => make("option", { value: option }, option || "No column")));
  select.value = value;
  select.addEventListener("change", async () => {
    choose(select.value);
    await look();
    document.getElementById(id)?.focus();
  });
  return make("div", { class: "field" }, make("label", { for: id }, label), select, ...hints.map((hint) => make("small", { title: hint }, hint)));
}

/** @param {Report} report */
function drawMapping({ sheets = [], sheet: read = "", columns = [], problem, format }) {
  const fields = Object.entries(columns.length ? roles : {}).map(([role, label]) => {
    const [column, ...more] = columns.filter((each) => (chosen.has(role) ? each.name === chosen.get(role) : each.role === role))
      .sort((a, b) => Number(!a.samples) - Number(!b.samples));
    const hints = [...(column?.samples ?? []), ...(more.length ? [`Also read: ${more.map((each) => each.name).join(", ")}`] : [])];
    return drawChoice(`role-${role}`, label, ["", ...columns.map((each) => each.name)], column?.name ?? "", hints, (name) => chosen.set(role, name));
  });
  if (sheets.length > 1) {
    fields.unshift(drawChoice("sheet", "Sheet", sheets, read, [], (name) => {
      sheet = name;
      chosen.clear();
    }));
  }
  if (!fields.length) return [];
  const details = make("details", { class: "card padded" }, make("summary", {}, "Columns"), make("div", { class: "case-roles" }, ...fields));
  // A known tool's export needs no mapping.
  details.open = Boolean(problem) || chosen.size > 0 || sheets.length > 1 || !format.includes(" ");
  return [details];
}

/** @param {Case} found */
function drawCase({ action, case_id: id = "", name, steps, checks, shown }) {
  const lines = (shown ?? []).map((step) => make("li", {}, typeof step === "string" ? step : JSON.stringify(step)));
  return make("tr", {},
    make("td", {}, make("span", { class: "badge", "data-status": actions[action].tone }, actions[action].word)),
    make("td", { class: "case-count" }, id),
    make("td", {}, lines.length ? make("details", {}, make("summary", {}, name), make("ol", { class: "case-list" }, ...lines)) : name),
    make("td", { class: "case-count soft" }, `${counted(steps - checks, "action")}, ${counted(checks, "check")}`));
}

/** @param {Report} report */
function show(report) {
  const { format, problem, counts, cases, warnings } = report;
  mapping.replaceChildren(...drawMapping(report));
  preview.replaceChildren();
  buttons.hidden = Boolean(problem);
  if (problem) return summary.replaceChildren(make("p", { class: "notice bad" }, worded({ ...problem, text: problem.text.replace(/, as in --map .*/s, "") })));

  const tally = Object.keys(actions).filter((action) => counts[action]).map((action) => `${counts[action].toLocaleString("en")} ${actions[action].word.toLowerCase()}`);
  summary.replaceChildren(make("p", { class: "notice" }, `${counted(cases.length, "case")} found in this ${format} file: ${tally.join("; ")}.`));
  replace.hidden = !counts.conflict;
  force.onchange = () => {
    const count = (counts.new ?? 0) + (counts.changed ?? 0) + (force.checked ? counts.conflict ?? 0 : 0);
    button.textContent = count ? `Import ${counted(count, "case")}` : "Nothing to import";
    button.disabled = !count;
  };
  force.checked = false;
  force.dispatchEvent(new Event("change"));
  if (warnings.length) {
    preview.append(make("details", { class: "card padded", open: "" }, make("summary", {}, counted(warnings.length, "warning")),
      make("ul", { class: "case-list", tabindex: "0" }, ...warnings.map((warning) => make("li", {}, worded(warning))))));
  }
  const listed = Object.keys(actions).flatMap((action) => cases.filter((each) => each.action === action)).slice(0, casesListed);
  const head = make("thead", {}, make("tr", {}, ...["Import", "Id", "Case", "Steps"].map((title) => make("th", {}, title))));
  preview.append(make("div", { class: "card" }, make("table", {}, head, make("tbody", {}, ...listed.map(drawCase)))));
  if (cases.length > listed.length) preview.append(make("p", { class: "soft" }, `And ${counted(cases.length - listed.length, "more case")}.`));
}

async function look() {
  const turn = ++asked;
  clearFaults(form);
  buttons.hidden = true;
  summary.replaceChildren(make("p", { class: "notice" }, "Reading the file…"));
  try {
    const report = await send(true);
    if (turn === asked) show(report);
  } catch (fault) {
    if (turn !== asked) return;
    for (const place of [summary, mapping, preview]) place.replaceChildren();
    showFault(form, fault);
  }
}

chooser.addEventListener("change", () => {
  chosen.clear();
  sheet = "";
  look();
});

onSubmit(form, async () => {
  const { counts } = await send(false);
  toastOnNextPage(`Imported ${counted((counts.new ?? 0) + (counts.changed ?? 0), "case")}.`);
  return `/apps/${form.dataset.app}/journeys`;
});
