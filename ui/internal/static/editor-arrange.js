// Adding, moving and deleting rows, by key and by button.

/** @import {Draft} from "./editor-draft.js" */
/** @import {Row} from "./editor-row.js" */
import { find, on } from "./dom.js";
import { rowOf } from "./editor-row.js";

const announcer = find("#step-news", HTMLElement);
const undo = find("#undo-delete", HTMLButtonElement);

/** @param {string} news for a screen reader */
export function announce(news) {
  announcer.textContent = news;
}

/** @param {Row} row */
export function announcePlace({ number, list }) {
  announce(list.key === "steps" && !list.owner ? `Now step ${number} of ${list.rows.length}` : `Now step ${number}. ${list.name}`);
}

/**
 * In a sentence that wraps, an arrow moves through its lines before it leaves.
 * @param {HTMLElement} control
 * @param {number} direction
 */
function leaves(control, direction) {
  if (!(control instanceof HTMLTextAreaElement)) return true;
  const wraps = control.clientHeight >= 2 * parseFloat(getComputedStyle(control).lineHeight);
  return !wraps || (direction < 0 ? control.selectionStart === 0 : control.selectionEnd === control.value.length);
}

/**
 * Moves a row one place: past a neighbour, into one that holds steps, or out at the end of its list.
 * @param {Row} row
 * @param {number} direction
 */
function shift(row, direction) {
  const { list } = row;
  const { owner } = list;
  const isDown = direction > 0;
  const neighbour = list.rows[list.rows.indexOf(row) + direction];
  const entered = neighbour ? neighbour.lists.at(isDown ? 0 : -1) : owner?.lists[owner.lists.indexOf(list) + direction];
  const passed = neighbour ?? owner;
  if (entered) entered.adopt(row, isDown ? entered.rows[0] : undefined);
  else if (passed) passed.list.adopt(row, isDown ? passed.list.rows[passed.list.rows.indexOf(passed) + 1] : passed);
  announcePlace(row);
}

/**
 * @param {Draft} draft
 * @param {Row} row
 */
function remove(draft, row) {
  const { list, number } = row;
  const index = list.rows.indexOf(row);
  list.remove(row);
  list.rows[Math.max(index - 1, 0)].focus();
  announce(`Deleted step ${number}`);
  if (row.blank) return;
  undo.hidden = false;
  undo.onclick = () => {
    undo.hidden = true;
    const home = list.element.isConnected ? list : draft.list;
    home.adopt(row, home.rows[index]);
    row.focus();
  };
}

/**
 * Enter in a blank row at the end of an inner list leaves that list.
 * @param {Row} row
 * @param {boolean} before
 * @returns {void}
 */
function openLine(row, before) {
  const { list } = row;
  const { owner } = list;
  if (owner && row.blank && row === list.last) {
    const next = owner.lists[owner.lists.indexOf(list) + 1];
    if (list.rows.length > 1) list.remove(row);
    return next ? next.rows[0].focus() : openLine(owner, false);
  }
  const place = list.rows.indexOf(row) + (before ? 0 : 1);
  (list.rows[place]?.blank ? list.rows[place] : list.insert(place, [""])[0]).focus();
}

/**
 * @param {Draft} draft
 * @param {Row} row
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used
 */
function press(draft, row, { key, target, altKey, shiftKey, ctrlKey, metaKey, repeat }) {
  const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (shiftKey || ctrlKey || metaKey) return false;
  if (direction && altKey) {
    shift(row, direction);
  } else if (direction) {
    const rows = row.outermost.list.all;
    const next = rows[rows.indexOf(row) + direction];
    if (!next || !leaves(row.control, direction)) return false;
    next.focus();
  } else if (key === "Enter" && altKey) {
    find('[data-action="more"]', HTMLElement, row.head).click();
  } else if (!(target instanceof HTMLTextAreaElement)) {
    return false;
  } else if (key === "Enter") {
    openLine(row, target.selectionEnd === 0 && !row.blank);
  } else if (key === "Backspace" && target.value === "" && !repeat && row.list.rows.length > 1) {
    // A key that is held down stops at the empty row, and does not eat the steps above.
    remove(draft, row);
  } else {
    return false;
  }
  return true;
}

/** @param {Draft} draft */
export function arrangeRows(draft) {
  on("keydown", ".step-head", (head, event) => {
    const row = rowOf(head);
    if (row && !event.defaultPrevented && !event.isComposing && press(draft, row, event)) event.preventDefault();
  });
  // Enter goes on to the next row, as it does in a sentence, and Escape back to the title.
  on("keydown", ".step > .fields", (fields, event) => {
    const row = rowOf(fields);
    if (!row || event.defaultPrevented || event.isComposing) return;
    if (event.key === "Escape") row.focus();
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (row.lists.length) row.lists[0].rows[0].focus();
    else openLine(row, false);
  });
  on("click", ".step [data-action]", (button) => {
    const row = rowOf(button);
    const { action } = button.dataset;
    if (row && action === "remove") remove(draft, row);
    if (row && (action === "up" || action === "down")) shift(row, action === "up" ? -1 : 1);
  });
  on("click", "#add-step", () => draft.list.addAfter(draft.list.last, [""]).focus());
}
