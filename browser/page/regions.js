// Rows, cards and sections: where one ends and its neighbour begins.

/** @param {Element} a @param {Element} b */
const sameKind = (a, b) => a.localName === b.localName &&
  (!a.classList.length && !b.classList.length || [...a.classList].some(word => b.classList.contains(word)));

/** How much an element shows: its pieces of text and its controls. @param {Element} el */
const amountIn = el => elementsUnder(el).filter(inner => roleOf(inner) ||
  [...inner.childNodes].some(child => child instanceof Text && /\S/.test(child.data))).length;

/**
 * The row, card or list item around an element. Where markup does not say, it
 * is the smallest ancestor that has a sibling built the same way. Stopping there
 * is what keeps a row whose button is gone from borrowing its neighbour's.
 * @type {(el: Element) => Element}
 */
const itemAround = memo((/** @type {Element} */ el) => {
  const own = amountIn(el);
  /** @type {string[]} */
  const path = [];
  let single = null;
  for (const level of lineage(el)) {
    const above = parentOf(level);
    if (level.matches(ITEM)) return level;
    if (!above || level.matches('body, main, [role=main]')) return single ?? (amountIn(level) <= 6 ? level : el);
    const amount = amountIn(level);
    const isPart = level.matches(CELL) || above.matches(ITEM) && level === el;
    const peers = isPart ? [] : [level.previousElementSibling, level.nextElementSibling, above.firstElementChild, above.lastElementChild];
    if (peers.some(peer => peer && peer !== level && sameKind(peer, level) && isBuiltAlike(peer, level, path, amount > own))) return level;
    if (amount > own && elementsUnder(level).some(inner => roleOf(inner) && !holds(inner, el) && !holds(el, inner))) single ??= level;
    if (single && amount > 40 || level.matches('section, dialog, [role=dialog], [role=region]') || level.matches('form, fieldset') && amount > 4) return single ?? level;
    path.unshift(level.localName);
  }
  return el;
});

/**
 * @param {Element} peer @param {Element} level
 * @param {string[]} path the tags from level down to the element that named it
 * @param {boolean} hasMore whether level shows more than that element
 */
function isBuiltAlike(peer, level, path, hasMore) {
  const twin = path.length ? peer.querySelector(`:scope > ${path.map(CSS.escape).join(' > ')}`) : peer;
  if (!twin || !twin.textContent?.trim() && !roleOf(twin)) return false;
  if (!path.length) return amountIn(level) > 1 && amountIn(peer) > 1 || [...peer.childNodes].some(child => child instanceof Text && /\S/.test(child.data)) && amountIn(peer) > 1;
  // Side by side and of different content, they are the cells of one row.
  const areCells = Math.abs(boxOf(peer).top - boxOf(level).top) < 12 && amountIn(peer) !== amountIn(level) && !hasMore;
  return !areCells && (hasMore || amountIn(peer) > amountIn(twin));
}

/**
 * "The first row" is not the first of the menu beside the table.
 * @param {Element[]} elements @param {boolean} [only] whether those of the page's frame never count
 */
function inContent(elements, only = false) {
  const content = elements.filter(el => !el.closest('nav, [role=navigation], aside, body > header, [role=banner], body > footer'));
  return content.length || only ? content : elements;
}

/** The items of a region: its rows, its list items or its repeated children. @param {Node[]} roots @returns {Element[]} */
function itemsIn(roots) {
  const all = elementsIn(roots).filter(el => roots.length > 1 || el !== roots[0]);
  const marked = outermost(inContent(all.filter(el => el.matches(ITEM)), roots[0] === document.documentElement));
  if (marked.length) return marked.filter(el => el.matches(ROW) ? isDataRow(el) : isVisible(el));
  /** @type {Element[]} */
  let largest = [];
  for (const el of elementsIn(roots)) {
    if (el.childElementCount <= Math.max(1, largest.length)) continue;
    const children = [...el.children].filter(child => !headingLevel(child) && !roleOf(child) && isVisible(child) && textOf(child));
    const model = children[children.length >> 1];
    const alike = children.filter(child => sameKind(child, model));
    if (alike.length > Math.max(1, largest.length)) largest = alike;
  }
  return largest;
}

/**
 * What a heading introduces: its container or, where headings share one, the
 * siblings up to the next heading of its rank.
 * @param {Element} text @returns {Match}
 */
function sectionUnder(text) {
  const heading = nearestAbove(text, headingLevel) ?? runAround(text), level = headingLevel(heading);
  /** @param {Element} el */
  const isPeer = el => el !== heading && (level ? headingLevel(el) > 0 && headingLevel(el) <= level
    : headingLevel(el) > 0 || sameKind(el, heading) && looksLikeHeading(heading) && lookOf(el) === lookOf(heading) && !roleOf(el)) && isVisible(el);
  let head = heading;
  // A title bar wraps the heading together with its buttons.
  for (let above; (above = parentOf(head)) && above !== document.body && !above.matches(REGIONS.section[0]) &&
    (boxOf(above).bottom - boxOf(heading).bottom < 32 && textOf(above).length < textOf(heading).length + 40 && !amountBelow(above, heading) ||
      above.matches('header') || hasCodeName(above, /\b(header|head|heading|title)$/));) head = above;
  const container = parentOf(head) ?? head, siblings = [...childrenOf(container)];
  /** @param {Node} node */
  const opensAnother = node => node instanceof Element && node !== head && (isPeer(node) || elementsUnder(node).slice(0, 4).some(isPeer));
  const following = siblings.slice(siblings.indexOf(head));
  const end = following.findIndex(opensAnother);
  if (!siblings.some(opensAnother) && container !== document.body) return { el: container, rank: 0 };
  return { el: heading, rank: 0, parts: end < 0 ? following : following.slice(0, end) };
}

/** Whether an element shows anything below a heading. @param {Element} el @param {Element} heading */
const amountBelow = (el, heading) => elementsUnder(el).some(inner => !holds(inner, heading) && isVisible(inner) && boxOf(inner).top >= boxOf(heading).bottom - 2);

/** @param {Element} el */
const regionNames = el => [attr(el, 'aria-label'), attr(el, 'title'), ...referredBy(el, 'aria-labelledby').map(spokenText),
  ...el.localName === 'iframe' ? [attr(el, 'name')] : []].filter(Boolean);

/** Elements whose id or class says the name, whole if any do. @param {Node[]} roots @param {string[]} spellings */
function codedAs(roots, spellings) {
  const wanted = spellings.map(codeWords).filter(Boolean), pattern = wanted.length && roughly(wanted[wanted.length - 1].split(' ')[0]);
  if (!pattern) return [];
  const all = elementsIn(roots).filter(el => el !== document.body && el !== document.documentElement &&
    pattern.test(`${attr(el, 'id')} ${attr(el, 'class')} ${attr(el, 'data-testid')} ${attr(el, 'data-test')} ${attr(el, 'data-cy')} ${el.localName}`));
  for (const words of wanted) {
    for (const fits of [(/** @type {string} */ code) => code === words, (/** @type {string} */ code) => code.endsWith(` ${words}`)]) {
      const found = all.filter(el => codeNames(el).some(fits) && isLaidOut(el));
      if (found.length) return outermost(found.some(isVisible) ? found.filter(isVisible) : found);
    }
  }
  return [];
}

/** A dialog that no markup names is known by its look: something to press, in front of a dimmed page. */
function unmarkedDialogs() {
  const veil = veilOver(document), dimming = veil ? alphaOf(styleOf(veil).backgroundColor) : 0;
  if (!veil || dimming < FAINTEST || dimming > 0.95 || styleOf(veil).position !== 'fixed' || styleOf(veil).zIndex.startsWith('-')) return [];
  const front = nearestAbove(elementAt(centreOf(viewportBox())), el => styleOf(el).position === 'fixed');
  return front && elementsUnder(front).some(el => roleOf(el) === 'button' && isVisible(el)) ? [front] : [];
}

/** Regions of a kind, by markup first. @param {Node[]} roots @param {string} role */
function regionsOfKind(roots, role) {
  const all = elementsIn(roots).filter(el => isRegion(el, role) && (role === 'list' ? isLaidOut(el) : isVisible(el)));
  if (role === 'canvas') {
    /** @param {Element} el */
    const area = el => { const part = onScreenPart(el); return hasArea(part) ? (part.right - part.left) * (part.bottom - part.top) : 0; };
    const drawn = all.filter(el => el.matches(REGIONS.canvas[0]) && area(el) > 150 * 100);
    return (drawn.length ? drawn : all.filter(el => area(el) > 150 * 100)).toSorted((a, b) => area(b) - area(a)).slice(0, 1);
  }
  if (role === 'dialog') {
    const floating = all.filter(el => textOf(el) || el.querySelector('iframe')).filter(el => el.matches(REGIONS.dialog[0]) || nearestAbove(el, above => /fixed|absolute/.test(styleOf(above).position)));
    return floating.length ? outermost(floating) : unmarkedDialogs().filter(el => roots.some(root => holds(root, el)));
  }
  if (role === 'message') return outermost(all.filter(el => textOf(el) && textOf(el).length < 1000));
  if (role === 'list' || role === 'table' || role === 'form') {
    const marked = all.filter(el => el.matches(REGIONS[role][0]));
    if (marked.length) return (role === 'table' ? innermost : outermost)(inContent(marked));
  }
  return outermost(all);
}

/** Whether a text goes on as the name of another thing: "Report (copy)" is not "Report". A note in an element of its own, or an address, is no such part. @param {Element} el @param {string} wanted */
function namesVariant(el, wanted) {
  const variant = new RegExp(`${phrasePattern(wanted).source} ?([(\\[][^@)\\]]*\\p{L}[^@)\\]]*[)\\]]|- copy\\b)`, 'u');
  return [...childrenOf(el)].some(child => child instanceof Text && variant.test(plain(child.data)));
}

/** The text of a row or card that was passed over as a variant of the target, or ''. @param {Target} target @param {Node[]} roots */
function variantOf({ role, name }, roots) {
  const variant = name && (role === 'row' || role === 'item') && textsCalled(roots, name).find(({ el }) => namesVariant(el, name) && !isInMessage(el));
  return variant ? shortened(textOf(variant.el), 60) : '';
}

/** @param {Target} target @param {Node[]} roots @returns {Match[]} */
function itemsCalled(target, roots) {
  if (!target.name) {
    const rows = target.role === 'row' ? inContent(elementsIn(roots).filter(el => el.matches(ROW))) : [];
    const noun = (target.noun ?? '').replace(/s$/, '');
    const coded = /^(row|item|)$/.test(noun) ? [] : codedAs(roots, [`${noun} card`, `${noun} item`, `${noun} row`, noun]).filter(el => !roots.includes(el));
    return (rows.length ? rows.filter(isDataRow) : coded.length ? coded : itemsIn(roots)).map(el => ({ el, rank: 50 }));
  }
  const wanted = target.name, fields = elementsIn(roots).filter(el => el instanceof HTMLInputElement && takesText(el) && el.closest(ROW) && isCalled(el.value, wanted));
  const texts = target.partial ? holdersOf(roots, wanted).filter(el => hasPhrase(textOf(runAround(el)), wanted)).map(el => ({ el, rank: 1 }))
    : textsCalled(roots, wanted).filter(({ el, rank }) => rank > 1 || !namesVariant(el, wanted));
  return [...texts, ...fields.filter(isVisible).map(el => ({ el, rank: 1 }))].flatMap(({ el, rank }) => {
    const item = target.role === 'row' && closestOf(el, ROW) || itemAround(el);
    if (item.matches(ROW) && isHeaderRow(item) || target.role === 'row' && item === el && !el.matches(ITEM) && isRegion(el, 'message')) return [];
    const isMarked = item.matches(target.role === 'row' ? ROW : ITEM) && !closestOf(item, 'nav, [role=navigation]');
    // A bare mention, such as a message about the row, is no row.
    const substance = isMarked ? 20 : amountIn(item) > amountIn(el) && !closestOf(item, 'nav, [role=navigation]') ? 10 : 0;
    return [{ el: item, rank: 50 + (rank === 3 && substance ? 25 : 0) + substance + rank }];
  });
}

/** Named regions other than rows and items. @param {Target} target @param {Node[]} roots @returns {Match[]} */
function regionsCalled(target, roots) {
  const role = target.role ?? 'section', wanted = target.name ?? '';
  const spellings = target.noun ? [`${wanted} ${target.noun}`, wanted] : [wanted];
  const isSpecific = role !== 'section' && role in REGIONS;
  /** @type {Match[]} */
  const found = [];
  for (const el of elementsIn(roots)) {
    if (!el.matches('[aria-label], [aria-labelledby], iframe') || roleOf(el) && roleOf(el) !== 'listbox') continue;
    if (regionNames(el).some(label => spellings.some(spelling => isCalled(label, spelling))) && isLaidOut(el)) {
      if (role !== 'frame' && role !== 'dialog' || isRegion(el, role)) found.push({ el, rank: isSpecific && isRegion(el, role) ? 95 : 85 });
    }
  }
  for (const { el, rank } of spellings.flatMap(spelling => textsCalled(roots, spelling))) {
    const isTitle = looksLikeHeading(el), control = nearestAbove(el, roleOf);
    const cells = rank === 3 && /^(column|section)$/.test(role) ? columnBelow(el) : null;
    const panels = control ? referredBy(control, 'aria-controls').filter(isVisible) : [];
    const around = isSpecific ? nearestAbove(el, above => isRegion(above, role)) : null;
    if (cells) found.push({ el, parts: cells, rank: role === 'column' ? 90 : 40 });
    else if (panels.length) found.push({ el: panels[0], rank: 75 });
    else if (role === 'dialog') found.push(...regionsOfKind(roots, role).filter(dialog => holds(dialog, el)).map(dialog => ({ el: dialog, rank: 80 })));
    else if (around && isTitle && !closestOf(el, ITEM)) found.push({ el: around, rank: 90 });
    else if (rank === 3 && (!control || control.localName === 'summary' || nearestAbove(el, headingLevel))) {
      const section = sectionUnder(el), inner = isSpecific ? regionsOfKind(nodesOf(section), role) : [];
      const standing = nearestAbove(el, headingLevel) || closestOf(el, 'legend, caption, summary') ? 80 : isTitle ? 70 : 60;
      if (inner.length === 1) found.push({ el: inner[0], rank: standing + 5 });
      else if (role !== 'frame') found.push({ ...section, rank: standing });
    }
  }
  if (found.length) return found;
  const coded = codedAs(roots, spellings).filter(el => role !== 'frame' || isRegion(el, role));
  if (coded.length) return coded.map(el => ({ el, rank: 30 }));
  // "The cookie banner" is the one that speaks of cookies.
  const speaks = new RegExp(`\\b${escaped(plain(wanted))}s?\\b`);
  const kinds = role === 'dialog' || /^(banner|notice|bar)$/.test(target.noun ?? '')
    ? [...regionsOfKind(roots, 'dialog'), ...role === 'dialog' ? [] : holdersOf(roots, wanted).flatMap(el => nearestAbove(el, isPinned) ?? [])] : [];
  return outermost(kinds.filter(el => !target.quoted && speaks.test(plain(textOf(el))) || hasPhrase(textOf(el), wanted))).map(el => ({ el, rank: 20 }));
}

/** @param {Target} target @param {Node[]} roots @returns {Match[]} */
function findRegions(target, roots) {
  if (target.role === 'row' || target.role === 'item') return itemsCalled(target, roots);
  if (target.name) return regionsCalled(target, roots);
  if (target.role === 'section' && target.noun && target.noun !== 'section') {
    const coded = codedAs(roots, [target.noun]);
    if (coded.length) return coded.map(el => ({ el, rank: 30 }));
  }
  return regionsOfKind(roots, target.role ?? 'section').map(el => ({ el, rank: 50 }));
}
