// The form of a suite, which shows what it will run and when.

import { call, Fault } from "./api.js";
import { find, make, on } from "./dom.js";
import { valuesOf } from "./forms.js";
import { describeSelection, preview } from "./manage-preview.js";
import { onSubmit } from "./manage-submit.js";
import { toastOnNextPage } from "./notices.js";
import { notifications } from "./notifications.js";

const form = find("#suite-form", HTMLFormElement);
const schedule = find("#suite-schedule", HTMLInputElement);
const timezone = find("#suite-timezone", HTMLInputElement);
const search = find("#suite-search", HTMLInputElement);

/** @type {{journeys?: {journey_id: string, credential?: string}[]}} */
const saved = JSON.parse(form.dataset.fields ?? "");

const overrides = new Map([...form.querySelectorAll("select")].map((select) => [select.dataset.override, select]));

/** Only a ticked journey gets the options, since an app may have thousands of journeys. */
function offerCredentials() {
  for (const id of valuesOf(form).journeys ?? []) {
    const select = overrides.get(id);
    if (select?.length !== 1) continue;
    select.append(find("#suite-credentials", HTMLTemplateElement).content.cloneNode(true));
    select.value = saved.journeys?.find((entry) => entry.journey_id === id)?.credential ?? "";
  }
}

/** @returns {{journey_ids: string[], tags: string[], environment: string}} */
function selection() {
  const { scope, journeys = [], tags = [], environment } = valuesOf(form);
  if (scope === "all") return { journey_ids: [], tags: [], environment };
  // To the server, a suite that names nothing holds everything.
  if (!journeys.length && !tags.length) throw new Fault(422, { fields: { scope: "Tick at least one journey or tag." } });
  return { journey_ids: journeys, tags, environment };
}

const showSelection = preview(find("#suite-selection", HTMLElement), async () => describeSelection(form.dataset.app, selection()));

/** @param {string} time in RFC 3339, whose clock is that of the suite's zone */
function asOnItsClock(time) {
  return new Date(`${time.slice(0, 19)}Z`).toLocaleString("en-GB", {
    timeZone: "UTC", weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit",
  });
}

const showTimes = preview(find("#suite-times", HTMLElement), async () => {
  const typed = { schedule: schedule.value.trim(), timezone: timezone.value.trim() };
  for (const button of form.querySelectorAll("[data-preset]")) button.ariaPressed = String(button.getAttribute("data-preset") === typed.schedule);
  if (!typed.schedule) return [make("p", { class: "soft" }, "With no schedule, the suite runs only when you ask.")];
  /** @type {{next: string[]}} */
  const { next } = await call("GET", `/schedule?${new URLSearchParams(typed)}`);
  return [
    make("h3", {}, `Next runs, in ${typed.timezone || "UTC"}`),
    make("ul", {}, ...next.map((time) => make("li", {}, make("time", { datetime: time }, asOnItsClock(time))))),
  ];
});

on("click", "[data-preset]", (button) => {
  schedule.value = button.dataset.preset ?? "";
  showTimes();
});
schedule.addEventListener("input", showTimes);
timezone.addEventListener("input", showTimes);
on("change", "[name=scope], [name=environment], #suite-choice [type=checkbox]", () => {
  find("#suite-choice", HTMLElement).hidden = valuesOf(form).scope === "all";
  offerCredentials();
  showSelection();
});
search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  for (const line of form.querySelectorAll(".pick")) line.toggleAttribute("hidden", !line.firstElementChild?.textContent?.toLowerCase().includes(wanted));
});
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

onSubmit(form, async () => {
  const { name, paused } = valuesOf(form);
  const { journey_ids, tags, environment } = selection();
  const fields = {
    ...saved, name, paused, tags, environment,
    journeys: journey_ids.map((id) => ({ journey_id: id, credential: overrides.get(id)?.value })),
    schedule: schedule.value.trim(), timezone: timezone.value.trim(), notify: notifications(),
  };
  const { app, suite } = form.dataset;
  const { id } = await (suite ? call("PUT", `/suites/${suite}`, fields) : call("POST", `/apps/${app}/suites`, fields));
  toastOnNextPage("Saved.");
  return `/suites/${id}`;
});

timezone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
find("#timezones", HTMLElement).append(...["UTC", ...Intl.supportedValuesOf("timeZone")].map((value) => make("option", { value })));
offerCredentials();
showSelection();
showTimes();
