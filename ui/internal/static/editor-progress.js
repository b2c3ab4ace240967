/** @import {Sentence} from "./editor-draft.js" */
/** @import {Outcome} from "./editor-types.js" */

/** Ticks the editor's sentences as the steps of a run end. A skill's row stands for several of those. */
export class Progress {
  #sentences;
  /** @type {(Outcome | undefined)[]} by a step's index in the run */
  #outcomes = [];

  /** @param {Sentence[]} sentences */
  constructor(sentences) {
    this.#sentences = sentences;
  }

  /** @param {{type: string, index: number, status?: string, step?: Outcome}} update */
  follow({ type, index, status = "", step }) {
    if (type === "step_started") this.#set(index, { status: "running" });
    if (type === "step_ended") this.#set(index, step);
    if (type !== "ended" && type !== "ready") return;
    // Nothing is left spinning, and a step that never ended has not passed.
    this.#outcomes.forEach((outcome, each) => {
      if (outcome?.status === "running") this.#set(each, { status: status === "cancelled" ? status : "indeterminate" });
    });
    this.#sentences = [];
  }

  /**
   * @param {number} index
   * @param {Outcome | undefined} outcome
   */
  #set(index, outcome) {
    this.#outcomes[index] = outcome;
    for (const { notes, reading, stands } of this.#sentences) {
      if (!reading || index < reading.first || index >= reading.first + reading.count || !stands()) continue;
      const parts = Array.from({ length: reading.count }, (_, offset) => this.#outcomes[reading.first + offset] ?? { status: "running" });
      notes.showOutcome(parts.find((part) => part.status !== "passed") ?? parts[0]);
    }
  }
}
