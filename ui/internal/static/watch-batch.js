// The page of a batch. Its regions refresh by themselves; this keeps the screen on a run that is going.

import { on } from "./dom.js";
import { refresh } from "./regions.js";
import { Screen } from "./screen.js";
import { tick } from "./watch-clock.js";

/** @param {HTMLElement} section */
function follow(section) {
  const screen = new Screen(section);
  /** @type {Set<string>} */
  const ended = new Set();
  let watched = "";

  /** @param {string} id */
  function watch(id) {
    watched = id;
    screen.watch(`/runs/${id}/live`, ({ type }) => {
      if (type !== "ended") return;
      ended.add(id);
      refresh().catch(() => {}); // The next refresh asks again.
    });
  }

  function choose() {
    if (!document.querySelector("[data-live]")) {
      screen.stop();
      section.remove();
      return;
    }
    const buttons = [...section.querySelectorAll("button")].filter((button) => "watch" in button.dataset);
    const next = buttons.find(({ value }) => !ended.has(value));
    if (next && (!watched || ended.has(watched))) watch(next.value);
    for (const button of buttons) button.ariaPressed = String(button.value === watched);
  }

  on("click", "[data-watch]", (button) => {
    watch(button.getAttribute("value") ?? "");
    choose();
  });
  document.addEventListener("refreshed", choose);
  choose();
}

document.addEventListener("refreshed", tick);
const section = document.getElementById("batch-screen");
if (section) follow(section);
