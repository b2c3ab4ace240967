// What has changed since the last action, and the texts that came and went.

const LONGEST_MESSAGE = 600;
const MOST_WATCHED = 80;
const MOST_SIGHTINGS = 100;
/** A toast may fade in, so a changed element is looked at this often. A time limit could pass on a busy page before the first look. */
const LOOKS = 20;
const LOOK_EVERY_MS = 50;
const PROGRESS = /(…|\.\.\.)$|^\p{L}+ing$/u;
const FAILURE = /error|fail|wrong|invalid|unable|denied|could not|couldn|cannot/i;

/**
 * @typedef {object} Sighting a text that appeared since the last action
 * @property {string} text
 * @property {boolean} isMessage whether it was in a toast or a live region
 * @property {Element[]} around the element that showed it, and its ancestors
 */

/** Elements added or restyled since the last action. @type {Set<Element>} */
const newNodes = new Set();
/** When an element's inline style last changed, which is how scripts animate. @type {WeakMap<Element, number>} */
const restyledAt = new WeakMap();
/** Changed elements, each with the number of looks that it has left. @type {Map<Element, number>} */
const watched = new Map();
/** @type {Sighting[]} */
let sightings = [];
/** The latest elements to have left the page. @type {Element[]} */
const removedElements = [];
let textBeforeAction = '';
let isLookPlanned = false;

const watchedRoots = new WeakSet();
const observer = new MutationObserver(records => {
  const now = performance.now();
  for (const record of records) {
    if (record.attributeName === 'style') restyledAt.set(/** @type {Element} */ (record.target), now);
    for (const node of record.removedNodes) if (node instanceof Element && removedElements.push(node) > MOST_WATCHED) removedElements.shift();
    for (const node of record.type === 'childList' ? record.addedNodes : [record.target]) {
      const el = node instanceof Element ? node : parentOf(node);
      if (!el || el === document.body || el === document.documentElement) continue;
      if (newNodes.size < 5000) newNodes.add(el);
      if (watched.size < MOST_WATCHED) watched.set(el, LOOKS);
    }
  }
  planLook(true);
});

/** @param {Node} root */
function watchRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden', 'open', 'data-state'] });
}

/** Watching starts after parsing, which would report every node. Messages that came with the page count as new. */
function watchChanges() {
  watchRoot(document);
  const messages = '[role=alert], [role=status], [aria-live], [class*=toast], [class*=flash], [class*=alert], [class*=notif], [class*=message]';
  for (const el of document.querySelectorAll(messages).values().take(MOST_WATCHED)) watched.set(el, LOOKS);
  planLook(true);
}

/** A timer stands in for the frame on a busy machine, where none may be drawn before a toast has gone. @param {boolean} atNextFrame */
function planLook(atNextFrame) {
  if (isLookPlanned || !watched.size) return;
  isLookPlanned = true;
  const look = () => {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
    isLookPlanned = false;
    lookAtChanges();
    planLook(false);
  };
  const timer = setTimeout(look, LOOK_EVERY_MS), frame = atNextFrame ? requestAnimationFrame(look) : 0;
}

/** @param {Element} el */
const isNew = el => !!nearestAbove(el, above => newNodes.has(above));

/** @param {Element} el */
const isInMessage = el => !!nearestAbove(el, above => isRegion(above, 'message') || styleOf(above).position === 'fixed' && !fillsViewport(above));

function lookAtChanges() {
  forget();
  const before = sightings;
  for (const [el, looks] of watched) {
    watched.set(el, looks - 1);
    if (!el.isConnected || (el.textContent ?? '').length > LONGEST_MESSAGE || !looks) watched.delete(el);
    if (!watched.has(el) || !isVisible(el) || nearestAbove(el, isEditableRoot)) continue;
    const text = visibleText([el], { uncovered: textOf(el) }).split('\n').filter(line => !textBeforeAction.includes(line)).join('\n');
    const around = [...lineage(el)], isMessage = isInMessage(el);
    // What a later text replaced is no longer the page's word, and neither is good news that bad news followed.
    sightings = keptOf(sightings, old => !(text || /\d/.test(old.text) && textOf(el)) || textOf(el).includes(old.text) ||
      !(old.around.includes(el) || !old.around[0].isConnected && old.around[1] === around[1] && !isMessage || FAILURE.test(text) && !FAILURE.test(old.text)));
    if (!text) continue;
    watched.delete(el);
    // A row or a number that is shown and taken back is a rollback, not a message.
    if (isMessage || !closestOf(el, ITEM) && !el.querySelector(ITEM) && (PROGRESS.test(text) || !/\d/.test(text))) {
      sightings = [...sightings, { text, around, isMessage }].slice(-MOST_SIGHTINGS);
    }
  }
  if (sightings !== before) reportSightings();
}

/** Reports of progress are always replaced, so they stay. @param {Sighting[]} all @param {(old: Sighting) => boolean} stands */
function keptOf(all, stands) {
  const kept = all.filter(old => PROGRESS.test(old.text) || stands(old));
  return kept.length === all.length ? all : kept;
}

/** They are sent at once because a navigation may end this document before anyone asks. */
function reportSightings() {
  /** @type {any} */ (globalThis).approximaSighted?.(JSON.stringify(sightings.map(({ text }) => text)));
}

/** What the page said before the server took a change was a guess. If it was right, it is still there. */
function forgetGuesses() {
  const before = sightings;
  sightings = keptOf(sightings, old => old.isMessage);
  if (sightings !== before) reportSightings();
}

function forgetChanges() {
  observer.takeRecords();
  newNodes.clear();
  watched.clear();
  sightings = [];
  // The source text of a large page is a superset that is far cheaper to get.
  textBeforeAction = isLargePage(document) ? (document.body?.textContent ?? '').replace(/\s+/g, ' ') : visibleText(wholePage());
}
