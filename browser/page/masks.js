// Covering secrets in pixels. The document is left as it is: text is painted
// over by a highlight, and a field by an animation that never ends.

/** In lower case. @type {string[]} */
let hiddenTexts = [];
/** @type {RegExp|null} */
let hiddenPattern = null;
/** @type {WeakMap<Element, Animation>} */
const coveredFields = new WeakMap();
/** @type {WeakMap<Node, Range[]>} */
const coveredTexts = new WeakMap();
const textCover = new Highlight();
const coverSheet = new CSSStyleSheet();
const maskedRoots = new WeakSet();
let isMaskingPlanned = false;
/** Past this many changes at once, going over the whole page is quicker. */
const MOST_CHANGES = 200;

// An observer's callback runs before the change is drawn.
const maskObserver = new MutationObserver(records => {
  const changed = records.length > MOST_CHANGES ? null : records.flatMap(record => record.type === 'childList' ? [...record.addedNodes] : [record.target]);
  for (const node of !changed || changed.length > MOST_CHANGES ? [document.documentElement] : changed) maskUnder(node);
});

/** @param {string[]} texts */
function hide(texts) {
  hiddenTexts = texts.map(text => text.toLowerCase());
  // A short secret is covered only as a whole word, as it is redacted.
  hiddenPattern = new RegExp(texts.map(text => text.length < 6 || /^\p{L}+$/u.test(text) ? `(?<![\\p{L}\\p{N}])${escaped(text)}(?![\\p{L}\\p{N}])` : escaped(text)).join('|'), 'giu');
  coverSheet.replaceSync('::highlight(approxima-secret) { color: transparent; background: #555; text-shadow: none; }');
  CSS.highlights.set('approxima-secret', textCover);
  addEventListener('input', maskTypedField, true);
  maskRoot(document);
}

/** @param {Event} event */
function maskTypedField(event) {
  const field = focusedElement() ?? event.composedPath()[0];
  if (field instanceof Element) maskField(field);
}

/** @param {Document|ShadowRoot} root */
function maskRoot(root) {
  if (!hiddenPattern) return;
  if (!maskedRoots.has(root)) maskObserver.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['value'] });
  maskedRoots.add(root);
  for (const child of root.children) maskUnder(child);
}

/** For changes that no observer reports: a value set by a script, or a new shadow root. */
function planMasking() {
  if (!hiddenPattern || isMaskingPlanned) return;
  isMaskingPlanned = true;
  queueMicrotask(() => {
    isMaskingPlanned = false;
    if (hasShadowRoots) maskRoot(document);
    else for (const field of document.querySelectorAll('input, textarea')) maskField(field);
  });
}

/** @param {Node} node */
function maskUnder(node) {
  const dropdown = node.parentElement?.closest('select');
  if (dropdown) maskField(dropdown);
  if (node instanceof Text) maskText(node);
  if (!(node instanceof Element)) return;
  if ((node.textContent ?? '').search(hiddenPattern ?? '') >= 0) {
    for (const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT); walker.nextNode();) maskText(/** @type {Text} */ (walker.currentNode));
  }
  for (const el of [node, ...node.querySelectorAll(hasShadowRoots ? '*' : 'input:not([type=checkbox], [type=radio]), textarea, select')]) {
    maskField(el);
    const shadow = shadowOf(el);
    if (shadow) maskRoot(shadow);
  }
}

/** @param {Text} text */
function maskText(text) {
  for (const range of coveredTexts.get(text) ?? []) textCover.delete(range);
  const ranges = [...text.data.matchAll(hiddenPattern ?? /$^/g)].map(found => {
    const range = new Range();
    range.setStart(text, found.index);
    range.setEnd(text, found.index + found[0].length);
    textCover.add(range);
    return range;
  });
  if (!ranges.length) return;
  coveredTexts.set(text, ranges);
  const root = text.getRootNode();
  if ((root instanceof Document || root instanceof ShadowRoot) && !root.adoptedStyleSheets.includes(coverSheet)) root.adoptedStyleSheets.push(coverSheet);
}

/** @param {Element} el */
function maskField(el) {
  if (!FIELD_TAGS.has(el.localName) || el.matches('[type=checkbox], [type=radio], [type=hidden]')) return;
  const value = (el instanceof HTMLSelectElement ? el.textContent ?? '' : /** @type {HTMLInputElement} */ (el).value).toLowerCase();
  // While a secret is being typed, the field holds only its beginning.
  const isSecret = value.search(hiddenPattern ?? '') >= 0 || value !== '' && el === focusedElement() && hiddenTexts.some(text => text.startsWith(value)) || isReshapedSecret(value) || value.length === 1 && isInBoxedSecret(el);
  if (isSecret === coveredFields.has(el)) return;
  if (isSecret) coveredFields.set(el, el.animate([{ color: 'transparent', textShadow: 'none', backgroundColor: '#555' }], { fill: 'forwards' }));
  else {
    coveredFields.get(el)?.cancel();
    coveredFields.delete(el);
  }
}

/** A field may cut a secret short, or group it as a card number is. @param {string} value in lower case */
function isReshapedSecret(value) {
  const ungrouped = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]/gu, '');
  const held = ungrouped(value);
  return held.length >= 6 && hiddenTexts.some(text => ungrouped(text).startsWith(held));
}

/** A code may be spread over a row of boxes, a character in each. @param {Element} el */
function isInBoxedSecret(el) {
  const boxes = lineage(el).take(4).map(above => [...above.querySelectorAll('input')].filter(box => box.type !== 'hidden')).find(found => found.length >= 3) ?? [];
  const spelled = boxes.filter(box => takesText(box) && box.value.length === 1).map(box => box.value.toLowerCase()).join('');
  return spelled !== '' && hiddenTexts.some(text => text.startsWith(spelled) || text.length === 2 * spelled.length && text.endsWith(spelled));
}
