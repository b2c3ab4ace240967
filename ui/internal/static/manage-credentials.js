// Trying a credential, and the command that captures its login.

import { call, closeSession } from "./api.js";
import { find, on } from "./dom.js";
import "./manage-edit.js";
import { toast } from "./notices.js";
import { refresh } from "./regions.js";
import { Screen } from "./screen.js";

function offerCapture() {
  const environment = find("#capture-environment", HTMLSelectElement);
  const command = find("#capture-command", HTMLElement);
  let beginning = "";
  const draw = () => (command.textContent = `${beginning} --env ${environment.selectedOptions[0].dataset.word} --server ${location.origin}`);
  environment.addEventListener("change", draw);
  on("click", "[data-capture]", (button) => {
    beginning = button.dataset.capture ?? "";
    draw();
    find("#capture", HTMLDialogElement).showModal();
  });
  on("click", "#capture-copy", async (button) => {
    getSelection()?.selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain http has no clipboard.
      toast("The command is selected. Copy it with Ctrl+C or ⌘C.");
    }
  });
  find("#capture", HTMLDialogElement).addEventListener("close", () => (find("#capture-copy", HTMLElement).textContent = "Copy the command"));
}

function offerTrial() {
  const dialog = find("#trial", HTMLDialogElement);
  const environment = find("#trial-environment", HTMLSelectElement);
  const outcome = find("#trial-outcome", HTMLElement);
  const start = find("#trial-start", HTMLButtonElement);
  const screen = new Screen(dialog);
  let id = "";
  let trial = new AbortController();

  /**
   * @param {string} text
   * @param {"" | "good" | "bad" | "warning"} [tone]
   */
  function say(text, tone = "") {
    outcome.textContent = text;
    outcome.className = `notice ${tone}`;
    start.disabled = Boolean(text) && !tone;
  }

  async function begin() {
    trial.abort();
    const { signal } = (trial = new AbortController());
    say("Signing in…");
    let path;
    try {
      path = `/sessions/${(await call("POST", `/credentials/${id}/try`, { environment: environment.value })).id}`;
    } catch (fault) {
      const { message, fields = {} } = /** @type {import("./api.js").Fault} */ (fault);
      if (!signal.aborted) say(Object.values(fields).join("\n") || message, "bad");
      return;
    }
    if (signal.aborted) return closeSession(path);
    signal.addEventListener("abort", () => closeSession(path));
    find(".screen", HTMLElement, dialog).hidden = false;
    screen.watch(`${path}/live`, ({ type, status, text = "" }) => {
      if (!start.disabled) return;
      if (type === "waiting") say(text);
      else if (type === "started") say("Signing in…");
      else if (type === "ready" && status === "passed") say("It works: the browser is signed in.", "good");
      else if (type === "ready" || type === "ended") say(text || "The browser was closed.", status === "failed" ? "bad" : "warning");
    });
  }

  on("click", "[data-try]", (button) => {
    id = button.dataset.try ?? "";
    find("h2", HTMLElement, dialog).textContent = `Try ${button.dataset.name}`;
    find(".screen", HTMLElement, dialog).hidden = true;
    say("");
    dialog.showModal();
    // With a choice, the password must not go to the wrong place first.
    if (environment.length === 1) begin();
  });
  start.addEventListener("click", begin);
  addEventListener("pagehide", () => trial.abort());
  dialog.addEventListener("close", () => {
    screen.stop();
    trial.abort();
    refresh();
  });
}

if (document.querySelector("#credentials")) {
  offerCapture();
  offerTrial();
}
