// From an element to a target that will find it again on another day. Every
// target is tried before it is given out.

/** Dates, times and ids differ from run to run. */
const VOLATILE = /\d{4,}(?![.,]\d\d\b)|\d[:/]\d\d|[0-9a-f]{8}-|\bago\b/i;

/** @type {Record<string, string>} */
const TARGET_ROLES = { listbox: 'dropdown', file: 'field' };

/** @param {Element} el */
function selectorsOf(el) {
  /** @param {string} word */
  const isLasting = word => /^[a-z][a-z_-]*\d?$/i.test(word) && !/^(css|sc|jsx)-|active|selected|open|hover|focus|current|odd|even|first|last/.test(word);
  const tag = CSS.escape(el.localName), classes = [...el.classList].filter(isLasting);
  return [
    ...['data-testid', 'data-test', 'data-cy'].flatMap(key => attr(el, key) && !/\d{2}/.test(attr(el, key)) ? [`[${key}=${JSON.stringify(attr(el, key))}]`] : []),
    ...isLasting(attr(el, 'id')) ? [`#${attr(el, 'id')}`] : [],
    ...isField(el) && attr(el, 'name') ? [`${tag}[name=${JSON.stringify(attr(el, 'name'))}]`] : [],
    ...classes.length ? [`.${classes[0]}`, `${tag}.${classes.slice(0, 3).join('.')}`] : [],
    ...attr(el, 'role') ? [`[role=${JSON.stringify(attr(el, 'role'))}]`] : [],
  ];
}

/** Selectors by way of an ancestor, for an element that has none of its own. @param {Element} el */
function pathsTo(el) {
  const tags = lineage(el).take(5).map(above => CSS.escape(above.localName)).toArray();
  return [...lineage(el).take(5).flatMap((above, up) => up ? selectorsOf(above).slice(0, 2).map(own => [own, ...tags.slice(0, up).reverse()].join(' > ')) : []),
    tags.slice(0, 2).reverse().join(' > ')];
}

/** The row or card that an element is one part of, if there are others like it or markup says so. @param {Element} el */
function itemOf(el) {
  const item = closestOf(el, ROW) ?? itemAround(el);
  if (item === el || closestOf(item, 'nav') || isField(el) && !item.matches(ITEM) && captionOf(el) + ownNames(el).join('') === textOf(item)) return null;
  return item.matches(ITEM) || !isField(el) && isRepeated(item) || !item.matches('body, main') && [...parentOf(item)?.children ?? []].filter(peer => sameKind(peer, item)).length > 2 && !isField(el) ? item : null;
}

/** Ways to name a row or card. @param {Element} item @param {Element|null} except @returns {Target[]} */
function namesOfItem(item, except) {
  const texts = elementsUnder(item).filter(inner => !(except && (holds(inner, except) || holds(except, inner))) && roleOf(inner) !== 'button' &&
    [...childrenOf(inner)].some(child => child instanceof Text && /[\p{L}\d]/u.test(child.data)) && !nearestAbove(inner, above => roleOf(above) === 'button') && textOf(inner));
  /** @param {Element} inner */
  const weight = inner => (nearestAbove(inner, headingLevel) || closestOf(inner, 'th') ? 4 : 0) + (/\p{L}{2}/u.test(textOf(inner)) ? 8 : 0) - (VOLATILE.test(textOf(inner)) ? 6 : 0);
  const own = except && holds(item, except) ? visibleText([item], { without: inner => inner === except || !!roleOf(inner) }).split(/[\n\t]+/).slice(0, 1) : [];
  return [...texts.toSorted((a, b) => weight(b) - weight(a)).slice(0, 4).map(inner => piecesOf(inner)[0]), ...own]
    .filter(text => /[\p{L}\d]/u.test(text) && text.length < 100).map(text => ({ role: item.matches(ROW) ? 'row' : 'item', name: text, quoted: true }));
}

/** The heading that an element is under. @param {Element} el */
function headingOver(el) {
  for (const above of lineage(el).drop(1).take(8)) {
    const heading = elementsUnder(above).findLast(inner => (headingLevel(inner) || inner.matches('legend, caption')) && isVisible(inner) &&
      (inner.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) && !holds(inner, el) && !closestOf(inner, ITEM));
    if (heading) return piecesOf(heading)[0];
  }
  return '';
}

/** The regions around an element. @param {Element} el @returns {Target[]} */
function regionsAround(el) {
  const heading = headingOver(el);
  return [
    ...['dialog', 'navigation', 'sidebar', 'header', 'footer'].flatMap(role => nearestAbove(parentOf(el), above => isRegion(above, role)) ? [{ role }] : []),
    ...[heading, ...lineage(el).drop(1).flatMap(regionNames).take(2)].filter(label => label && !VOLATILE.test(label)).map(label => ({ role: 'section', name: label, quoted: true })),
    ...['form', 'table'].flatMap(role => nearestAbove(parentOf(el), above => above.matches(REGIONS[role][0])) ? [{ role }] : []),
  ];
}

/** Names for an element whose own text is what a check reads, and so cannot name it. @param {Element} el @param {string} expected @returns {Target[]} */
function labelsForValue(el, expected) {
  // Words before a number are its label, but not those before a code that happens to begin with a digit.
  const inline = /^([\p{L} ]{2,30}?) ?(?::|(?=\p{Sc}? ?\d)(?! ?\d+\p{L}+\d))/u.exec(textOf(el))?.[1];
  const expectsPartOfLabel = !!inline && (hasPhrase(expected, inline) || hasPhrase(textOf(el), expected) && !hasPhrase(textOf(el).slice(inline.length), expected));
  const before = lineage(el).take(3).flatMap(level => [level.previousElementSibling, level.nextElementSibling]).map(peer => peer ? textOf(peer) : '')
    .filter(text => /^[\p{L} ]{2,30}:?$/u.test(text)).toArray();
  const labels = [...inline && !expectsPartOfLabel ? [inline] : [], ...regionNames(el), ...el.matches(ITEM) || closestOf(el, ROW) && !closestOf(el, 'tfoot') && cellsOf(closestOf(el, ROW) ?? el).length > 2 ? [] : before];
  const owner = nearestAbove(parentOf(el), roleOf) ?? [el.previousElementSibling, el.nextElementSibling].find(peer => peer && roleOf(peer));
  const title = elementsUnder(el).slice(1, 5).find(inner => headingLevel(inner) || inner.matches('legend, caption'));
  const kinds = ['dialog', 'table', 'list', 'form', 'sidebar', 'navigation', 'header', 'footer', 'message', 'canvas'].filter(role => el.matches(REGIONS[role][0]));
  return [
    ...el.matches(ITEM) ? namesOfItem(el, null).filter(item => !isCalled(item.name ?? '', expected)) : [],
    ...labels.map(label => ({ name: label.replace(/:$/, ''), quoted: true })),
    ...title ? [{ role: 'section', name: piecesOf(title)[0], quoted: true }] : [],
    ...isRepeated(el) ? namesOfItem(el, null).slice(0, 1).filter(item => !isCalled(item.name ?? '', expected)) : [],
    ...kinds.map(role => ({ role })), ...headingLevel(el) ? [{ role: 'heading' }] : [], ...isAmount(el) ? [{ role: 'amount' }] : [],
    ...owner && /^\d+$/.test(textOf(el)) ? [{ name: `${visibleText([owner], { without: inner => inner === el })} badge` }] : [],
  ];
}

/** The header of the column that an element fills. @param {Element} el */
function columnOf(el) {
  const cell = closestOf(el, CELL), row = cell && closestOf(cell, ROW);
  if (!cell || !row || textOf(cell) !== textOf(el) && !isField(el) || isHeaderRow(row)) return '';
  const header = headerRowsFor(row).filter(isHeaderRow).flatMap(cellsOf).findLast(one => textOf(one) && cellUnder(row, one) === cell);
  return header ? piecesOf(header)[0] : '';
}

/**
 * @typedef {object} Wish
 * @property {Purpose} purpose
 * @property {boolean} [byPosition]
 * @property {boolean} [every] the target is to mean this element and all like it
 * @property {boolean} [counts] the elements are to be counted
 * @property {string} [expected] what a check expects to read
 */

/** @param {Element} el @param {Wish} wish @returns {Target|null} */
function addressOf(el, wish) {
  if (wish.every || wish.counts) return addressOfAll(el, wish);
  const isValue = wish.purpose === 'scope' || wish.purpose === 'value' && !isField(el);
  // A check passes on any heading, which is safe to ask for when no other says the same.
  if (isValue && headingLevel(el) && wish.expected && hasPhrase(textOf(el), wish.expected) && !itemOf(el) &&
    findHeadings({}, wholePage()).every(other => other.el === el || !hasPhrase(textOf(other.el), wish.expected ?? ''))) return { role: 'heading' };
  const role = TARGET_ROLES[roleOf(el)] ?? roleOf(el), item = itemOf(el), column = wish.purpose === 'value' || isField(el) ? columnOf(el) : '';
  const labels = [spokenName(el), ...piecesOf(el).slice(0, 3), ...ownNames(el), ...placeholdersOf(el), ...titlesOf(el)]
    .map(label => bareLabel(label.replace(/\s+/g, ' ')).replace(/ ?[:*]+$/, '')).filter(label => label && label.length < 120);
  /** @type {Target[]} */
  const named = isValue ? labelsForValue(el, wish.expected ?? '')
    : labels.filter(label => !VOLATILE.test(label)).flatMap(label => [...isField(el) ? [] : [label.replace(/ \d+$/, '')], label])
      .map(label => ({ name: label, quoted: true, ...role ? { role } : headingLevel(el) && wish.purpose !== 'click' ? { role: 'heading' } : {} }));
  const kinds = [...column ? [{ role: 'cell', column }] : [], ...role && !isValue ? [{ role }] : []];
  const coded = selectorsOf(el).map(css => ({ css })), paths = pathsTo(el).map(css => ({ css }));
  const volatile = isValue ? [] : labels.map(label => ({ name: label, quoted: true }));
  /** @param {Target[]} targets @param {Target[]} scopes */
  const inside = (targets, scopes) => scopes.flatMap(within => targets.map(target => ({ ...target, within })));
  const regions = regionsAround(el);
  const itemNames = !item ? [] : wish.byPosition ? [numbered(item, { role: item.matches(ROW) ? 'row' : 'item' }, 'scope', regionsAround(item))].flatMap(one => one ?? []) : namesOfItem(item, el);
  const alone = [...named, ...inside(named, regions), ...coded, ...inside(coded, regions)];
  // An element of a row is always named by its row: the only Delete today may be another row's tomorrow.
  const inItem = inside(wish.byPosition ? [...kinds, ...coded, ...paths, ...named] : [...column && !isField(el) ? kinds : [], ...named, ...kinds, ...coded, ...paths], itemNames);
  const isOwnTitle = !isValue && roleOf(el) === 'link' && !!item && !namesOfItem(item, null).slice(0, 1).every(title => !isCalled(title.name ?? '', textOf(el)));
  const ordered = wish.byPosition ? inItem : isOwnTitle ? [...alone, ...inItem] : [...inItem, ...alone, ...volatile, ...inside(paths, regions), ...paths];
  return ordered.find(target => findsOnly(target, el, wish.purpose)) ??
    [...wish.byPosition ? [] : named, ...named.filter(target => search(target, wish.purpose).matches.length > 1), ...coded, ...paths]
      .values().map(target => numbered(el, target, wish.purpose, [], !!wish.byPosition)).find(Boolean) ?? alone.find(target => findsOnly(target, el, wish.purpose)) ?? null;
}

/** Whether a match is the element, or reads the same. @param {Match} match @param {Element} el @param {Purpose} purpose */
function standsFor(match, el, purpose) {
  if (purpose !== 'value' && purpose !== 'scope') return match.el === el || !roleOf(match.el) && !isField(el) && (holds(el, match.el) || holds(match.el, el) && textOf(match.el) === textOf(el));
  if (match.el === el && !match.parts) return true;
  return nodesOf(match).some(node => holds(node, el) || holds(el, node)) && !isField(el) && (match.text !== undefined ? textOf(el).includes(match.text) : visibleText(nodesOf(match)) === textOf(el));
}

/** @param {Target} target @param {Element} el @param {Purpose} purpose */
function findsOnly(target, el, purpose) {
  const { matches } = search(target, purpose);
  return matches.some(match => standsFor(match, el, purpose)) && (matches.length === 1 || !!twinKey(el) && matches.every(match => twinKey(match.el) === twinKey(el)));
}

/** A target with the ordinal that picks the element. @param {Element} el @param {Target} target @param {Purpose} purpose @param {Target[]} scopes */
function numbered(el, target, purpose, scopes, needsPeers = false) {
  for (const scoped of [...scopes.map(within => ({ ...target, within })), target]) {
    const matches = inScreenOrder(search(scoped, purpose).matches), index = matches.findIndex(match => standsFor(match, el, purpose));
    if (index >= 0 && (!needsPeers || matches.length > 1)) return { ...scoped, ordinal: index + 1 };
  }
  return null;
}

/** A target for an element and its like: a column, the rows of a table, the prices of the cards. @param {Element} el @param {Wish} wish @returns {Target|null} */
function addressOfAll(el, wish) {
  const isCollection = wish.counts && !el.matches(ITEM) && !isRepeated(el) && itemsIn([el]).length > 0 && !roleOf(el);
  const item = el.matches(ITEM) || isRepeated(el) ? el : itemOf(el) ?? el;
  const list = isCollection ? el : closestOf(item, TABLE) ?? parentOf(item) ?? el, column = columnOf(el);
  const within = addressOf(list, { purpose: 'scope' }) ?? undefined;
  const role = list.matches(TABLE) ? 'row' : 'item';
  if (isCollection) return within ? { role, within } : null;
  /** @type {Target[]} */
  const lasting = isAmount(el) && !column && item !== el ? [{ role: 'amount', within: { role } }] : [];
  /** @type {Target[]} */
  const options = [...column ? [{ role: 'cell', column }] : [], ...item === el ? [{ role }] : [], ...[...selectorsOf(el), ...pathsTo(el)].map(css => ({ css }))];
  // One from each item is right; a selector that also finds an old price beside the new one is not.
  const items = itemsIn([list]).length;
  const found = [...lasting, ...options.map(target => ({ ...target, within }))].map(target => ({ target, matches: search(target, wish.purpose).matches }))
    .filter(({ matches }) => matches.some(match => standsFor(match, el, 'value')));
  return (found.find(({ matches }) => matches.length === items) ?? found.find(({ matches }) => matches.length > 1 && matches.every(match => holds(list, match.el))) ?? (items < 2 && !lineage(item).some(isRepeated) ? found[0] : undefined))?.target ?? null;
}
