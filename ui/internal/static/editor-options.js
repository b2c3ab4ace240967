// What can be done with a row, or with several that follow each other: duplicate, add after, wrap, unwrap and move.

/** @import {Draft} from "./editor-draft.js" */
/** @import {StepList} from "./editor-list.js" */
/** @import {Row} from "./editor-row.js" */
import { find, on } from "./dom.js";
import { announce, announcePlace } from "./editor-arrange.js";
import { rowOf } from "./editor-row.js";
import { blankStep } from "./editor-vocabulary.js";

/** @param {Draft} draft */
export function offerOptions(draft) {
  const dialog = find("#options", HTMLDialogElement);
  const through = find("#options-through", HTMLSelectElement);
  const destination = find("#options-destination", HTMLSelectElement);
  /** @type {Row[]} the row that was asked about, and the rest of its list */
  let following = [];
  /** @type {StepList[]} */
  let destinations = [];
  const selected = () => following.slice(0, through.selectedIndex + 1);

  function showSelection() {
    const rows = selected();
    for (const row of following) row.element.classList.toggle("selected", rows.includes(row));
    const others = draft.rows.filter((row) => !rows.some(({ element }) => element.contains(row.element)));
    destinations = [draft.list, ...others.flatMap((row) => row.lists), draft.after].filter((list) => list !== rows[0].list);
    destination.replaceChildren(...destinations.map(({ name }) => new Option(name)));
    find("#options-title", HTMLElement).textContent = rows.length > 1 ? `Steps ${rows[0].number} to ${rows[rows.length - 1].number}` : `Step ${rows[0].number}`;
    find("#try-row", HTMLButtonElement).disabled = rows.length > 1 || rows[0].blank;
    find("#unwrap", HTMLElement).hidden = rows.length > 1 || !rows[0].lists.length;
  }

  /**
   * @param {Row} one
   * @param {Row} other of the same list
   */
  function open(one, other) {
    const { rows } = one.list;
    const [first, last] = [rows.indexOf(one), rows.indexOf(other)].sort((a, b) => a - b);
    following = rows.slice(first);
    through.replaceChildren(...following.map(({ number, control }) =>
      new Option(`Step ${number}: ${(control instanceof HTMLTextAreaElement ? control.value : control.textContent).slice(0, 60)}`.replace(/^(Step \S+): $/, "$1"))));
    through.selectedIndex = last - first;
    showSelection();
    dialog.showModal();
    find("#duplicate-rows", HTMLElement).focus();
  }

  /**
   * @param {string} selector
   * @param {(rows: Row[], button: HTMLElement) => void} act
   */
  function offer(selector, act) {
    on("click", selector, (button) => {
      dialog.close();
      act(selected(), button);
    });
  }

  through.onchange = showSelection;
  dialog.onclose = () => dialog.open || following.forEach(({ element }) => element.classList.remove("selected"));
  on("click", '.step [data-action="more"], .step .grip', (button, { shiftKey }) => {
    const row = rowOf(button);
    if (row && button.dataset.action) open(row, row);
    else if (row && shiftKey) open(draft.current.list === row.list ? draft.current : row, row);
  });

  offer("#duplicate-rows", (rows) => {
    const last = rows[rows.length - 1];
    const [copy] = last.list.insert(last.list.rows.indexOf(last) + 1, rows.map((row) => row.step));
    copy.focus();
    announce(`Copied as step ${copy.number}`);
  });
  offer("[data-wrap]", (rows, { dataset }) => {
    const { list } = rows[0];
    const [wrapper] = list.insert(list.rows.indexOf(rows[0]), [blankStep(dataset.wrap ?? "")]);
    for (const row of rows) wrapper.lists[0].adopt(row);
    wrapper.edit();
    announce(`Wrapped in step ${wrapper.number}`);
  });
  offer("#unwrap", ([wrapper]) => {
    const inside = wrapper.lists.flatMap((list) => list.written);
    for (const row of inside) wrapper.list.adopt(row, wrapper);
    find('[data-action="remove"]', HTMLElement, wrapper.head).click();
    inside[0]?.focus();
  });
  offer("[data-add]", (rows, { dataset }) => {
    const last = rows[rows.length - 1];
    // The other dialogs add after the row that had the focus last.
    last.focus();
    if (dataset.add) find(`[data-open="${dataset.add}"]`, HTMLElement).click();
    else last.list.addAfter(last, [""]).focus();
  });
  offer("#try-row", ([row]) => row.element.dispatchEvent(new Event("tried", { bubbles: true })));
  offer("#move-rows", (rows) => {
    const list = destinations[destination.selectedIndex];
    for (const row of rows) list.adopt(row);
    list.element.closest("details")?.setAttribute("open", "");
    rows[0].focus();
    announcePlace(rows[0]);
  });
}
