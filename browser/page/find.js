// From a target to the elements that it may mean. Choosing among them is the Go
// side's work, since they may lie in several frames.

/** Ranks up to this one rest on an implied name or on plain text. */
const IMPLIED_RANKS = 50;
const PLAIN_TEXT_RANK = 10;

/**
 * The roles that a person's word means, and those that may pass for it.
 * @type {Record<string, [string[], string[]]>}
 */
const ROLE_FITS = {
  button: [['button'], ['link', 'tab', 'option', 'dropdown', 'file', ...BOX_ROLES]],
  link: [['link'], ['button', 'tab', 'option']],
  tab: [['tab'], ['link', 'button', 'option', 'radio']],
  icon: [['button', 'link'], ['tab', 'option', ...BOX_ROLES]],
  option: [['option', 'radio'], ['checkbox', 'button', 'link', 'tab', 'switch']],
  field: [['field', 'dropdown', 'listbox', 'slider', 'file'], BOX_ROLES],
  editor: [['field'], []],
  dropdown: [['dropdown', 'listbox'], ['field', 'button']],
  checkbox: [['checkbox'], ['switch', 'radio']],
  radio: [['radio'], ['checkbox']],
  switch: [['switch'], ['checkbox', 'button']],
  slider: [['slider'], ['field']],
};
/** @type {Partial<Record<Purpose, [string[], string[]]>>} */
const PURPOSE_FITS = {
  fill: [['field', 'dropdown', 'listbox', 'slider'], BOX_ROLES],
  select: [['dropdown', 'listbox'], ['field', 'button']],
  tick: [BOX_ROLES, ['button']],
  upload: [['file'], ['button', 'link']],
  option: ROLE_FITS.option,
};
/** @type {[string[], string[]]} */
const ANY_CONTROL = [PRESSED_ROLES, VALUE_ROLES];

/** @param {Target} target @param {Purpose} purpose */
function fitsFor(target, purpose) {
  const byPurpose = PURPOSE_FITS[purpose], role = target.role ?? '';
  if (byPurpose && (role === 'field' || role === 'option' || purpose === 'upload' || !ROLE_FITS[role])) return byPurpose;
  return ROLE_FITS[role] ?? (purpose === 'element' ? [[...PRESSED_ROLES, ...VALUE_ROLES], []] : ANY_CONTROL);
}

/** @param {Target} target @param {Node[]} roots @param {Purpose} purpose @returns {Match[]} */
function findControls(target, roots, purpose) {
  const [exact, passable] = fitsFor(target, purpose), wanted = target.name;
  /** @param {Element} el */
  const fit = el => exact.includes(roleOf(el)) ? 2 : passable.includes(roleOf(el)) ? 1 : 0;
  const controls = elementsIn(roots).filter(el => fit(el) && (purpose !== 'tick' || isBox(el) || checkedState(el) !== null));
  if (!wanted) return controls.filter(faceOf).flatMap(el => {
    const isLong = el instanceof HTMLTextAreaElement || isEditableRoot(el);
    if (target.role === 'editor' && !isLong || fit(el) < 2 && purpose !== 'tick') return [];
    return [{ el, rank: target.role === 'field' && purpose !== 'upload' && takesText(el) ? 90 : 60 + 10 * fit(el) }];
  });
  /** @param {Element} el @param {number} how */
  const ranked = (el, how) => ({ el, rank: (how >= NAMED.title ? IMPLIED_RANKS : 15) + 10 * fit(el) + how });
  const found = controls.filter(el => mayBeCalled(el, wanted) && faceOf(el)).flatMap(el => {
    const how = Math.max(namedHow(el, wanted), target.noun && isField(el) ? namedHow(el, `${wanted} ${target.noun}`) : 0);
    return how ? [ranked(el, how)] : [];
  });
  if (controls.some(isField) && !found.some(match => match.rank > IMPLIED_RANKS + 20 + NAMED.nearby)) {
    const spellings = target.noun ? [wanted, `${wanted} ${target.noun}`] : [wanted];
    found.push(...spellings.flatMap(spelling => fieldsBesideName(roots, spelling)).filter(fit).map(el => ranked(el, NAMED.nearby)));
  }
  // A hidden control and the widget drawn in its place are one thing.
  const faces = found.filter(({ el }) => el instanceof HTMLSelectElement && faceOf(el) !== el).flatMap(({ el }) => faceOf(el) ?? []);
  return found.filter(({ el }) => el instanceof HTMLSelectElement || !faces.some(face => holds(face, el)));
}

/** Elements that are no controls, by their text, title or alt. @param {Target} target @param {Node[]} roots @param {Purpose} purpose @returns {Match[]} */
function findTexts(target, roots, purpose) {
  const wanted = target.name ?? '', pattern = roughly(wanted);
  const needsToBeControl = target.role === 'button' || target.role === 'link' || target.role === 'tab';
  const titled = elementsIn(roots).filter(el => el.matches('[title], [alt], [aria-label], svg') && !roleOf(el) &&
    [attr(el, 'title'), attr(el, 'alt'), attr(el, 'aria-label'), el.localName === 'svg' ? el.querySelector(':scope > title')?.textContent ?? '' : '']
      .some(label => pattern.test(label) && isCalled(label, wanted)) && isVisible(el) && !/\p{L}{2}/u.test(textOf(el)));
  return [...textsCalled(roots, wanted), ...titled.map(el => ({ el, rank: 3 }))].flatMap(({ el, rank }) => {
    const control = nearestAbove(el, above => roleOf(above) && roleOf(above) !== 'listbox');
    const label = nearestAbove(el, above => above instanceof HTMLLabelElement && above.control);
    if (purpose !== 'click' && purpose !== 'option' && !needsToBeControl) return [{ el, rank: control || label ? rank : PLAIN_TEXT_RANK + rank }];
    if (control && roleOf(control) === 'dropdown' && rank === 3 && purpose === 'click') return [{ el, rank: IMPLIED_RANKS + 5 }];
    if (control || label) return [];
    const listener = listenerDepth(el), isLive = looksClickable(el) || listener >= 0 && listener <= 2 && !lineage(el).take(listener + 1).some(isPageRoot);
    if (rank < 3 && !(rank === 2 && isLive && !looksClickable(parentOf(el) ?? el)) && (needsToBeControl || isLive || rank < 2)) return [];
    // What is drawn as a button passes for one as well as a link does.
    const fit = target.role === 'button' && rank === 3 && isDrawnAsButton(el) ? 10 + NAMED.own : looksClickable(el) ? 12 : 11;
    if (isLive) return isWholeNameOfWidget(el, wanted) ? [{ el, rank: IMPLIED_RANKS + fit }] : [];
    // Clicking a heading that nothing listens to would pass for clicking the button that is gone.
    return needsToBeControl || listener < 0 || nearestAbove(el, headingLevel) && listener > 4 ? [] : [{ el, rank: PLAIN_TEXT_RANK + rank }];
  });
}

/** An underlined link is no button on a page that has buttons: the one that is meant may be gone. A recording knows better. @param {Element} el @param {Target} target */
const isLinkForButton = (el, target) => target.role === 'button' && !target.signals && roleOf(el) === 'link' && !!textOf(el) &&
  styleOf(el).textDecorationLine.includes('underline') && !el.matches(':hover') && !isDrawnAsButton(el) && !hasCodeName(el, /\b(btn|button)\b/) &&
  elementsIn(wholePage()).some(other => roleOf(other) === 'button' && isVisible(other));

/** Whether a text is the whole name of the clickable thing around it. @param {Element} el @param {string} wanted */
function isWholeNameOfWidget(el, wanted) {
  let widget = el;
  for (let above; (above = parentOf(widget)) && styleOf(above).cursor === 'pointer' && amountIn(above) <= 3;) widget = above;
  return widget === el || isCalled(textOf(widget), wanted) || !isCalled(textOf(el), wanted) || hasPieceCalled(widget, wanted);
}

/** @param {Target} target @param {Node[]} roots @returns {Match[]} */
function findHeadings(target, roots) {
  const wanted = target.name, headings = elementsIn(roots).filter(el => headingLevel(el) && isVisible(el));
  if (!wanted) return headings.map(el => ({ el, rank: 50 }));
  const marked = headings.filter(el => isCalled(textOf(el), wanted) || roughly(wanted).test(textOf(el)) && hasPieceCalled(el, wanted));
  return marked.length ? marked.map(el => ({ el, rank: 80 }))
    : textsCalled(roots, wanted).filter(({ el, rank }) => rank === 3 && looksLikeHeading(el) && !nearestAbove(el, roleOf));
}

/** Options of an open list: marked as such, or newly shown, or floating over the page. @param {Target} target @param {Node[]} roots @returns {Match[]} */
function findOptions(target, roots) {
  if (!target.name) return findControls({ role: 'option' }, roots, 'option').filter(({ el }) => roleOf(el) === 'option');
  return [...findControls(target, roots, 'option'), ...findTexts(target, roots, 'option')].map(({ el, rank }) => {
    const floats = nearestAbove(el, above => /absolute|fixed/.test(styleOf(above).position) || above.matches('[role=listbox], [role=menu]'));
    const isOffered = roleOf(el) === 'option' || el.matches('[role^=menuitem]') || floats && (isNew(el) || isRegion(floats, 'menu')) || isNew(el) && closestOf(el, 'li');
    return { el, rank: rank + (isOffered ? OFFERED_RANK : 0) };
  });
}

/** Added to the rank of an option that a list offers, as against a link or text of the same name. */
const OFFERED_RANK = 100;

/** Fields known by the group that holds them: one-digit boxes, radio buttons, a custom dropdown. @param {Target} target @param {Node[]} roots @param {Purpose} purpose @returns {Match[]} */
function findFieldGroups(target, roots, purpose) {
  return bestOf(regionsCalled({ ...target, role: 'section', quoted: true }, roots)).flatMap(group => {
    const all = elementsIn(nodesOf(group)), fields = all.filter(el => isField(el) && faceOf(el));
    if (group.rank < 60) return [];
    if (fields.length && fields.every(isBox)) return purpose === 'tick' && fields.length > 1 ? [] : [fields.length > 1 ? { ...group, rank: 20 } : { el: fields[0], rank: 20 }];
    if (fields.length > 1 && digitBoxes(fields[0]).length === fields.length) return [{ el: fields[0], rank: 20 }];
    const [only, ...others] = purpose === 'fill' && fields.length > 1 ? fields.filter(takesText) : fields;
    const captions = nodesOf(group).flatMap(node => node instanceof Element ? looseTextsIn(node) : []).filter(text => !isCalled(text.textContent ?? '', target.name ?? ''));
    if (only && !others.length && !ownNames(only).length && !placeholdersOf(only).length &&
      !captions.some(text => labelDistance(text, only) < 60)) return [{ el: only, rank: 20 }];
    const widgets = outermost(all.filter(el => !isCalled(textOf(el), target.name ?? '') && isVisible(el) && (roleOf(el) === 'button' || styleOf(el).cursor === 'pointer')));
    return purpose === 'select' && !fields.length && widgets.length === 1 ? [{ el: widgets[0], rank: 15 }] : [];
  });
}

/** @param {string} selector @param {Node[]} roots @returns {Match[]} */
function findBySelector(selector, roots) {
  if (selector.startsWith(SINGLE)) return findSingle(selector, roots);
  if (selector.startsWith(DOOR_PART)) return findDoorPart(selector);
  if (selector.startsWith(ROW_SELECTOR)) return findRowByCells(selector, roots);
  return CSS.supports(`selector(:is(${selector}))`) && CSS.supports(`selector(${selector.split(',')[0]})`)
    ? elementsIn(roots).filter(el => el.matches(`:is(${selector})`) && faceOf(el)).map(el => ({ el, rank: 5 })) : [];
}

/** @param {Target} target @param {Node[]} roots @param {Purpose} purpose @returns {Match[]} */
function findByWords(target, roots, purpose) {
  const role = target.role ?? '', { name: wanted, column } = target;
  if (column) {
    const rows = target.within?.role === 'row' || target.within?.role === 'item' ? roots.filter(root => root instanceof Element) : itemsIn(roots);
    const cells = rows.flatMap(row => cellsInColumn(row, column));
    return (PURPOSE_FITS[purpose] ? cells.flatMap(fieldsUnder) : cells).map(el => ({ el, rank: 90 }));
  }
  if (purpose === 'option') return findOptions(target, roots);
  if (PURPOSE_FITS[purpose]) {
    if (role === 'row' || role === 'item') return bestOf(findRegions(target, roots)).flatMap(item => findControls({}, nodesOf(item), purpose));
    const controls = findControls(target, roots, purpose);
    if (!wanted || controls.some(match => match.rank > IMPLIED_RANKS)) return controls;
    if (purpose === 'upload') return [...controls, ...findTexts(target, roots, 'point'), ...findRegions({ ...target, role: 'section' }, roots).map(match => ({ ...match, rank: 4 }))];
    const inItems = purpose === 'tick' ? bestOf(itemsCalled({ name: wanted }, roots)).flatMap(item => findControls({}, nodesOf(item), purpose))
      .filter(({ el }) => isBox(el) && !labelsOf(el).some(textOf)).map(({ el }) => ({ el, rank: 18 })) : [];
    const opener = purpose === 'select' ? findTexts(target, roots, 'click').filter(match => match.rank > IMPLIED_RANKS).map(({ el }) => ({ el, rank: 12 })) : [];
    const inColumn = target.within?.role === 'row' ? findByWords({ column: wanted, within: target.within }, roots, purpose)
      .filter(({ el }) => isBox(el) || !labelsOf(el).some(label => /\p{L}{4}/u.test(textOf(label)))).map(({ el }) => ({ el, rank: 45 })) : [];
    const codes = purpose === 'fill' ? elementsIn(roots).filter(el => roleOf(el) === 'field' && digitBoxes(el).length > 1 &&
      lineage(el).take(4).some(above => textOf(above).length < 200 && hasPhrase(textOf(above), wanted))).map(el => ({ el, rank: 10 })) : [];
    return [...controls, ...findFieldGroups(target, roots, purpose), ...inItems, ...opener, ...inColumn, ...codes];
  }
  if (role === 'amount') return innermost(elementsIn(roots).filter(isAmount)).map(el => ({ el, rank: 50 }));
  if (role === 'heading') return findHeadings(target, roots);
  if (role === 'cell') return (wanted ? textsCalled(roots, wanted).flatMap(({ el }) => closestOf(el, CELL) ?? []) : itemsIn(roots).flatMap(cellsOf)).map(el => ({ el, rank: 50 }));
  if (role === 'image' && wanted) return findTexts(target, roots, 'point').filter(({ el }) => isRegion(el, 'image'));
  if (role === 'message' && wanted && purpose !== 'value') return holdersOf(roots, wanted).filter(el => hasPhrase(textOf(runAround(el)), wanted)).map(el => ({ el, rank: 50 }));
  if (role in ROLE_FITS) {
    const isFieldRole = VALUE_ROLES.includes(ROLE_FITS[role][0][0]);
    const controls = findControls(target, roots, purpose);
    if (!wanted) return controls;
    if (isFieldRole) return controls.length ? controls : [...findFieldGroups(target, roots, 'select'), ...role === 'dropdown' && purpose === 'click' ? findTexts(target, roots, purpose) : []];
    return [...controls.filter(({ el }) => purpose !== 'click' || !isLinkForButton(el, target)), ...findTexts(target, roots, purpose)];
  }
  if (role && wanted && (purpose === 'click' || purpose === 'point' && role !== 'column' && role !== 'section')) {
    // A person clicks a card, menu or section by its title.
    const titles = [...findControls({ name: wanted }, roots, purpose), ...findTexts({ name: wanted }, roots, purpose)];
    const rows = role === 'row' ? titles.filter(({ el }) => closestOf(el, ITEM)) : [];
    if (titles.length && role !== 'list') return rows.length ? rows : titles;
  }
  if (role) return findRegions(target, roots);
  if (purpose === 'value') return findValues(target, roots);
  if (purpose === 'scope') return [...regionsCalled(target, roots), ...itemsCalled(target, roots).map(match => ({ ...match, rank: match.el.matches(ITEM) ? 65 : 10 }))];
  const found = [...findControls(target, roots, purpose), ...findTexts(target, roots, purpose)];
  if (found.length || purpose === 'click') return found;
  return [...regionsCalled(target, roots), ...target.quoted ? [] : findValues(target, roots)].filter(match => purpose !== 'presence' || !target.quoted || match.rank > 30);
}

/**
 * @typedef {object} Search
 * @property {Match[]} matches the best ones
 * @property {Node[]} roots where they were looked for
 * @property {number} [scopes] how many scopes those are
 * @property {string} missing the path to the part that is not on the page, such as ".within.anchor"
 */

/** @param {Target} target @param {Purpose} purpose @param {Node[]} [outer] @returns {Search} */
function search(target, purpose, outer = wholePage()) {
  let roots = outer, scopes = 0;
  if (target.within) {
    const scope = searchPart(target.within, 'scope', outer);
    if (!scope.matches.length) return { matches: [], roots, missing: `.within${scope.missing}` };
    roots = scope.matches.flatMap(nodesOf);
    scopes = scope.matches.length;
  }
  /** @param {Node[]} within */
  const findIn = within => {
    const found = target.css ? [] : findByWords(target, within, purpose).filter(({ el }) => purpose !== 'presence' || faceOf(el));
    const selector = target.css ?? target.name ?? '';
    const isSelector = !found.length && (target.css || /^[#.[]|^[a-z][\w-]*[#.[:]\S| > /.test(selector));
    return isSelector ? findBySelector(selector, within) : found;
  };
  if (!target.anchor) return { matches: bestOf(unveiled(findIn(roots))), roots, scopes, missing: '' };
  const anchors = searchPart(target.anchor, 'anchor', roots);
  if (!anchors.matches.length) return { matches: [], roots, missing: `.anchor${anchors.missing}` };
  return { matches: bestOf(relatedTo(anchors.matches, target, roots, findIn)), roots, missing: '' };
}

/** Finds a scope or an anchor, which unlike the target itself has its ordinal applied here. @param {Target} part @param {'scope'|'anchor'} use @param {Node[]} roots @returns {Search} */
function searchPart(part, use, roots) {
  const isText = use === 'anchor' && part.name && !part.role && !part.within && !part.anchor;
  const texts = isText ? bestOf(textsCalled(roots, part.name ?? '')) : [];
  const found = texts.length ? { matches: texts, roots, missing: '' } : search(part, use === 'scope' ? 'scope' : 'element', roots);
  if (part.ordinal) {
    const chosen = inScreenOrder(found.matches).at(part.ordinal > 0 ? part.ordinal - 1 : part.ordinal);
    return { ...found, matches: chosen ? [chosen] : [] };
  }
  const hinted = found.matches.map(match => ({ ...match, rank: 1 + hintScore(match.el, part.hints ?? []) }));
  return { ...found, matches: bestOf(hinted) };
}

/** Top to bottom, and along each line in reading direction. @param {Match[]} matches */
function inScreenOrder(matches) {
  const direction = document.dir === 'rtl' ? -1 : 1;
  /** @param {Match} match */
  const place = match => boxOf(faceOf(match.el) ?? match.el);
  /** @type {Match[][]} */
  const lines = [];
  for (const match of matches.toSorted((a, b) => place(a).top - place(b).top)) {
    const line = lines.at(-1);
    if (line && place(match).top < centreOf(place(line[0])).y) line.push(match);
    else lines.push([match]);
  }
  return lines.flatMap(line => line.toSorted((a, b) => direction * (place(a).left - place(b).left)));
}
