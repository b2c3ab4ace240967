// The flat tree: the document as it is drawn, through shadow roots and slots.

/** Closed roots, handed in by the Go side. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** Slots of closed roots, which `assignedSlot` hides. @type {WeakMap<Node, Element>} */
const hiddenSlots = new WeakMap();
const NEVER_DRAWN = new Set(['script', 'style', 'template', 'head', 'noscript', 'defs', 'title', 'desc', 'datalist']);

/** @type {Map<unknown, unknown>[]} */
const memos = [];

/**
 * Remembers a function's answers until forget(). The page cannot change during
 * one call from Go, so nothing is computed twice in it.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
function memo(compute) {
  /** @type {Map<K, V>} */
  const known = new Map();
  memos.push(known);
  return key => {
    let answer = known.get(key);
    if (answer === undefined) known.set(key, answer = compute(key));
    return answer;
  };
}

function forget() {
  for (const known of memos) if (known.size) known.clear();
}

const styleOf = memo((/** @type {Element} */ el) => getComputedStyle(el));

/** @param {Element} el */
const shadowOf = el => el.shadowRoot ?? closedRoots.get(el);

/** @param {Element} el @param {string} attribute */
const attr = (el, attribute) => el.getAttribute(attribute) ?? '';

/** @param {Element} el @returns {Iterable<Node>} */
function childrenOf(el) {
  const shadow = shadowOf(el);
  if (shadow) {
    watchRoot(shadow);
    return shadow.childNodes;
  }
  const slotted = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  for (const node of slotted) hiddenSlots.set(node, el);
  if (slotted.length) return slotted;
  const children = [];
  for (let child = el.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @param {Node} node @returns {Element|null} */
function parentOf(node) {
  const owner = node.parentNode;
  if (owner instanceof ShadowRoot) return owner.host;
  if (!(owner instanceof Element)) return null;
  if (!shadowOf(owner)) return owner;
  return /** @type {Element} */ (node).assignedSlot ?? hiddenSlots.get(node) ?? owner;
}

/** The element and then its ancestors. @param {Element|null} el */
function* lineage(el) {
  for (; el; el = parentOf(el)) yield el;
}

/** @param {Element|null} el @param {(el: Element) => unknown} test */
const nearestAbove = (el, test) => lineage(el).find(test) ?? null;

/** @param {Node} outer @param {Node} inner */
function holds(outer, inner) {
  for (let node = /** @type {Node|null} */ (inner); node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

/** The element and all that it draws, in order. */
const elementsUnder = memo((/** @type {Element} */ root) => {
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el */
  const visit = el => {
    const tag = el.localName;
    if (NEVER_DRAWN.has(tag)) return;
    found.push(el);
    if (tag === 'slot' || shadowOf(el)) {
      for (const child of childrenOf(el)) if (child instanceof Element) visit(child);
    } else {
      for (let child = el.firstElementChild; child; child = child.nextElementSibling) visit(child);
    }
  };
  visit(root);
  return found;
});

/** @param {Node[]} roots */
const elementsIn = roots => roots.length === 1 && roots[0] instanceof Element ? elementsUnder(roots[0]).slice()
  : roots.flatMap(root => root instanceof Element ? elementsUnder(root) : []);

/** @param {Match} match @returns {Node[]} */
const nodesOf = match => match.parts ?? [match.el];

/** @returns {Node[]} */
const wholePage = () => document.documentElement ? [document.documentElement] : [];

/** Drops the elements that lie inside another of them. @param {Element[]} elements */
function outermost(elements) {
  const all = new Set(elements);
  return [...all].filter(el => !nearestAbove(parentOf(el), above => all.has(above)));
}

/** Drops the elements that hold another of them. @param {Element[]} elements */
function innermost(elements) {
  const all = new Set(elements);
  for (const el of elements) for (const above of lineage(parentOf(el))) all.delete(above);
  return [...all];
}

/** The topmost element at a point of the viewport. @param {Spot} spot */
function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let shadow; hit && (shadow = shadowOf(hit));) {
    const inner = shadow.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== shadow) break;
    hit = inner;
  }
  return hit;
}

function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

/** The elements that an attribute such as aria-labelledby refers to. @param {Element} el @param {string} attribute */
function referredBy(el, attribute) {
  const ids = attr(el, attribute);
  if (!ids) return [];
  const root = /** @type {Document} */ (el.getRootNode());
  return ids.split(/\s+/).flatMap(id => root.getElementById?.(id) ?? []);
}
