// What a person could see, with scrolling allowed.

/** @type {Box} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
const FAINTEST = 0.05;

/** @returns {Box} */
const viewportBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** What a picture of the tab shows: on a phone that has zoomed in, only a part of the viewport. @returns {Box} */
function pictured() {
  if (!visualViewport) return viewportBox();
  const { offsetLeft: left, offsetTop: top, width, height } = visualViewport;
  // The visual viewport leaves out scroll bars, and a picture does not.
  const bars = 20;
  return { left, top, right: left + (innerWidth - width < bars ? innerWidth : width), bottom: top + (innerHeight - height < bars ? innerHeight : height) };
}

/** @param {Box} a @param {Box} b @returns {Box} */
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});

/** One pixel is how text is hidden for screen readers, so it does not count. @param {Box} box */
const hasArea = box => box.right - box.left > 1.5 && box.bottom - box.top > 1.5;

/** @param {Box} box @returns {Spot} */
const centreOf = box => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });

const sharedRange = new Range();

/** @type {(node: Node) => Box} */
const boxOf = memo((/** @type {Node} */ node) => {
  if (node instanceof Element) {
    const box = node.getBoundingClientRect();
    if (box.width && box.height || styleOf(node).display === 'none' || styleOf(node).overflow !== 'visible') return box;
    // An element of no size, or with display: contents, is where its content is.
    const inner = [...childrenOf(node)].map(boxOf).filter(hasArea);
    return inner.length ? inner.reduce((a, b) => ({
      left: Math.min(a.left, b.left), top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom),
    })) : box;
  }
  sharedRange.selectNodeContents(node);
  return sharedRange.getBoundingClientRect();
});

/** All that scrolling an element can bring into its box. @param {Element} el @param {Box} box @returns {Box} */
function scrollableBox(el, box) {
  const spareWidth = Math.max(0, el.scrollWidth - el.clientWidth), spareHeight = Math.max(0, el.scrollHeight - el.clientHeight);
  const style = styleOf(el === document.scrollingElement ? document.body ?? el : el);
  const left = box.left - el.scrollLeft - (style.direction === 'rtl' ? spareWidth : 0);
  const upper = box.top - el.scrollTop - (style.flexDirection === 'column-reverse' ? spareHeight : 0);
  return { left, top: upper, right: left + box.right - box.left + spareWidth, bottom: upper + box.bottom - box.top + spareHeight };
}

/** @param {Element} el */
const isPageRoot = el => el === document.documentElement || el === document.body && styleOf(document.documentElement).overflow === 'visible';

/** @param {Element} el @param {'overflowX'|'overflowY'} axis */
const scrollsOn = (el, axis) => /auto|scroll/.test(styleOf(el)[axis]) ||
  // Scrollbar libraries hide the overflow and move it themselves.
  styleOf(el)[axis] === 'hidden' && hasCodeName(el, /scroll(bar|able|er)|^ps$/);

/** The area in which an element's content can be seen. @type {(el: Element) => Box} */
const contentClip = memo((/** @type {Element} */ el) => {
  const outer = clipOf(el), style = styleOf(el);
  if (style.overflow === 'visible' || isPageRoot(el) || /^(inline|contents)$/.test(style.display) && el.localName !== 'svg') return outer;
  const box = el.getBoundingClientRect(), shown = overlap(outer, box);
  if (!hasArea(shown) && style.overflowX !== 'visible' && style.overflowY !== 'visible') return NOWHERE;
  const reach = scrollableBox(el, box);
  /** @param {'overflowX'|'overflowY'} axis */
  const along = axis => style[axis] === 'visible' ? outer : scrollsOn(el, axis) ? reach : shown;
  const x = along('overflowX'), y = along('overflowY');
  return { left: x.left, right: x.right, top: y.top, bottom: y.bottom };
});

/** The area in which an element can be seen. @type {(el: Element) => Box} */
const clipOf = memo((/** @type {Element} */ el) => {
  const { position } = styleOf(el);
  let holder = parentOf(el);
  if (position === 'fixed' || position === 'absolute') {
    holder = el.matches(':modal, :popover-open') ? null : nearestAbove(holder, above =>
      styleOf(above).transform !== 'none' || position === 'absolute' && styleOf(above).position !== 'static');
    if (!holder && position === 'fixed') return viewportBox();
  }
  if (holder) return contentClip(holder);
  const root = document.scrollingElement ?? document.documentElement;
  const reach = scrollableBox(root, viewportBox());
  const locked = [document.documentElement, document.body].some(page => page && /hidden|clip/.test(styleOf(page).overflowX));
  return locked ? { ...reach, left: 0, right: innerWidth } : reach;
});

/** How strongly an element is drawn: 0 when it or an ancestor is hidden. @type {(el: Element) => number} */
const strengthOf = memo((/** @type {Element} */ el) => {
  const style = styleOf(el), above = parentOf(el);
  if (style.display === 'none' || style.display === '') return 0;
  if (above && (styleOf(above).contentVisibility === 'hidden' || isFoldedAway(el, above))) return 0;
  if (style.clipPath !== 'none' && /^(inset\((50|100)%|inset\(.*100%|circle\(0|polygon\((0px 0px,? ?)+\))/.test(style.clipPath)) return 0;
  if (style.position !== 'static' && /^rect\(([01]px,? ?)+\)$/.test(style.getPropertyValue('clip'))) return 0;
  if (style.backfaceVisibility === 'hidden' && facesAway(el)) return 0;
  return Number(style.opacity) * Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1) * (above ? strengthOf(above) : 1);
});

/** @param {Element} el */
function facesAway(el) {
  let turn = new DOMMatrix();
  for (const above of lineage(el)) {
    if (above !== el && styleOf(above).transformStyle !== 'preserve-3d') break;
    turn = new DOMMatrix(styleOf(above).transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/** @param {Node} node @param {Element} above */
const isFoldedAway = (node, above) => above instanceof HTMLDetailsElement && !above.open && node.nodeName !== 'SUMMARY';

const isVisible = memo((/** @type {Element} */ el) => el.isConnected &&
  strengthOf(el) > FAINTEST && styleOf(el).visibility === 'visible' && hasArea(overlap(boxOf(el), clipOf(el))));

/** The part of an element that is on the screen now. @param {Element} el @param {Box} [box] */
function onScreenPart(el, box = boxOf(el)) {
  let part = overlap(overlap(box, clipOf(el)), viewportBox());
  for (const above of lineage(el)) {
    if (above !== el && !isPageRoot(above) && (scrollsOn(above, 'overflowX') || scrollsOn(above, 'overflowY')) &&
      !escapes(el, above)) part = overlap(part, above.getBoundingClientRect());
    if (styleOf(above).position === 'fixed') break;
  }
  return part;
}

/** Whether absolute positioning takes an element out of a scroll box. @param {Element} el @param {Element} scroller */
function escapes(el, scroller) {
  let loose = false;
  for (const above of lineage(el)) {
    const { position, transform } = styleOf(above);
    if (position !== 'static' || transform !== 'none') loose = position === 'absolute' && above !== scroller;
    if (above === scroller) break;
  }
  return loose;
}

/** @param {string} colour as getComputedStyle writes it */
const alphaOf = colour => Number(/(?:rgba\(.*,|\/)\s*([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

/** Whether an element's text differs from what is behind it. */
const hasInk = memo((/** @type {Element} */ el) => {
  const style = styleOf(el);
  if (parseFloat(style.fontSize) < 2) return false;
  if (el instanceof SVGElement) return true;
  const { color } = style;
  if (alphaOf(color) < FAINTEST) return !!nearestAbove(el, above => styleOf(above).backgroundClip === 'text');
  return color !== groundOf(el) || style.textShadow !== 'none' || !!nearestAbove(el, hasPaintedBackdrop);
});

/** The colour behind an element, or '' where it may lie over a picture. @type {(el: Element) => string} */
const groundOf = memo((/** @type {Element} */ el) => {
  const style = styleOf(el), above = parentOf(el);
  if (style.backgroundImage !== 'none') return '';
  if (alphaOf(style.backgroundColor) > 0) return style.backgroundColor;
  if (style.position !== 'static' || style.display === 'grid') return '';
  return above ? groundOf(above) : window === top && style.colorScheme === 'normal' ? 'rgb(255, 255, 255)' : '';
});

/** @param {Element} el */
const hasPaintedBackdrop = el => getComputedStyle(el, '::before').position === 'absolute';

/** @param {Element} el */
const isPinned = el => /fixed|sticky/.test(styleOf(el).position);

/** @param {Element} el */
function fillsViewport(el) {
  const part = overlap(el.getBoundingClientRect(), viewportBox());
  return (part.right - part.left) * (part.bottom - part.top) >= 0.9 * innerWidth * innerHeight;
}

/** Whether an opaque layer fills the window in front of an element, wherever the page is scrolled. @param {Element} el */
function isBehindCurtain(el) {
  const veil = veilOver(document);
  return !!veil && isPinned(veil) && alphaOf(styleOf(veil).backgroundColor) > 0.95 && strengthOf(veil) > 0.95 && fillsViewport(veil) && !holds(veil, el) &&
    !(hasArea(onScreenPart(el)) && (styleOf(el).pointerEvents === 'none' || !holds(veil, elementAt(centreOf(onScreenPart(el))) ?? veil))) && !styleOf(veil).zIndex.startsWith('-');
}

/** Whether a part of an element is drawn over all of a box. It needs no hit test, so it also holds off the screen. @param {Element} el @param {Box} box */
const drawsOver = (el, box) => [...el.children].some(child => {
  const { position, zIndex, backgroundColor } = styleOf(child);
  if (position !== 'absolute' || zIndex.startsWith('-') || alphaOf(backgroundColor) <= 0.95 || strengthOf(child) <= 0.95 || !isVisible(child)) return false;
  const sheet = overlap(boxOf(child), clipOf(child)), slack = 2;
  return sheet.left <= box.left + slack && sheet.top <= box.top + slack && sheet.right >= box.right - slack && sheet.bottom >= box.bottom - slack &&
    styleOf(child).clipPath === 'none' && styleOf(child).mixBlendMode === 'normal';
});

/**
 * Whether something opaque lies over a text. A pinned bar does not count, since
 * the text can be scrolled out from under it.
 * @param {Node} text @param {Element} el its parent
 */
function isCovered(text, el) {
  if (isBehindCurtain(el) || drawsOver(el, boxOf(text))) return true;
  const box = boxOf(text), part = onScreenPart(el, box);
  if (!hasArea(part) || styleOf(el).pointerEvents === 'none') return false;
  const { y } = centreOf(part);
  return [part.left + 1, centreOf(part).x, part.right - 1].every(x => {
    const cover = nearestAbove(elementAt({ x, y }), above => holds(above, el) ||
      (alphaOf(styleOf(above).backgroundColor) > 0.95 || above.localName === 'img') && strengthOf(above) > 0.95);
    if (!cover || holds(cover, el) || holds(el, cover)) return false;
    const bar = nearestAbove(cover, above => isPinned(above) && !holds(above, el));
    return !bar || fillsViewport(bar) || !!nearestAbove(el, isPinned);
  });
}

/** An empty list has no size, but it is there. @param {Element} el */
const isLaidOut = el => isVisible(el) || strengthOf(el) > FAINTEST && !el.textContent?.trim() && !roleOf(el) && !shadowOf(el) &&
  el.getClientRects().length > 0 && styleOf(el).visibility === 'visible' && !el.matches('iframe');
