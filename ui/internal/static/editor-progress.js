/** @import {Sentence} from "./editor-snapshot.js" */
/** @import {Outcome} from "./editor-types.js" */
import { showOutcomes } from "./editor-outcomes.js";

/** Ticks the editor's sentences as the steps of a run end. A skill's row stands for several of those. */
export class Progress {
  #sentences;
  #lead;
  #over = false;
  /** @type {(Outcome | undefined)[]} by a step's index in the run */
  #outcomes = [];

  /**
   * @param {Sentence[]} sentences
   * @param {number} [lead] how many steps the run has before theirs
   */
  constructor(sentences, lead = 0) {
    this.#sentences = sentences;
    this.#lead = lead;
  }

  /** @param {string} [reason] of a run, which has a number for a skill's start, the closing check and each step that cleans up */
  renumber(reason = "") {
    return reason.replace(/^Step (\d+)(?=[:,])/, (whole, number) => {
      const index = number - 1 - this.#lead;
      const [sentence] = this.#at(index);
      const intoSkill = index - (sentence?.reading?.first ?? index);
      return sentence?.name.replace(/\d+$/, (first) => String(Number(first) + intoSkill)) ?? whole;
    });
  }

  /** The notes of the first sentence that did not pass. */
  get stoppedAt() {
    return this.#at(this.#outcomes.findIndex((outcome) => outcome && outcome.status !== "passed"))[0]?.notes;
  }

  /** @param {{type: string, index: number, status?: string, step?: Outcome}} update */
  follow({ type, index, status = "", step }) {
    if (this.#over) return;
    if (type === "step_started") this.#set(index - this.#lead, { status: "running" });
    if (type === "step_ended") this.#set(index - this.#lead, step);
    if (type !== "ended" && type !== "ready") return;
    // Nothing is left spinning, and a step that never ended has not passed.
    this.#outcomes.forEach((outcome, each) => {
      if (outcome?.status === "running") this.#set(each, { status: status === "cancelled" ? status : "indeterminate" });
    });
    this.#over = true;
  }

  /** @param {number} index */
  #at(index) {
    return this.#sentences.filter(({ reading }) => reading && index >= reading.first && index < reading.first + reading.count);
  }

  /**
   * @param {number} index
   * @param {Outcome | undefined} outcome
   */
  #set(index, outcome) {
    this.#outcomes[index] = outcome;
    for (const sentence of this.#at(index)) {
      const { reading } = sentence;
      if (!reading) continue;
      const parts = Array.from({ length: reading.count }, (_, offset) => this.#outcomes[reading.first + offset] ?? { status: "running" });
      showOutcomes(sentence, parts);
    }
  }
}
