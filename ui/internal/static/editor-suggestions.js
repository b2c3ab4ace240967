/** @import {Draft, SavedSentence} from "./editor-draft.js" */
/** @import {Saver} from "./editor-save.js" */
/** @import {Accepted} from "./editor-types.js" */
import { call } from "./api.js";
import { find } from "./dom.js";
import { parseExactly } from "./editor-json.js";
import { confirmed, toast } from "./notices.js";
import { refresh } from "./regions.js";

/**
 * Puts the cards that the server draws under their steps, and has their buttons act on the draft.
 * @param {Draft} draft
 * @param {Saver} saver
 */
export function offerSuggestions(draft, saver) {
  /** @type {Map<string, {sentence: SavedSentence, card: Element, drawn: string}>} by the suggestion's id */
  let offers = new Map();
  /** @type {Set<string>} settled here, though a page that was asked for earlier may still have them */
  const settled = new Set();

  function place() {
    const templates = [...find("#suggestions", HTMLElement).querySelectorAll("template")];
    // Rows of an older revision would be the wrong ones, and the page of the newer one is on its way.
    if (templates.some(({ dataset }) => Number(dataset.revision) < draft.revision)) return;
    const before = offers;
    offers = new Map();
    for (const { dataset, content, innerHTML: drawn } of templates) {
      const { id = "", step = "" } = dataset;
      const sentence = draft.savedSentence({ revision: Number(dataset.revision), row: Number(dataset.row), step });
      if (!sentence || settled.has(id)) continue;
      const kept = before.get(id);
      offers.set(id, { sentence, drawn, card: kept?.drawn === drawn ? kept.card : document.importNode(find("section", HTMLElement, content), true) });
    }
    for (const [id, { card }] of before) if (offers.get(id)?.card !== card) card.remove();
    show();
  }

  function show() {
    for (const [id, { sentence, card }] of offers) {
      if (sentence.stands() && !settled.has(id)) sentence.notes.showSuggestion(card);
      else card.remove();
    }
  }

  /**
   * @param {string} id
   * @param {DOMStringMap} button as forms.js reads it
   */
  async function send(id, { api = "", body = "{}" }) {
    /** @type {Partial<Accepted>} */
    const { suggestions = [], entries = [] } = await call("POST", api.split(" ")[1], JSON.parse(body), parseExactly);
    for (const each of [{ id }, ...suggestions]) settled.add(each.id);
    const entry = entries.find((each) => each.id === draft.id);
    if (entry) draft.takeAccepted(entry, suggestions.filter((each) => each.entry.id === draft.id));
  }

  draft.form.addEventListener("click", async (event) => {
    const button = event.target instanceof Element && event.target.closest(".suggestion button");
    const [id, offer] = [...offers].find(([, { card }]) => button && card.contains(button)) ?? [];
    if (!(button instanceof HTMLElement) || !id || !offer) return;
    // Left to itself, the button would reload the page.
    event.stopPropagation();
    const { card, sentence } = offer;
    const { confirm, yes, done = "" } = button.dataset;
    if (card.ariaBusy || (confirm && !(await confirmed(confirm, yes)))) return;
    card.ariaBusy = "true";
    const position = draft.rows.findIndex((row) => row.notes === sentence.notes);
    try {
      await saver.inTurn(() => send(id, button.dataset));
      show();
      if (document.activeElement === document.body) (draft.rows[position] ?? find("#expect", HTMLElement)).focus();
      toast(done);
    } catch (fault) {
      toast(/** @type {Error} */ (fault).message, { bad: true });
    }
    card.ariaBusy = null;
    refresh().catch(() => {});
  });
  draft.form.addEventListener("input", show);
  document.addEventListener("refreshed", place);
  place();
}
