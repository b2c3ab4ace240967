// Tables, native or ARIA, by row and column.

const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

/** @param {Element} el @param {string} selector */
const closestOf = (el, selector) => nearestAbove(el, above => above.matches(selector));

const cellsOf = memo((/** @type {Element} */ row) => {
  const cells = outermost(elementsUnder(row).filter(el => el !== row && el.matches(CELL)));
  return cells.length ? cells : [...row.children];
});

/** @param {Element} row */
const isHeaderRow = row => !!row.closest('thead') ||
  cellsOf(row).some(cell => cell.matches('th, [role=columnheader]')) && cellsOf(row).every(cell => cell.matches('th, [role=columnheader]') || !cell.textContent?.trim());

const allRowsOf = memo((/** @type {Element} */ table) =>
  elementsUnder(table).filter(el => el.matches(ROW) && closestOf(el, TABLE) === table));

/** A row that holds data: no header, no totals, and not the one wide cell that says the table is empty. @param {Element} row */
function isDataRow(row) {
  const cells = cellsOf(row);
  return !isHeaderRow(row) && !row.closest('tfoot') && !(cells.length === 1 && Number(attr(cells[0], 'colspan')) > 1) && isVisible(row);
}

/** The header rows over a row: its table's, or those of a table that is only a header. @param {Element} row */
function headerRowsFor(row) {
  const table = closestOf(row, TABLE);
  if (!table) {
    let before = parentOf(row)?.previousElementSibling;
    while (before?.childElementCount === 1) before = before.firstElementChild;
    // In a grid of plain elements, the header is the first of the rows or stands before them.
    const first = [...parentOf(row)?.children ?? []].find(peer => peer !== row);
    return [first, before?.childElementCount === row.childElementCount || !first ? before : null].flatMap(header => header ?? []);
  }
  const rows = allRowsOf(table), headers = rows.slice(0, 4).filter(isHeaderRow);
  if (headers.length) return headers;
  const split = lineage(table).take(4).flatMap(above => above.querySelectorAll('thead tr')).next().value;
  return split && !allRowsOf(closestOf(split, TABLE) ?? split).some(isDataRow) ? [split] : rows.slice(0, 1).filter(first => first !== row);
}

/** @param {Element} header @param {string} column */
const headsColumn = (header, column) => [textOf(header), spokenText(header), attr(header, 'aria-label')].some(label => isCalled(label, column)) ||
  !!header.children.length && hasPieceCalled(header, column);

/**
 * The cell of a row that lies under a header. Real tables go by position on the
 * screen, which spans and hidden columns cannot fool.
 * @param {Element} row @param {Element} header
 */
function cellUnder(row, header) {
  const headerRow = closestOf(header, ROW) ?? parentOf(header) ?? header;
  const cells = cellsOf(row), headers = cellsOf(headerRow);
  if (styleOf(header).display !== 'table-cell' || !isVisible(header)) {
    if (headers.length === cells.length) return cells[headers.indexOf(header)];
  }
  const { x } = centreOf(boxOf(header));
  /** @param {Element} cell */
  const isInColumn = cell => boxOf(cell).left <= x && x < boxOf(cell).right;
  return cells.find(isInColumn) ?? [...parentOf(row)?.querySelectorAll(':scope > tr > [rowspan]') ?? []]
    .find(cell => isInColumn(cell) && hasArea(overlap(boxOf(cell), boxOf(row))));
}

/** @param {Element} row @param {string} column a header, or a number from 1 @returns {Element[]} */
function cellsInColumn(row, column) {
  const headers = headerRowsFor(row).flatMap(cellsOf).filter(header => headsColumn(header, column));
  if (headers.length) return [...new Set(headers.flatMap(header => cellUnder(row, header) ?? []))];
  return /^\d+$/.test(column) ? cellsOf(row).filter(isVisible).slice(Number(column) - 1, Number(column)) : [];
}

/** The data cells under a header cell, or null if the element is in no header. @param {Element} el */
function columnBelow(el) {
  const header = closestOf(el, CELL), row = header && closestOf(header, ROW), table = row && closestOf(row, TABLE);
  if (!header || !row || !table || !isHeaderRow(row)) return null;
  return allRowsOf(table).filter(isDataRow).flatMap(data => cellUnder(data, header) ?? []);
}
