// Whole tables, as a grid of columns and rows in which every span is laid out.

/** journey.RowSelector */
const ROW_SELECTOR = 'approxima-row:';
const WIDEST_SPAN = 1000;

/** @param {Element} cell @param {'colspan'|'rowspan'} way */
function spanOf(cell, way) {
  const span = parseInt(attr(cell, way) || attr(cell, `aria-${way}`), 10);
  return span === 0 && way === 'rowspan' ? Infinity : Math.min(span > 0 ? span : 1, way === 'colspan' ? WIDEST_SPAN : Infinity);
}

/** @param {Element} row */
const drawnCellsOf = row => cellsOf(row).filter(cell => styleOf(cell).display !== 'none' && !NEVER_DRAWN.has(cell.localName));

/** A row that is not a box of its own is seen by its cells. @param {Element} row */
const isRowShown = row => isVisible(row) || drawnCellsOf(row).some(isVisible);

/** The cell in each place of some rows. @param {Element[]} rows @returns {(Element|undefined)[][]} */
function layOut(rows) {
  /** @type {{cell: Element, left: number}[]} */
  let reaching = [];
  return rows.map((row, index) => {
    if (index && parentOf(row) !== parentOf(rows[index - 1]) && row.localName === 'tr') reaching = [];
    /** @type {(Element|undefined)[]} */
    const places = [];
    reaching.forEach((span, at) => { if (--span.left > 0) places[at] = span.cell; });
    let at = 0;
    for (const cell of drawnCellsOf(row)) {
      at = Math.max(at, Math.min(Number(attr(cell, 'aria-colindex')) - 1 || 0, WIDEST_SPAN));
      while (places[at]) at++;
      for (const end = at + spanOf(cell, 'colspan'); at < end; at++) {
        places[at] = cell;
        reaching[at] = { cell, left: spanOf(cell, 'rowspan') };
      }
    }
    return places;
  });
}

/** A header without its marks of sorting. @param {Element} header */
function headerText(header) {
  const pieces = piecesOf(header).map(piece => piece.replace(/[▲▼△▽▴▾↑↓↕⇅⬆⬇]/g, '').trim()).filter(Boolean);
  const worded = pieces.filter(piece => /\p{L}/u.test(piece));
  return (worded.length ? worded : pieces).join(' ') || attr(header, 'aria-label') || spokenText(header).trim();
}

/** The header rows that a table begins with, and the rows after them. @param {Element} table */
function partsOf(table) {
  const rows = allRowsOf(table).filter(row => !row.matches('tfoot > *') && (isLaidOut(row) || drawnCellsOf(row).some(isLaidOut)));
  const first = rows.findIndex(row => !isHeaderRow(row) || !row.matches('thead > *') && !!row.querySelector(':scope > [scope=row]'));
  const head = first < 0 ? rows : rows.slice(0, first), body = rows.slice(head.length);
  // A grid may place its rows anywhere, whatever their order in the document.
  if (table.localName !== 'table') body.sort((a, b) => boxOf(drawnCellsOf(a)[0] ?? a).top - boxOf(drawnCellsOf(b)[0] ?? b).top);
  return { head: head.length || !body.length ? head : headerRowsFor(body[0]).filter(row => closestOf(row, TABLE) !== table), body };
}

/** @param {Element} table */
function gridOf(table) {
  const { head, body } = partsOf(table), above = layOut(head), below = layOut(body);
  const width = (above.length ? above : below).reduce((most, places) => Math.max(most, places.length), 0);
  /** @type {{name: string, fullName: string, header?: Element, places: number[]}[]} */
  const columns = [];
  for (let at = 0; at < width; at++) {
    const headers = [...new Set(above.flatMap(places => places[at] ?? []))], named = headers.filter(headerText), header = named.at(-1) ?? headers.at(-1);
    const last = columns.at(-1), names = named.map(headerText), number = String(columns.length + 1);
    if (header && last?.header === header) last.places.push(at);
    else if (header || !above.length) columns.push({ name: names.at(-1) ?? number, fullName: names.join(' ') || number, header, places: [at] });
  }
  // One cell across the whole table is a title, or says that it is empty.
  const rows = body.map((row, index) => ({ row, places: below[index] }))
    .filter(({ row, places }) => isRowShown(row) && places.length && !(columns.length > 1 && places.length >= width && places[0] === places.at(-1)))
    .map(({ row, places }) => ({ row, cells: columns.map(column => textsIn([...new Set(column.places.flatMap(at => places[at] ?? []))])) }));
  return { columns, rows };
}

/** @param {Element[]} cells those under one header */
function textsIn(cells) {
  const texts = cells.map(el => textsOf({ el, rank: 0 }, { subject: 'text', negated: true }).map(text => text.replace(/\s+/g, ' ')));
  return texts.length === 1 ? texts[0] : [texts.map(([whole]) => whole).join(' ').trim()];
}

/** The tables that a region is or holds. One that is only the header of another does not count. @param {Node[]} roots */
function tablesIn(roots) {
  const all = outermost(elementsIn(roots).filter(el => el.matches(TABLE) && !el.matches('[role=presentation], [role=none]') && isVisible(el)));
  return all.filter((table, index) => !all[index + 1] || partsOf(table).body.length || !partsOf(all[index + 1]).head.some(row => holds(table, row)));
}

/** @param {Element} table @param {number} mostRows */
function readTable(table, mostRows) {
  const drawn = allRowsOf(table).length, stated = Number(attr(table, 'aria-rowcount'));
  if (partsOf(table).body.length > mostRows) return { isTooLong: true };
  const { columns, rows } = gridOf(table);
  return {
    where: describe(table), columns: columns.map(({ name, fullName }) => ({ name, fullName })), rows: rows.map(({ cells }) => cells),
    isBusy: !!nearestAbove(table, isBusy) || elementsUnder(table).some(isBusy),
    // A grid in pages states its full count too, but does not scroll.
    isPartial: (stated < 0 || stated > drawn) && [parentOf(table) ?? table, ...elementsUnder(table)].some(el => !isPageRoot(el) && canScroll(el, false)),
  };
}

/** The row that a ROW_SELECTOR stands for, unless it has a twin. @param {string} selector @param {Node[]} roots @returns {Match[]} */
function findRowByCells(selector, roots) {
  const wanted = Object.entries(JSON.parse(decodeURIComponent(selector.slice(ROW_SELECTOR.length).replace(/../g, '%$&'))));
  const rows = tablesIn(roots).flatMap(table => gridOf(table).rows).filter(({ cells }) => wanted.every(([at, text]) => cells[Number(at)]?.[0] === text));
  return rows.length === 1 ? [{ el: rows[0].row, rank: 90 }] : [];
}
