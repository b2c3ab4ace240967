/** @import {Outcome, Reading} from "./editor-types.js" */
import { make } from "./dom.js";
import { statusIcon } from "./status.js";

/** @type {Record<string, [name: string, meaning: string]>} */
const ways = {
  literal: ["Literal", "Approxima understands every word, so no model is needed."],
  replay: ["Recorded", "It was worked out on an earlier run, and is replayed with no model."],
  model: ["Needs the model", "A model works it out on the page."],
};

let made = 0;

/** What is said under a sentence: how it would be done, how it went, and what is suggested for it. */
export class Notes {
  /** @type {Reading | undefined} */
  reading;
  /** The status of the last run, to be put beside the sentence. */
  mark = make("span", { class: "outcome" });
  /** Says that no model is needed, for a row to put beside its sentence. */
  badge = make("span", { class: "way" });
  #way = make("p", { class: "reading" });
  #problem = make("p", { class: "error" });
  #barred = make("p", { class: "reason", "data-status": "indeterminate" });
  #reason = make("p", { class: "reason" });
  #inSkill = make("p", { class: "in-skill" });
  element = make("div", { class: "notes", id: `notes-${++made}` }, this.#way, this.#problem, this.#barred, this.#reason, this.#inSkill);
  /** Holds a suggestion, which is too long to be part of the sentence's description. */
  offer = make("div", { class: "offer" });
  /** The page of the skill that it is about, if any. */
  skillAddress = "";

  /** @param {Element} card */
  showSuggestion(card) {
    if (card.parentElement !== this.offer) this.offer.replaceChildren(card);
  }

  /** @param {Reading} [reading] */
  showReading(reading) {
    const before = this.reading;
    this.reading = reading;
    const { by = "", detail = "", problem = "", suggestions = 0 } = reading ?? {};
    if (suggestions !== (before?.suggestions ?? 0)) {
      const words = `This skill has ${suggestions === 1 ? "a suggestion" : `${suggestions} suggestions`}`;
      this.#inSkill.replaceChildren(suggestions ? make("a", { href: this.skillAddress }, words) : "");
    }
    this.showProblem(problem);
    if (before && by === before.by && detail === (before.detail ?? "")) return;
    this.#way.replaceChildren();
    this.badge.replaceChildren();
    this.#way.classList.toggle("plan", by !== "model");
    if (!ways[by]) return;
    const [name, meaning] = ways[by];
    const badge = make("span", { class: "badge", "data-by": by, title: meaning }, name);
    this.#way.append(badge, " ", make("span", { title: detail }, detail));
    if (by !== "model") this.badge.append(badge.cloneNode(true));
  }

  /** @param {boolean} isBarred */
  showBarred(isBarred) {
    const words = isBarred ? "This runs on the server's machine or opens its files. It has no verdict until the server is started with --allow-scripts." : "";
    if (this.#barred.textContent !== words) this.#barred.textContent = words;
  }

  /** @param {string} problem */
  showProblem(problem) {
    if (this.#problem.textContent !== problem) this.#problem.textContent = problem;
  }

  /** @param {Outcome} [outcome] */
  showOutcome(outcome) {
    const { status = "", reason = "" } = outcome ?? {};
    this.mark.replaceChildren(status && statusIcon(status));
    this.#reason.dataset.status = status;
    this.#reason.textContent = status === "failed" || status === "indeterminate" ? reason : "";
  }
}
