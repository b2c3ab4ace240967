// The text that a person reads. Cells end in a tab, blocks in a line break, and rows
// and list items in an empty line, across which no phrase is matched.

const FIELD_TAGS = new Set(['input', 'textarea', 'select']);
const PICTURE_TAGS = new Set(['iframe', 'img', 'canvas', 'video', 'audio', 'object']);
/** Past this many elements, generated content is looked for only in empty ones. */
const LARGE_PAGE = 4000;
const MOST_COVER_TESTS = 60;

const isLargePage = memo((/** @type {Document} */ page) => page.getElementsByTagName('*').length > LARGE_PAGE);

/** @param {Element} el */
const isEditableRoot = el => el instanceof HTMLElement && (el.hasAttribute('contenteditable') || el === document.body) && el.isContentEditable;

/** @param {Element} el */
const isRowOfText = el => /^(li|tr)$/.test(el.localName) || /^(row|listitem|option)$/.test(attr(el, 'role'));

/** What separates an element from its neighbours. */
const breakAround = memo((/** @type {Element} */ el) => {
  const style = styleOf(el), { display } = style;
  if (el.localName === 'br' || el.localName === 'text') return '\n';
  if (display === 'table-cell') return '\t';
  if (display === 'contents') return '';
  if (!display.startsWith('inline') && !display.startsWith('ruby')) return '\n';
  if (el.localName === 'button' || /^(button|cell|gridcell|columnheader)$/.test(attr(el, 'role'))) return '\t';
  const room = Math.max(parseFloat(style.marginLeft) + parseFloat(style.paddingLeft), parseFloat(style.marginRight) + parseFloat(style.paddingRight));
  return room >= 4 ? ' ' : '';
});

/** @param {Element} el @param {'::before'|'::after'} side */
function generatedText(el, side) {
  if (el.firstChild && isLargePage(document)) return '';
  const style = getComputedStyle(el, side), quoted = /^"(.*?)"( \/ .*)?$/.exec(style.content)?.[1];
  // Icon fonts draw their glyphs from the private use area.
  return quoted && style.display !== 'none' && Number(style.opacity) > FAINTEST && style.visibility === 'visible' && isVisible(el)
    ? quoted.replace(/\p{Co}|\\a ?/gu, ' ').replace(/\\(.)/g, '$1').replace(/^.*\p{L}.*$/u, ' $& ') : '';
}

/**
 * @param {Node[]} roots
 * @param {object} [options]
 * @param {string} [options.uncovered] leave out text that shares a word with this and lies under something opaque
 * @param {(el: Element) => boolean} [options.without] leave out these elements
 * @param {RegExp} [options.onlyRows] leave out, unmeasured, the rows and list items whose source text does not match
 */
function visibleText(roots, { uncovered = '', without, onlyRows } = {}) {
  const wanted = plain(uncovered).split(' ').filter(Boolean);
  let text = '', coverTests = wanted.length ? MOST_COVER_TESTS : 0;

  /** @param {Text} node @param {Element} el */
  const visitText = (node, el) => {
    if (!/\S/.test(node.data)) {
      text += ' ';
      return;
    }
    const style = styleOf(el);
    if (style.visibility !== 'visible' || style.contentVisibility === 'hidden' || isFoldedAway(node, el) || !hasInk(el) ||
      !hasArea(overlap(boxOf(node), contentClip(el)))) return;
    if (coverTests && wanted.some(word => node.data.toLowerCase().includes(word))) {
      coverTests--;
      if (isCovered(node, el)) return;
    }
    text += style.whiteSpaceCollapse === 'collapse' ? node.data.replace(/\s+/g, ' ') : node.data;
  };

  /** @param {Node} node @param {Element} above @param {boolean} isRoot */
  const visit = (node, above, isRoot) => {
    if (node instanceof Text) visitText(node, above);
    if (!(node instanceof Element) || NEVER_DRAWN.has(node.localName) || strengthOf(node) <= FAINTEST) return;
    if (onlyRows && isRowOfText(node) && !onlyRows.test(node.textContent ?? '')) {
      text += '\f';
      return;
    }
    if (FIELD_TAGS.has(node.localName)) {
      const isButton = node instanceof HTMLInputElement && /^(button|submit|reset)$/.test(node.type);
      text += isButton && isVisible(node) && !without?.(node) ? `\t${node.value}\t` : '\t';
      return;
    }
    if (PICTURE_TAGS.has(node.localName) || !isRoot && (isEditableRoot(node) || without?.(node))) {
      text += ' ';
      return;
    }
    const gap = isRowOfText(node) ? '\f' : breakAround(node);
    text += gap + generatedText(node, '::before');
    for (const child of childrenOf(node)) visit(child, node, false);
    text += generatedText(node, '::after') + gap;
  };

  for (const root of roots) visit(root, parentOf(root) ?? document.documentElement, roots.length === 1);
  return text.replace(/\s+/g, gap => gap.includes('\f') ? '\n\n' : gap.includes('\n') ? '\n' : gap.includes('\t') ? '\t' : ' ').trim();
}

/** Enough of a text to find a phrase in, since none is matched across rows. @param {Node[]} roots @param {string} phrase */
const skimmedText = (roots, phrase) => visibleText(roots, { uncovered: phrase, onlyRows: roughly(phrase) });

const textOf = memo((/** @type {Element} */ el) => visibleText([el]));

/** The separate pieces of an element's text. @param {Element} el */
const piecesOf = el => textOf(el).split(/[\n\t]+/);

/** An element's text for a screen reader, which includes what is clipped or drawn as a picture. @type {(el: Element) => string} */
const spokenText = memo((/** @type {Element} */ el) => {
  let text = '';
  for (const child of childrenOf(el)) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || FIELD_TAGS.has(child.localName) || /^(script|style|template)$/.test(child.localName)) continue;
    if (child.localName === 'title') text += ` ${child.textContent} `;
    else if (attr(child, 'aria-hidden') !== 'true' && styleOf(child).display !== 'none') {
      const given = attr(child, 'aria-label') || attr(child, 'alt');
      text += given ? ` ${given} ` : breakAround(child) + spokenText(child) + breakAround(child);
    }
  }
  return text;
});

/**
 * The innermost elements whose source text may hold a phrase. It descends only
 * where the phrase is, so it measures nothing on the rest of a large page.
 * @param {Node[]} roots @param {string} phrase
 */
function holdersOf(roots, phrase) {
  const pattern = roughly(phrase);
  /** @type {Set<Element>} */
  const found = new Set();
  /** @param {Element|ShadowRoot} node */
  const descend = node => {
    if (!pattern.test(node.textContent ?? '')) return false;
    if (node instanceof Element && (NEVER_DRAWN.has(node.localName) || FIELD_TAGS.has(node.localName))) return true;
    let deeper = false, own = '';
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child instanceof Element && descend(child)) deeper = true;
      else own += child.textContent;
    }
    if (!deeper || pattern.test(own)) found.add(node instanceof Element ? node : node.host);
    return true;
  };
  for (const root of roots) if (root instanceof Element) descend(root);
  for (const el of elementsIn(roots)) {
    const shadow = shadowOf(el);
    if (shadow) descend(shadow);
    if (el instanceof HTMLSlotElement && pattern.test(spokenText(el))) found.add(el);
  }
  return [...found].filter(el => isVisible(el) && textOf(el) && !nearestAbove(el, isEditableRoot));
}

/**
 * The run of text that an element is part of, so that the "York" of
 * "New <b>York</b>" is not taken for a text of its own.
 * @param {Element} el
 */
function runAround(el) {
  let run = el;
  for (let above; !breakAround(run) && !roleOf(run) && (above = parentOf(run));) run = above;
  return run;
}

/**
 * Visible texts that are the name. Rank 3 is a whole text, 2 an element of its
 * own within a longer text, and 1 a phrase that stands alone in one.
 * @param {Node[]} roots @param {string} wanted @returns {Match[]}
 */
function textsCalled(roots, wanted) {
  return holdersOf(roots, wanted).flatMap(el => {
    const run = runAround(el), around = piecesOf(run);
    const own = isCalled(textOf(el), wanted) || piecesOf(el).some(piece => isCalled(piece, wanted));
    if (own && (run === el || around.some(piece => isCalled(piece, wanted)) || isCalled(textOf(run), wanted))) return [{ el, rank: 3 }];
    if (!hasPhrase(textOf(run), wanted)) return [];
    if (own) return [{ el, rank: 2 }];
    return around.some(piece => standsAlone(piece, wanted)) ? [{ el, rank: 1 }] : [];
  });
}

/** @param {Match[]} matches */
function bestOf(matches) {
  const best = matches.reduce((most, match) => Math.max(most, match.rank), 0);
  const seen = new Set();
  return matches.filter(match => match.rank === best && !seen.has(match.el) && seen.add(match.el));
}
