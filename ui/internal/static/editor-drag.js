/** @import {Draft} from "./editor-draft.js" */
/** @import {Row} from "./editor-row.js" */
import { on } from "./dom.js";
import { announcePlace } from "./editor-arrange.js";
import { rowOf } from "./editor-row.js";

/** Within so many pixels of the window's top or bottom, dragging scrolls. */
const edge = 90;

/**
 * Finds where a row would land. Dragged up it goes before the row under the pointer, and dragged down after it.
 * The strip at the foot of a block is the place after that block.
 * @param {Row[]} rows from top to bottom
 * @param {Row} dragged
 * @param {number} y
 * @returns {{row: Row, side: "before" | "after"} | undefined}
 */
function placeAt(rows, dragged, y) {
  const shown = rows.filter(({ element }) => element.checkVisibility());
  const row = shown.findLast(({ element }) => element.getBoundingClientRect().top <= y) ?? shown[0];
  const left = row.owners.findLast((owner) => owner.lists[owner.lists.length - 1].element.getBoundingClientRect().bottom <= y);
  if (left) return dragged.element.contains(left.element) ? undefined : { row: left, side: "after" };
  if (dragged.element.contains(row.element)) return undefined;
  return { row, side: row.lists.length || shown.indexOf(row) < shown.indexOf(dragged) ? "before" : "after" };
}

/**
 * Lets rows be dragged by their grip. Pointer events serve a finger too, which HTML's own dragging does not.
 * @param {Draft} draft
 */
export function dragRows(draft) {
  // A finger has no other way to the buttons of a skill's row, whose chip is a link.
  on("click", ".step-head:has(.titled) .grip", (grip, { shiftKey }) => shiftKey || rowOf(grip)?.focus());
  on("pointerdown", ".step .grip", (grip, down) => {
    const row = rowOf(grip);
    if (!row || down.button !== 0 || down.shiftKey) return;
    const dragging = new AbortController();
    const { signal } = dragging;
    /** @type {ReturnType<typeof placeAt>} */
    let to;
    const unmark = () => to?.row.element.removeAttribute("data-drop");

    grip.setPointerCapture(down.pointerId);
    row.element.classList.add("dragged");
    grip.addEventListener("pointermove", ({ clientY }) => {
      if (clientY < edge || clientY > innerHeight - edge) scrollBy(0, clientY < edge ? -12 : 12);
      unmark();
      to = placeAt(draft.rows, row, clientY);
      if (to) to.row.element.dataset.drop = to.side;
    }, { signal });
    for (const type of ["pointerup", "pointercancel"]) {
      grip.addEventListener(type, () => {
        dragging.abort();
        unmark();
        row.element.classList.remove("dragged");
        if (type !== "pointerup" || !to) return;
        const { list } = to.row;
        list.adopt(row, list.rows[list.rows.indexOf(to.row) + (to.side === "after" ? 1 : 0)]);
        announcePlace(row);
      }, { signal });
    }
  });
}
