/**
 * Brings an item into view within its list. Unlike scrollIntoView, it leaves the page where the reader put it.
 * @param {Element} item
 * @param {Element} list
 */
export function reveal(item, list) {
  const inner = item.getBoundingClientRect();
  const outer = list.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }
  if (inner.left < outer.left || inner.right > outer.right) {
    list.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }
}
