/** @import {StepList} from "./editor-list.js" */
import { on } from "./dom.js";

/** Within so many pixels of the window's top or bottom, dragging scrolls. */
const edge = 90;

/**
 * Lets rows be dragged by their grip. Pointer events serve a finger too, which HTML's own dragging does not.
 * @param {StepList} list
 */
export function dragRows(list) {
  // A finger has no other way to the buttons of a skill's row, whose chip is a link.
  on("click", ".step:has(.chip) .grip", (grip) => list.rowOf(grip)?.focus());
  on("pointerdown", ".step .grip", (grip, down) => {
    const row = list.rowOf(grip);
    if (!row || down.button !== 0) return;
    const from = list.rows.indexOf(row);
    const dragging = new AbortController();
    const { signal } = dragging;
    let to = from;
    const unmark = () => list.element.querySelector("[data-drop]")?.removeAttribute("data-drop");

    grip.setPointerCapture(down.pointerId);
    row.element.classList.add("dragged");
    grip.addEventListener("pointermove", ({ clientY }) => {
      if (clientY < edge || clientY > innerHeight - edge) scrollBy(0, clientY < edge ? -12 : 12);
      to = Math.max(list.rows.findLastIndex(({ element }) => element.getBoundingClientRect().top <= clientY), 0);
      unmark();
      if (to !== from) list.rows[to].element.dataset.drop = to < from ? "before" : "after";
    }, { signal });
    for (const type of ["pointerup", "pointercancel"]) {
      grip.addEventListener(type, () => {
        dragging.abort();
        unmark();
        row.element.classList.remove("dragged");
        if (type === "pointerup") list.move(row, to);
      }, { signal });
    }
  });
}
