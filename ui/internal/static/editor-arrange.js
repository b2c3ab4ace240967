// Adding, moving and deleting rows, by key and by button.

/** @import {StepList} from "./editor-list.js" */
/** @import {Row} from "./editor-row.js" */
import { find, on } from "./dom.js";

const announcer = find("#step-news", HTMLElement);
const undo = find("#undo-delete", HTMLButtonElement);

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
 * @param {StepList} list
 * @param {Row} row
 * @param {number} direction
 */
function shift(list, row, direction) {
  list.move(row, list.rows.indexOf(row) + direction);
  announcer.textContent = `Now step ${list.rows.indexOf(row) + 1} of ${list.rows.length}`;
}

/**
 * @param {StepList} list
 * @param {Row} row
 */
function remove(list, row) {
  const index = list.rows.indexOf(row);
  list.remove(row);
  list.rows[Math.max(index - 1, 0)].focus();
  announcer.textContent = `Deleted step ${index + 1}`;
  if (row.blank) return;
  undo.hidden = false;
  undo.onclick = () => {
    undo.hidden = true;
    list.insert(Math.min(index, list.rows.length), [row.step])[0].focus();
  };
}

/**
 * @param {StepList} list
 * @param {Row} row
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used
 */
function press(list, row, { key, target, altKey, shiftKey, ctrlKey, metaKey, repeat }) {
  const index = list.rows.indexOf(row);
  const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (shiftKey || ctrlKey || metaKey) return false;
  if (direction && altKey) {
    shift(list, row, direction);
  } else if (direction && list.rows[index + direction] && leaves(row.control, direction)) {
    list.rows[index + direction].focus();
  } else if (!(target instanceof HTMLTextAreaElement)) {
    return false;
  } else if (key === "Enter") {
    const atStart = target.selectionEnd === 0 && !row.blank;
    const place = atStart ? index : index + 1;
    (list.rows[place]?.blank ? list.rows[place] : list.insert(place, [""])[0]).focus();
  } else if (key === "Backspace" && target.value === "" && !repeat && list.rows.length > 1) {
    // A key that is held down stops at the empty row, and does not eat the steps above.
    remove(list, row);
  } else {
    return false;
  }
  return true;
}

/** @param {StepList} list */
export function arrangeRows(list) {
  list.element.addEventListener("keydown", (event) => {
    const row = list.rowOf(event.target);
    if (row && !event.defaultPrevented && !event.isComposing && press(list, row, event)) event.preventDefault();
  });
  on("click", ".step [data-action]", (button) => {
    const row = list.rowOf(button);
    const { action } = button.dataset;
    if (row && action === "remove") remove(list, row);
    if (row && (action === "up" || action === "down")) shift(list, row, action === "up" ? -1 : 1);
  });
  on("click", "#add-step", () => list.addAfter(list.last, [""]).focus());
}
