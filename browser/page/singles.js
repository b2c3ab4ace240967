// Selectors that each stand for one element, for as long as it lasts, without touching the page.

const SINGLE = 'this-element:';
/** @type {WeakMap<Element, string>} */
const singles = new WeakMap();

/** @param {Element} el */
function singleOut(el) {
  if (!singles.has(el)) singles.set(el, SINGLE + crypto.getRandomValues(new Uint32Array(2)).join('-'));
  const text = textOf(el) || ownNames(el)[0] || labelsOf(el).map(textOf)[0] || '';
  return { css: singles.get(el), text: text.replace(/\s+/g, ' ').trim() };
}

/** @param {string} selector @param {Node[]} roots @returns {Match[]} */
const findSingle = (selector, roots) => elementsIn(roots).filter(el => singles.get(el) === selector && faceOf(el)).map(el => ({ el, rank: 90 }));
