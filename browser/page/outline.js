// The page as lines of text, for a model to read and to point into.

/** @type {WeakMap<Element, number>} */
const outlineRefs = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const outlined = new Map();
const LONGEST_LINE = 3000;

/** @type {[string, string][]} */
const CONTAINERS = [
  ['row', ROW], ['table', TABLE], ['item', 'li, article, [role=listitem], [role=article]'],
  ['list', 'ul, ol, [role=list], [role=listbox], [role=menu], [role=tree], [role=tablist]'], ['dialog', REGIONS.dialog[0]], ['form', 'form'],
  ['nav', 'nav, [role=navigation]'], ['sidebar', 'aside'], ['header', 'body > header, [role=banner]'], ['footer', 'footer'],
  ['message', '[role=alert], [role=status]'], ['section', 'section, fieldset, details, [role=region], [role=group], [role=radiogroup], [role=tabpanel]'],
];
const ANY_CONTAINER = CONTAINERS.map(([, selector]) => selector).join();

/** @param {Element} el */
function containerKind(el) {
  if (el.matches(ANY_CONTAINER)) return CONTAINERS.find(([, selector]) => el.matches(selector))?.[0] ?? '';
  if (el.childElementCount < 2 && !el.querySelector(':scope > header, :scope > h2, :scope > h3') || el.matches(CELL) || el.matches('thead, tbody, tfoot')) return '';
  if (isRepeated(el)) return 'item';
  if (/fixed|absolute/.test(styleOf(el).position) && isRegion(el, 'dialog')) return 'dialog';
  return headingLevel(el.children[0]) || el.children[0].matches('header') || canScroll(el, false) || [...el.children].slice(0, 3).some(isRepeated) ? 'section' : '';
}

/** @param {Element} el */
const isRepeated = el => el.childElementCount > 1 && [el.previousElementSibling, el.nextElementSibling].some(peer =>
  peer && sameKind(peer, el) && peer.firstElementChild?.localName === el.firstElementChild?.localName && (el.classList.length || peer.childElementCount === el.childElementCount));

/** The best name that a person would call a control by. @param {Element} el */
function spokenName(el) {
  const shown = isField(el) ? '' : textOf(el);
  const names = [...ownNames(el), ...placeholdersOf(el).filter(text => text !== textOf(el)), ...titlesOf(el)];
  return (/\p{L}/u.test(shown) ? shown : names.find(label => /\p{L}/u.test(label)) ?? (isField(el) ? captionOf(el) : '')) || shown || '';
}

/** The text that labels a field by standing beside it. @param {Element} field */
function captionOf(field) {
  const group = lineage(field).take(5).find(above => elementsUnder(above).length < 200 && looseTextsIn(above).length);
  return (group && looseTextsIn(group).find(text => fieldBeside(text) === field)?.textContent?.trim()) ?? '';
}

/** @param {Element} el */
function stateWords(el) {
  const words = [], role = roleOf(el), checked = checkedState(el), expanded = expandedState(el);
  if (el.matches('[type=password]')) words.push(valueIn(el) ? 'password filled' : 'password empty');
  else if (isField(el) && !isBox(el)) words.push(`= ${JSON.stringify(valueIn(el).length > LONGEST_LINE ? shortened(valueIn(el), LONGEST_LINE) : valueIn(el))}`);
  if (el instanceof HTMLInputElement && PICKER_TYPES.test(el.type)) words.push(el.type);
  if (checked !== null) words.push(checked ? 'checked' : 'unchecked');
  else if (!isField(el) && role !== 'button' && isSelected(el)) words.push('selected');
  if (expanded !== null) words.push(expanded ? 'expanded' : 'collapsed');
  if (isDisabled(el)) words.push('disabled');
  if (el.matches('[readonly]')) words.push('read-only');
  if (el.matches('[aria-invalid=true], :user-invalid')) words.push('invalid');
  if (el instanceof HTMLSelectElement) words.push(`${el.multiple ? 'multiple, ' : ''}${el.length} options ${JSON.stringify([...el.options].slice(0, 500).map(option => option.label))}`);
  return words.join(' ');
}

/** @param {number} firstRef the number to give to the first element that has none */
function outlinePage(firstRef) {
  /** @type {{el: Element, depth: number, kind: string, text: string, state: string}[]} */
  const lines = [];
  /** Whether an element needs a line of its own, apart from the text around it. @param {Element} el */
  const standsApart = el => /[\n\t]/.test(breakAround(el)) && el.localName !== 'br' || PICTURE_TAGS.has(el.localName) ||
    elementsUnder(el).some(inner => roleOf(inner) || inner.matches('iframe, canvas, svg') || /\n/.test(breakAround(inner)) && inner.localName !== 'br');

  /** @param {Element} el @param {number} depth @param {boolean} isLabel inside a label, whose text is its control's name */
  const visit = (el, depth, isLabel) => {
    /** @param {string} kind @param {string} text */
    const say = (kind, text, state = '') => lines.push({ el, depth, kind, text, state });
    const role = roleOf(el) === 'listbox' ? '' : roleOf(el);
    if (NEVER_DRAWN.has(el.localName) || strengthOf(el) <= FAINTEST && !(role && faceOf(el))) return;
    if (role && (isField(el) || amountIn(el) <= 3)) {
      if (faceOf(el)) say(role, spokenName(el) || (isField(el) ? '' : wordlessHint(el)), stateWords(el));
      if (!FIELD_TAGS.has(el.localName)) for (const inner of elementsUnder(el)) if (inner !== el && isField(inner)) visit(inner, depth, false);
      return;
    }
    if (el.matches('iframe, frame, canvas, img') || el.localName === 'svg' && !textOf(el)) {
      const label = regionNames(el)[0] ?? titlesOf(el)[0] ?? '', isLarge = boxOf(el).right - boxOf(el).left > 150;
      const isDrawing = el.localName === 'canvas' || isLarge && el.localName === 'svg' && attr(el, 'aria-hidden') !== 'true';
      if (isVisible(el) && (label || isDrawing || frameIds.has(el))) say(frameIds.has(el) ? 'frame' : isDrawing ? 'canvas' : 'image', label);
      return;
    }
    isLabel ||= el instanceof HTMLLabelElement && !!el.control && !!faceOf(el.control);
    const children = [...childrenOf(el)], start = lines.length;
    const hasText = children.some(child => child instanceof Text && /\S/.test(child.data)) || !!headingLevel(el) || el.localName === 'pre' ||
      el.matches(CELL) && !children.some(child => child instanceof Element && standsApart(child));
    const kind = role || (el.localName === 'svg' ? 'canvas' : hasText && !el.matches('li, [role=alert], [role=status]') ? '' : containerKind(el));
    if (kind) say(kind, role ? '' : regionNames(el)[0] ?? '', role ? stateWords(el) : canScroll(el, false) ? 'scrolls' : '');
    const isWhole = el.localName === 'pre' || el.localName === 'code', inner = children.filter(child => child instanceof Element).filter(child => !hasText || !isWhole && standsApart(child));
    if (hasText && !isLabel) {
      const text = visibleText([el], { without: child => inner.includes(child) && (roleOf(child) !== 'link' || /\n/.test(breakAround(child))) });
      const textKind = headingLevel(el) ? 'heading' : styleOf(el).cursor === 'pointer' && !nearestAbove(el, roleOf) ? 'clickable' : '';
      if (text || el.matches(CELL) && isVisible(el)) lines.push({ el, depth: depth + (kind ? 1 : 0), kind: textKind, text, state: '' });
    }
    for (const child of inner) visit(child, depth + (kind ? 1 : 0), isLabel);
    const count = lines.length - start - 1;
    if (!kind) {
      if (count < 0 && !isLabel && styleOf(el).cursor === 'pointer' && styleOf(parentOf(el) ?? el).cursor !== 'pointer' && isVisible(el)) say('clickable', titlesOf(el)[0] ?? wordlessHint(el));
    } else if (!count && !role && !(lines[start].text && isLaidOut(el)) || count === 1 && /^(item|section|list|form)$/.test(kind) && !lines[start].text && !lines[start].state && !(kind === 'list' && !lines[start + 1].kind) && lines[start + 1].kind !== 'heading') {
      // A container around one thing says nothing.
      lines.splice(start, 1);
      if (count) lines[start].depth--;
    } else if (count && lines[start + 1].el === el) lines.splice(start, 2, { ...lines[start + 1], depth, kind, state: lines[start].state });
  };
  if (document.body) visit(document.body, 0, false);

  let next = firstRef;
  return {
    lines: lines.map(({ el, depth, kind, text, state }) => {
      if (!outlineRefs.has(el)) {
        outlineRefs.set(el, next);
        outlined.set(next++, new WeakRef(el));
      }
      const box = boxOf(faceOf(el) ?? el);
      const inView = hasArea(overlap(box, viewportBox())) && hasArea(onScreenPart(faceOf(el) ?? el));
      return { ref: outlineRefs.get(el), depth, kind, text: shortened(text, LONGEST_LINE), state, inView, frame: frameIds.get(el) };
    }),
    next, passing: sightings.filter(({ around }) => !isVisible(around[0])).map(({ text }) => text), width: visualViewport?.width ?? innerWidth, height: visualViewport?.height ?? innerHeight,
  };
}

/** For a control with no words, the id or class that may say what it is. @param {Element} el */
const wordlessHint = el => `(${elementsUnder(el).slice(0, 3).reverse().flatMap(part => codeNames(part).slice(-2).reverse()).slice(0, 3).join(', ') || 'no label'})`;
