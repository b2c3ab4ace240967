// What controls are called.

/** How a name was found, best first. Below NAMED.title a name is only implied. */
const NAMED = { own: 9, placeholder: 8, nearby: 7, title: 6, implied: 3, coded: 1 };

/** Labels by their control. `control.labels` would search the document once for each control. */
const labelsByControl = memo((/** @type {Node} */ root) => Map.groupBy(
  /** @type {Document} */ (root).querySelectorAll('label'), label => /** @type {Element|null} */ (label.control)));

/** @param {Element} el @returns {Element[]} */
const labelsOf = el => [...referredBy(el, 'aria-labelledby'), ...labelsByControl(el.getRootNode()).get(el) ?? []].filter(label => label !== el);

/**
 * What a person sees of a control: itself or, where it is hidden behind a styled
 * stand-in, its label or the widget drawn in its place.
 * @type {(el: Element) => Element|null}
 */
const faceOf = memo((/** @type {Element} */ el) => {
  if (isVisible(el)) return el;
  if (!FIELD_TAGS.has(el.localName)) return null;
  const above = parentOf(el);
  if (!above || !isVisible(above)) return null;
  const seeThrough = Number(styleOf(el).opacity) <= FAINTEST && styleOf(el).visibility === 'visible' &&
    hasArea(overlap(boxOf(el), boxOf(above)));
  if (el instanceof HTMLSelectElement) {
    const widget = [el.nextElementSibling, el.previousElementSibling, above].find(sibling => sibling && isVisible(sibling) &&
      (sibling.querySelector('[role=combobox], [aria-haspopup]') || hasCodeName(sibling, /select|chosen|choices|dropdown|^ts /)));
    return seeThrough ? el : widget ?? null;
  }
  if (!isBox(el) && roleOf(el) !== 'file') return seeThrough && elementAt(centreOf(boxOf(el))) === el ? el : null;
  const label = labelsOf(el).find(one => one instanceof HTMLLabelElement && isVisible(one));
  return label ?? (seeThrough ? el : roleOf(el) === 'file' ? above : null);
});

/** Names that a control gives itself, or gets from its labels. */
const ownNames = memo((/** @type {Element} */ el) => {
  const names = [attr(el, 'aria-label')], labels = labelsOf(el);
  for (const label of labels) {
    const shown = visibleText([label], { without: inner => inner === el });
    names.push(shown, spokenText(label));
    // A label's later lines are its help text.
    if (isField(el)) names.push(shown.split(/[\n\t]/)[0]);
  }
  if (labels.length > 1) names.push(labels.map(spokenText).join(' '));
  if (el instanceof HTMLInputElement && roleOf(el) === 'button') names.push(el.value || (el.type === 'image' ? el.alt : el.type));
  else if (!isField(el) || isBox(el)) names.push(textOf(el), spokenText(el));
  const root = el.getRootNode();
  if (root instanceof ShadowRoot && root.querySelectorAll('input, textarea, select, button').length === 1) {
    names.push(attr(root.host, 'label'), attr(root.host, 'aria-label'));
  }
  return names.map(text => text.trim()).filter(Boolean);
});

/** @param {Element} el */
function placeholdersOf(el) {
  const texts = ['placeholder', 'aria-placeholder', 'data-placeholder'].map(attribute => attr(el, attribute));
  if (el instanceof HTMLSelectElement && el.options[0]?.value === '') texts.push(el.options[0].text);
  else if (roleOf(el) === 'dropdown' && !FIELD_TAGS.has(el.localName)) texts.push(textOf(el));
  return texts.filter(Boolean);
}

/** @param {Element} el */
const titlesOf = el => [el, ...el.querySelectorAll(':scope > [title], img[alt], svg title')]
  .flatMap(part => [attr(part, 'title'), attr(part, 'alt'), attr(part, 'data-tooltip'), part.localName === 'title' ? part.textContent ?? '' : '']).filter(Boolean);

/** @param {Element} el */
function lookOf(el) {
  const { color, fontSize, fontWeight, fontFamily, backgroundColor } = styleOf(el);
  return [color, fontSize, fontWeight, fontFamily, backgroundColor].join();
}

/**
 * Whether the name is a piece of a control's text that is set apart from the
 * rest, like a card's title or a link beside its badge. Words that look alike
 * and share a line are one name, however they are marked up.
 * @param {Element} el @param {string} wanted
 */
function hasPieceCalled(el, wanted) {
  const leaves = [...new Set(elementsUnder(el).filter(inner => [...childrenOf(inner)].some(child => child instanceof Text && /\S/.test(child.data)) && textOf(inner))
    .map(inner => holds(el, runAround(inner)) ? runAround(inner) : el))];
  /** @param {Element} leaf */
  const ownText = leaf => visibleText([leaf], { without: inner => leaves.includes(inner) });
  /** @param {Element} a @param {Element|undefined} b */
  const runsOn = (a, b) => !!b && /\p{L}/u.test(ownText(b)) && Math.abs(centreOf(boxOf(a)).y - centreOf(boxOf(b)).y) < 8 &&
    (lookOf(a) === lookOf(b) || holds(a, b) || holds(b, a));
  if (isCalled(visibleText([el], { without: inner => /^\d+\+?$/.test(textOf(inner)) && lookOf(inner) !== lookOf(el) || isIconWord(inner) }), wanted)) return true;
  return leaves.length <= 12 && leaves.some((first, start) => leaves.slice(start, start + 3).some((last, extra) =>
    isCalled(leaves.slice(start, start + extra + 1).map(ownText).join(' '), wanted) &&
    !runsOn(first, leaves[start - 1]) && !runsOn(last, leaves[start + extra + 1])));
}

/** Icon fonts turn a word into a picture. @param {Element} el */
const isIconWord = el => /icon|symbols/i.test(styleOf(el).fontFamily);

/** Whether a label is the name followed by what its row says: "Remove budget.xlsx". @param {Element} el @param {string} wanted */
function isCalledInItsRow(el, wanted) {
  return [attr(el, 'aria-label'), attr(el, 'title')].some(label => {
    if (!plain(label).startsWith(`${plain(wanted)} `) || /\p{L}/u.test(textOf(el))) return false;
    const rest = plain(label).slice(plain(wanted).length).replace(/^\W+|\W+$/g, '');
    return hasPhrase(visibleText([itemAround(el)], { without: inner => roleOf(inner) === 'button' }), rest);
  });
}

/** @param {Element} el @param {string} wanted */
function impliesFieldName(el, wanted) {
  const key = fieldKey(wanted), given = [...ownNames(el), ...placeholdersOf(el)];
  if (given.some(label => fieldKey(label) === key || label.split(/ or | ?\/ ?/i).some(part => fieldKey(part) === key))) return true;
  if (key === 'search') return takesText(el) && (el.matches('[type=search], [role=searchbox], [role=search] *, search *') || given.some(label => /^search\b/i.test(label)));
  return !given.some(label => /^[\p{L} ]+:?$/u.test(label)) && attr(el, 'type') === key.replace('phone', 'tel');
}

/** Whether a control's source may hold the name. Nothing is measured. @param {Element} el @param {string} wanted */
function mayBeCalled(el, wanted) {
  if (isField(el) && !isBox(el) || shadowOf(el) || el.getRootNode() !== document || labelsOf(el).length) return true;
  const pattern = roughly(wanted), label = el instanceof HTMLInputElement && isBox(el) ? attr(el, 'aria-label') : '';
  const source = /\p{L}{2}/u.test(label) ? label : el.textContent ?? '';
  return !/\S/.test(source) || pattern.test(source) || pattern.test(el.outerHTML);
}

/** How a control bears a name, as one of NAMED, or 0. @param {Element} el @param {string} wanted */
function namedHow(el, wanted) {
  /** @param {string[]} labels */
  const among = labels => labels.some(label => isCalled(label, wanted));
  if (among(ownNames(el))) return NAMED.own;
  if (among(placeholdersOf(el))) return NAMED.placeholder;
  if (among(titlesOf(el))) return NAMED.title;
  if (isField(el) && !isBox(el) ? impliesFieldName(el, wanted) : hasPieceCalled(el, wanted) || isCalledInItsRow(el, wanted)) return NAMED.implied;
  return isCodedAs(el, wanted) ? NAMED.coded : 0;
}

/** An id or an icon's class names only a control that shows no words at all. @param {Element} el @param {string} wanted */
function isCodedAs(el, wanted) {
  if ([...ownNames(el), ...placeholdersOf(el), ...titlesOf(el)].some(label => /\p{L}{2}/u.test(label))) return false;
  const words = codeWords(wanted);
  if (isField(el)) return codeNames(el).includes(words) && !hasTextBeside(el);
  if (words === 'close' && nameKey(textOf(el)).replace('x', '×') === '×') return true;
  return !!words && elementsUnder(el).some(part => codeNames(part).some(code => code.replace(/^(fa|bi|mdi|icon|btn|lucide) | (icon|btn|button)$/g, '') === words));
}

/** Whether a text and a field are laid out from right to left. @param {Node} text @param {Element} field */
function runsLeftwards(text, field) {
  const own = parentOf(text);
  // The order of cells is the table's, and within one line it is that of the words' own script.
  const holder = nearestAbove(own, above => holds(above, field) && !/^table-(row|header|footer)/.test(styleOf(above).display));
  return !!own && !!holder && styleOf(holder).direction === 'rtl' &&
    (!holds(runAround(own), field) || /[\p{Script=Arabic}\p{Script=Hebrew}]/u.test(text.textContent ?? ''));
}

/**
 * How far a text is from a field that it could label: to its left, above it,
 * floating in it or, for a box, to its right. Infinity if it is none of these.
 * Where the writing runs from right to left, the sides are swapped.
 * @param {Node} caption @param {Element} field
 */
function labelDistance(caption, field) {
  const isMirrored = runsLeftwards(caption, field);
  const [text, box] = [boxOf(caption), boxOf(faceOf(field) ?? field)].map(one => isMirrored ? { left: -one.right, right: -one.left, top: one.top, bottom: one.bottom } : one);
  const shared = overlap(text, box);
  const sameLine = shared.bottom - shared.top > 2, sameColumn = shared.right - shared.left > 0;
  if (sameLine && sameColumn) return 0;
  if (sameLine && text.left >= box.right - 2) return isBox(field) ? (text.left - box.right) / 8 : Infinity;
  if (sameLine) return (box.left - text.right) / 16 + (isBox(field) ? 6 : 0);
  const gap = box.top - text.bottom;
  return (sameColumn || Math.abs(text.left - box.left) < 24) && gap > -4 && gap < 80 ? gap + 24 : Infinity;
}

/** The visible text nodes in an element that belong to no control. */
const looseTextsIn = memo((/** @type {Element} */ root) => elementsUnder(root).flatMap(el => [...childrenOf(el)].filter(child =>
  child instanceof Text && /\p{L}/u.test(child.data) && isVisible(el) && !nearestAbove(el, above => roleOf(above) && roleOf(above) !== 'link'))));

/** @param {Element} field */
const hasTextBeside = field => lineage(field).take(3).some(above =>
  elementsUnder(above).length < 50 && looseTextsIn(above).some(text => labelDistance(text, field) < 60));

const fieldsUnder = memo((/** @type {Element} */ root) => elementsUnder(root).filter(el => isField(el) && faceOf(el)));

/**
 * The field that a text labels by standing beside it, with no markup to say so.
 * @param {Node} text a text node
 * @returns {Element|null}
 */
function fieldBeside(text) {
  const label = nearestAbove(parentOf(text), above => above instanceof HTMLLabelElement && above.control);
  const group = lineage(parentOf(text)).take(7).find(above => fieldsUnder(above).length);
  if (label || !group) return null;
  const fields = fieldsUnder(group), texts = looseTextsIn(group);
  /** @param {Element} field */
  const isUnlabelled = field => !labelsOf(field).some(own => textOf(own) && !holds(own, text)) &&
    // A field with a name of its own takes a second only from a caption that is plainly its.
    (!ownNames(field).length || !nearestAbove(parentOf(text), headingLevel) && (texts.length === 1 || labelDistance(text, field) < 20));
  const faces = outermost(fields.map(field => faceOf(field) ?? field));
  const isSmallGroup = group !== document.body && !group.matches('main, form') && texts.length <= 8;
  if (faces.length === 1 && isSmallGroup && texts[0] === text && (group.matches(ROW) || texts.length === 1)) return isUnlabelled(fields[0]) ? fields[0] : null;
  const [field] = fields.toSorted((a, b) => labelDistance(text, a) - labelDistance(text, b) || 0);
  const distance = labelDistance(text, field);
  const isNearest = faces.length === 1 && isSmallGroup && texts[0] === text ||
    texts.every(other => holds(parentOf(text) ?? text, other) && parentOf(text) !== group || labelDistance(other, field) >= distance);
  return distance < Infinity && isNearest && isUnlabelled(field) && !isSpokenFor(field, text, texts) ? field : null;
}

/**
 * Whether a field is another's than that of a text beside it, as when the text's own field has gone and the rest have moved up.
 * @param {Element} field @param {Node} text @param {Node[]} texts all that could label it
 */
function isSpokenFor(field, text, texts) {
  /** @param {Node} node */
  const labelAround = node => nearestAbove(parentOf(node), above => above instanceof HTMLLabelElement);
  const label = labelAround(text), meant = label ? attr(label, 'for') : '';
  const isOrphan = !!label && !!meant && !referredBy(label, 'for').length && attr(field, 'name') !== meant;
  if (isOrphan && placeholdersOf(field).length && texts.length > 1) return true;
  const wrapper = lineage(field).find(above => looseTextsIn(above).length);
  return !!wrapper && !holds(wrapper, text) && looseTextsIn(wrapper).some(own => labelAround(own) && labelDistance(own, field) <= labelDistance(text, field));
}

/** The fields that are labelled by a text standing beside them. @param {Node[]} roots @param {string} wanted */
function fieldsBesideName(roots, wanted) {
  const core = plain(wanted).replace(/^(your|the) /, '');
  return holdersOf(roots, core).flatMap(holder => {
    const texts = looseTextsIn(holder);
    /** @param {string} label */
    const fits = label => fieldKey(bareLabel(label)) === fieldKey(wanted);
    const labels = piecesOf(runAround(holder)).some(fits) ? [texts.find(text => fits(text.textContent ?? '')) ?? texts[0]] : [];
    return labels.flatMap(text => (text && fieldBeside(text)) ?? []);
  });
}

/** One line that lets a reader recognise an element. @param {Element} el */
function describe(el) {
  const label = ownNames(el)[0] ?? placeholdersOf(el)[0] ?? titlesOf(el)[0] ?? '';
  const kind = roleOf(el) || (headingLevel(el) ? 'heading' : attr(el, 'role') || el.localName);
  const code = attr(el, 'id') ? `#${attr(el, 'id')}` : el.classList[0] ? `.${el.classList[0]}` : '';
  return label ? `${kind} "${shortened(label, 60)}"` : kind + code;
}

/** Cuts between words, so that no part of a secret is left for redaction to miss. @param {string} text @param {number} most */
function shortened(text, most) {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, Math.max(0, line.lastIndexOf(' ', most)))}…` : line;
}
