// Scrolling the page or a box in it.

/** @param {Element} el @param {boolean} sideways */
const canScroll = (el, sideways) => !isPageRoot(el) && (sideways
  ? scrollsOn(el, 'overflowX') && el.scrollWidth > el.clientWidth + 1
  : scrollsOn(el, 'overflowY') && el.scrollHeight > el.clientHeight + 1);

/** The largest box among some elements that scrolls. @param {Element[]} elements @param {boolean} sideways */
const largestScroller = (elements, sideways) => elements.filter(el => canScroll(el, sideways) && isVisible(el))
  .toSorted((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];

/** What scrolls a region or, with none, the page. An app that fills the window scrolls a box of its own. @param {Match|undefined} match @param {boolean} sideways */
function scrollerFor(match, sideways) {
  const page = document.scrollingElement ?? document.documentElement;
  if (match) return largestScroller(elementsIn(nodesOf(match)), sideways) ?? nearestAbove(match.el, el => canScroll(el, sideways)) ?? page;
  const pageScrolls = sideways ? page.scrollWidth > innerWidth + 1 : page.scrollHeight > innerHeight + 1;
  return pageScrolls ? page : largestScroller(elementsIn(wholePage()), sideways) ?? page;
}

/**
 * @param {Match|undefined} match
 * @param {string} direction top, bottom, up, down, left or right
 * @param {string} distance pixels, a percentage of the whole, or '' for most of a screenful
 * @returns {boolean} whether anything moved
 */
function scrollRegion(match, direction, distance) {
  const sideways = direction === 'left' || direction === 'right', box = scrollerFor(match, sideways);
  const screenful = Math.min(sideways ? box.clientWidth : box.clientHeight, sideways ? innerWidth : innerHeight);
  const whole = sideways ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight;
  let pixels = distance.endsWith('%') ? whole * parseFloat(distance) / 100 : parseFloat(distance) || 0.8 * screenful;
  if (direction === 'top' || direction === 'bottom') pixels = box.scrollHeight;
  if (/top|up|left/.test(direction)) pixels = -pixels;
  const before = box.scrollTop + box.scrollLeft;
  box.scrollBy({ [sideways ? 'left' : 'top']: pixels, behavior: 'instant' });
  return box.scrollTop + box.scrollLeft !== before;
}

/** Resolves once the page has drawn, by when its scroll handlers and observers have run. A frame that is not drawn has no such moment. */
const afterPaint = () => new Promise(resolve => {
  requestAnimationFrame(() => setTimeout(resolve));
  setTimeout(resolve, 120);
});

/** Resolves as the page is next drawn, so that input sent afterwards is not in that frame. */
const nextFrame = () => new Promise(resolve => {
  requestAnimationFrame(() => resolve(undefined));
  setTimeout(resolve, 120);
});
