// Ticking journeys in their list, and what can be done to the ticked ones.

import { call } from "./api.js";
import { find, on } from "./dom.js";
import { journeys } from "./manage-preview.js";
import { ticked } from "./manage-run.js";
import { toast } from "./notices.js";

/** @type {Record<string, string>} */
const outcomes = {
  tag: "Tagged", untag: "Took the tag off", enable: "Enabled", disable: "Disabled",
  quarantine: "Quarantined", unquarantine: "Ended the quarantine of", delete: "Deleted",
};

function boxes() {
  return [...document.querySelectorAll("input")].filter((input) => input.name === "journey");
}

function draw() {
  const total = Number(find("#bulk", HTMLElement).dataset.total);
  const shown = boxes();
  for (const box of shown) box.checked = ticked.has(box.value);
  const all = find("#tick-page", HTMLInputElement);
  all.checked = shown.every((box) => box.checked);
  all.indeterminate = !all.checked && ticked.size > 0;
  find("#ticked-count", HTMLElement).textContent = ticked.size ? `${ticked.size} of ${total} selected` : journeys(total);
  find("#tick-matching", HTMLElement).hidden = !all.checked || ticked.size >= total;
  find("#bulk-actions", HTMLElement).hidden = !ticked.size;
  for (const button of document.querySelectorAll("button")) {
    const action = button.dataset.bulk;
    if (!action) continue;
    button.dataset.body = JSON.stringify({ action, ids: [...ticked] });
    button.dataset.done = `${outcomes[action]} ${journeys(ticked.size)}.`;
    if (action === "delete") button.dataset.confirm = `Delete ${journeys(ticked.size)}? Past runs stay, but the steps cannot be brought back.`;
  }
}

/** Ticks what the filters match on every page. */
async function tickMatching() {
  const query = new URLSearchParams([...new URLSearchParams(location.search)].filter(([, value]) => value));
  query.set("per_page", "500");
  const ids = [];
  for (let page = 1, more = true; more; page++) {
    query.set("page", String(page));
    const list = await call("GET", `/apps/${find("#bulk", HTMLElement).dataset.app}/journeys?${query}`);
    for (const { id } of list.items) ids.push(id);
    more = page * list.per_page < list.total;
  }
  for (const id of ids) ticked.add(id);
  draw();
  find("#tick-page", HTMLElement).focus();
}

on("change", "[name=journey]", (box) => {
  const id = box.getAttribute("value") ?? "";
  if (box.matches(":checked")) ticked.add(id);
  else ticked.delete(id);
  draw();
});
on("change", "#tick-page", (all) => {
  ticked.clear();
  if (all.matches(":checked")) for (const box of boxes()) ticked.add(box.value);
  draw();
});
on("click", "#tick-matching", () => tickMatching().catch((fault) => toast(fault.message, { bad: true })));

if (document.querySelector("#bulk")) {
  document.addEventListener("refreshed", draw);
  // A browser restores ticks when one goes back, and they would not be counted.
  addEventListener("pageshow", draw);
}
