// The value that a name stands for in a check: "the total", "the Request URL".

/** An old price. @param {Element} el */
const isStruckOut = el => styleOf(el).textDecorationLine.includes('line-through');

/** @param {Element} el */
const isAmount = el => el.childElementCount < 4 && /^\s*[-−]?(\p{Sc}\s?[\d.,]+|[\d.,\s]+\p{Sc})\s*$/u.test(el.textContent ?? '') && isVisible(el) && !isStruckOut(el);

/** What follows a label on its own line, as in "Total: $18". @param {Element} holder @param {string} wanted */
function valueAfterLabel(holder, wanted) {
  const isOwnElement = isCalled(textOf(holder), wanted);
  for (const piece of visibleText([runAround(holder)], { without: isStruckOut }).split(/[\n\t]+/)) {
    const spaced = piece.normalize('NFKC').replace(/\s+/g, ' ');
    const label = new RegExp(`(?:^|[,;|·•(] ?|\\. )(?:your |the )?${escaped(wanted.trim()).replace(/\s+/g, ' ')}(?: \\([^)]*\\))?(?![\\p{L}\\p{N}])( ?[:=]| is\\b| [-–—] )? ?(.+)$`, 'iu').exec(spaced);
    if (!label || !/[\p{L}\p{N}]/u.test(label[2])) continue;
    if (label[1] || isOwnElement || /^[-−(#]?\p{Sc}? ?\d/u.test(label[2])) return label[2].split(/ [|·•] |[,;] (?=[\p{L} ]+:)| (?=\p{L}+: )/u)[0];
  }
  return null;
}

/** The nodes that hold the value of a label standing alone. @param {Element} holder @returns {Node[]} */
function nodesAfterLabel(holder) {
  for (const level of lineage(holder).take(5)) {
    const above = parentOf(level);
    if (!above || !isCalled(textOf(level), textOf(holder))) break;
    const siblings = [...childrenOf(above)].filter(node => node === level || visibleText([node]) || node instanceof Element && fieldsUnder(node).length);
    const index = siblings.indexOf(level), next = siblings[index + 1];
    // A figure on a dashboard has its label below it.
    if (!next && siblings.length === 2 && /^\P{L}*\d/u.test(visibleText([siblings[0]]))) return [siblings[0]];
    const blank = level.nextElementSibling;
    if (!next && blank && !blank.firstElementChild && !/^(br|hr|i|svg|img)$/.test(blank.localName)) return [blank];
    if (!next) continue;
    if (level.localName === 'dt') return next.nodeName === 'DD' ? [next] : [];
    // A label whose value is missing must not take the next label's.
    const isNextLabel = next instanceof Element && !level.matches(CELL) && (/:/.test(textOf(next)) && /:$/.test(textOf(level)) && sameKind(next, level) || !!headingLevel(next));
    return isNextLabel ? [] : above.matches(ROW) ? siblings.slice(index + 1) : [next];
  }
  return [];
}

/** @param {Target} target @param {Node[]} roots @returns {Match[]} */
function findValues(target, roots) {
  const wanted = target.name ?? '';
  /** @type {Match[]} */
  const found = findControls({ ...target, role: 'field' }, roots, 'value').filter(match => match.rank > IMPLIED_RANKS).map(({ el }) => ({ el, rank: 90 }));
  if (target.within?.role === 'row' || target.within?.role === 'item' || roots.length === 1 && roots[0] instanceof Element && roots[0].matches(ROW)) {
    for (const row of roots) if (row instanceof Element) found.push(...cellsInColumn(row, wanted).map(el => ({ el, rank: 95 })));
  }
  for (const el of elementsIn(roots)) {
    if (el.matches('[aria-label], [aria-labelledby], output') && !roleOf(el) &&
      [...regionNames(el), ...labelsOf(el).map(spokenText)].some(label => isCalled(label, wanted)) && isLaidOut(el)) found.push({ el, rank: 85 });
  }
  for (const holder of holdersOf(roots, wanted)) {
    const control = nearestAbove(holder, roleOf), inline = valueAfterLabel(holder, wanted);
    const cells = isCalled(textOf(holder), wanted) ? columnBelow(holder) : null;
    if (cells) found.push({ el: cells[0] ?? holder, parts: cells, rank: cells.length === 1 ? 75 : 45 });
    else if (inline !== null) found.push({ el: runAround(holder), text: inline, rank: control ? 55 : 80 });
    else if (control) found.push(...namedHow(control, wanted) ? [{ el: control, rank: 35 }] : []);
    else if (!isCalled(textOf(holder), wanted)) continue;
    else if (nearestAbove(holder, headingLevel) || closestOf(holder, 'legend, caption')) {
      const section = sectionUnder(holder), heading = nearestAbove(holder, headingLevel) ?? holder;
      const parts = (section.parts ?? [...childrenOf(section.el)]).filter(node => !holds(node, heading));
      found.push({ el: section.el, parts, rank: 70 });
    } else {
      const parts = nodesAfterLabel(holder);
      found.push({ el: parts.find(node => node instanceof Element) ?? holder, parts, rank: parts.length ? 80 : 25 });
    }
  }
  const spellings = target.noun ? [`${wanted} ${target.noun}`, wanted] : [wanted];
  if (!found.some(match => match.rank > 50)) {
    found.push(...codedAs(roots, spellings).filter(el => !isField(el)).map(el => ({ el, rank: 50 })));
    found.push(...badgesOf(roots, spellings[0]).map(el => ({ el, rank: 48 })));
    found.push(...findControls({ ...target, role: 'field' }, roots, 'value').map(({ el }) => ({ el, rank: 40 })));
  }
  return found;
}

/** The number on or beside a control, for a name such as "cart badge". @param {Node[]} roots @param {string} wanted */
function badgesOf(roots, wanted) {
  const owner = /^(.+) (badge|count|counter)$/i.exec(wanted)?.[1];
  if (!owner) return [];
  return innermost(bestOf(findControls({ name: owner }, roots, 'element'))
    .flatMap(({ el }) => [...elementsUnder(el), ...[el.previousElementSibling, el.nextElementSibling].flatMap(peer => peer && !roleOf(peer) ? [peer] : [])]
      .filter(inner => /^\(?\d+\+?\)?$/.test(textOf(inner)))));
}
