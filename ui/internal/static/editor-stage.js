import { find } from "./dom.js";
import { Screen } from "./screen.js";
import { badge } from "./status.js";

/** The panel beside the steps. It shows one thing at a time: a run, a session or nothing. */
export class Stage {
  screen = new Screen(find("#picture", HTMLElement));
  #element = find("#stage", HTMLElement);
  #holder = new AbortController();

  /**
   * Ends what the stage was showing, and shows the parts whose data-during has the mode.
   * @param {"idle" | "run" | "session"} mode
   * @returns {AbortSignal} aborted when the stage is next taken
   */
  take(mode) {
    this.#holder.abort();
    this.#holder = new AbortController();
    this.screen.stop();
    this.screen.onPick = null;
    this.screen.outline(null);
    for (const part of /** @type {NodeListOf<HTMLElement>} */ (this.#element.querySelectorAll("[data-during]"))) {
      part.hidden = !part.dataset.during?.split(" ").includes(mode);
    }
    this.say("");
    if (mode !== "idle") this.#element.scrollIntoView({ block: "nearest" });
    return this.#holder.signal;
  }

  /**
   * @param {string} status empty for none
   * @param {string} [text]
   */
  say(status, text = "") {
    find("#verdict", HTMLElement).replaceChildren(status && badge(status));
    const news = find("#stage-news", HTMLElement);
    news.textContent = text;
    news.dataset.status = status;
  }

  /** @param {unknown} fault says why nothing could start */
  refuse(fault) {
    const { message, fields = {} } = /** @type {import("./api.js").Fault} */ (fault);
    this.take("idle");
    this.say("indeterminate", Object.values(fields).join("\n") || message);
  }
}
