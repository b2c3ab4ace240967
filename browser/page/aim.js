// Whether an element is ready for input, where to point, and a guard that stops
// a click which would land on anything else.

const RECENT_RESTYLE_MS = 100;

/**
 * @typedef {object} Aim
 * @property {string} [obstacle] what must change first
 * @property {boolean} [gone] the element has left the page
 * @property {boolean} [covered] the obstacle is another element
 * @property {boolean} [restless] it may be moving, so its place must be seen twice
 * @property {Spot} [spot]
 * @property {string} [where]
 */

/** @typedef {{enabled?: boolean, offset?: Spot}} AimNeeds */

/** @param {Element} el @param {Spot} offset shares of its width and height @returns {Spot} */
function spotAt(el, offset) {
  const box = boxOf(el);
  return { x: box.left + (box.right - box.left) * offset.x, y: box.top + (box.bottom - box.top) * offset.y };
}

/** @param {Element} el @param {Element|null} hit */
function receives(el, hit) {
  if (!hit) return false;
  const control = nearestAbove(el, above => roleOf(above) && roleOf(above) !== 'listbox') ?? el, face = faceOf(el) ?? el;
  const hitControl = nearestAbove(hit, roleOf);
  // The middle of a card may be its Delete button.
  if (holds(face, hit)) return !hitControl || holds(hitControl, face) || hitControl === el || !PRESSED_ROLES.includes(roleOf(hitControl)) || face !== el && roleOf(hitControl) !== 'link' || textOf(hitControl) === textOf(el) || /** @type {HTMLLabelElement} */ (el).control === hitControl;
  if (holds(control, hit) || labelsOf(el).some(label => label instanceof HTMLLabelElement && holds(label, hit))) return true;
  // A shadow host answers for its slotted text, and a shape for a label that lets the pointer through.
  if (hit === /** @type {ShadowRoot} */ (el.getRootNode()).host) return true;
  return styleOf(el).pointerEvents === 'none' && !roleOf(el) && lineage(el).take(3).some(above => holds(above, hit) && !isPageRoot(above));
}

/** Places to try, the middle first. @param {Element} face @returns {Spot[]} */
function spotsOn(face) {
  const boxes = face.getClientRects().length > 1 ? [...face.getClientRects()] : [boxOf(face)];
  return boxes.map(box => onScreenPart(face, box)).filter(hasArea).flatMap(part =>
    [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.5], [0.1, 0.1], [0.9, 0.9]].map(([across, down]) =>
      ({ x: part.left + (part.right - part.left) * across, y: part.top + (part.bottom - part.top) * down })));
}

/** @param {Element} face */
function isRestless(face) {
  const now = performance.now(), around = new Set(lineage(face));
  if ([...around].some(el => now - (restyledAt.get(el) ?? -Infinity) < RECENT_RESTYLE_MS) || now - scrolledAt < RECENT_RESTYLE_MS) return true;
  return [...document.getAnimations(), ...face.getAnimations()].some(animation => animation.playState === 'running' && animation.effect instanceof KeyframeEffect &&
    animation.effect.getKeyframes().some(frame => Object.keys(frame).some(property => /transform|translate|scale|rotate|^(top|left|right|bottom|inset)|margin|padding|idth$|eight$|grid/.test(property) &&
      (!/transform|translate|scale|rotate/.test(property) || around.has(/** @type {Element} */ (/** @type {KeyframeEffect} */ (animation.effect).target))))));
}

let scrolledAt = -Infinity;

/** @param {Element} el @param {AimNeeds} needs @returns {Aim} */
function aimAt(el, needs) {
  if (!el.isConnected) return { gone: true };
  const face = faceOf(el), where = describe(el);
  if (!face) return { obstacle: 'is hidden', where };
  if (needs.enabled && isDisabled(el)) return { obstacle: 'is disabled', where };
  if (nearestAbove(face, isBusy)) return { obstacle: 'is in a part of the page that is busy', where };
  if (needs.enabled && awaitsHydration(el)) return { obstacle: 'has no listener yet', where };
  const restless = isRestless(face);
  /** @type {Element|null} */
  let cover = null;
  // Each alignment gets out from under a different sticky bar.
  for (const block of /** @type {const} */ ([null, 'center', 'end', 'start'])) {
    if (block) {
      (styleOf(face).display === 'contents' ? face.firstElementChild ?? parentOf(face) : face)?.scrollIntoView({ block, inline: block === 'center' ? 'center' : 'nearest', behavior: 'instant' });
      forget();
    }
    const spots = needs.offset ? [spotAt(face, needs.offset)] : spotsOn(face), spot = spots.find(place => receives(el, elementAt(place)));
    if (spot) {
      noteAim(el);
      return { spot, where, restless };
    }
    if (spots.length) cover ??= elementAt(spots[0]);
  }
  if (!cover) return { obstacle: 'cannot be scrolled into view', where };
  return { obstacle: holds(cover, face) ? 'takes no input' : `is covered by ${describe(cover)}`, covered: !holds(cover, face), where };
}

/** How far above an element a redraw may reach and still be recognised. */
const REDRAW_DEPTH = 6;

/** @type {{el: Element, markup: string, around: [Element, string|null][]}|null} what was aimed at last, as it was then */
let lastAim = null;

/** @param {Element} el */
function noteAim(el) {
  lastAim = { el, markup: el.outerHTML, around: lineage(el).drop(1).take(REDRAW_DEPTH).map(above => /** @type {[Element, string|null]} */ ([above, above.textContent])).toArray() };
}

/**
 * The copy that a redraw has put in an element's place. All the text that was redrawn must be
 * as before, since otherwise a button that looks the same may belong to another row.
 * @param {Element} el @param {Element|null} hit
 */
function redrawnAs(el, hit) {
  if (el.isConnected || !hit || lastAim?.el !== el) return null;
  const { markup, around } = lastAim, kept = around.find(([above]) => above.isConnected);
  if (!kept || kept[0].textContent !== kept[1] || !holds(kept[0], hit)) return null;
  return nearestAbove(hit, above => above.localName === el.localName && above.outerHTML === markup) ?? null;
}

/**
 * @typedef {object} Guard
 * @property {Element} el
 * @property {''|'hit'|'missed'|'slipped'} outcome
 * @property {boolean} hovered
 * @property {boolean} clicked
 * @property {boolean} fromField a field had the focus, and may react to losing it
 * @property {boolean} submits it is a plain button, which acts on the click rather than on the press
 * @property {Box} box
 */

/** @type {Guard|null} */
let guard = null;

/** @param {Element} el */
function armGuard(el) {
  guard = { el, outcome: '', hovered: false, clicked: false,
    submits: el.matches('button, [type=submit]') && !nearestAbove(el, above => /absolute/.test(styleOf(above).position) || above.matches('li, [role=listbox], [role=toolbar]')),
    fromField: takesText(focusedElement() ?? document.documentElement), box: boxOf(faceOf(el) ?? el) };
}

/** Whether the press reached the page and the click did not: a frame took it, or the button was redrawn in between. */
function isClickLost() {
  if (!guard || guard.el.matches('iframe, frame, embed, object')) return false;
  return !guard.outcome || guard.outcome === 'hit' && !guard.clicked && guard.fromField && !guard.el.isConnected && guard.submits;
}

/** @param {Event} event */
function guardPointer(event) {
  if (!guard || !event.isTrusted) return;
  if (event.type === 'pointermove') {
    guard.hovered = true;
    return;
  }
  // On a slow machine, a page that keeps redrawing replaces its button before every press.
  if (event instanceof MouseEvent && !guard.outcome && !guard.el.isConnected) {
    forget();
    guard.el = redrawnAs(guard.el, elementAt({ x: event.clientX, y: event.clientY })) ?? guard.el;
  }
  const { el } = guard;
  if (event instanceof MouseEvent && (!guard.outcome || event.type === 'click' && guard.outcome === 'hit' && !guard.clicked)) {
    forget();
    const isOnTarget = el.isConnected && receives(el, elementAt({ x: event.clientX, y: event.clientY }));
    if (!guard.outcome) guard.outcome = isOnTarget ? 'hit' : 'missed';
    // Pressing took the focus from a field, whose message then pushed the button from under the pointer.
    else if (!isOnTarget && guard.fromField && el.isConnected && el.matches('button, a, input, label') && isVisible(el) && boxOf(el).top !== guard.box.top && !holds(el, /** @type {Node} */ (event.target))) guard.outcome = 'slipped';
  }
  if (event.type === 'click') guard.clicked = true;
  if (guard.outcome === 'missed' || guard.outcome === 'slipped') {
    event.stopImmediatePropagation();
    if (event.cancelable) event.preventDefault();
  }
}

/** Listeners are added before the page's own, so that they run first. */
function watchInput() {
  for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu']) {
    addEventListener(type, guardPointer, true);
  }
  for (const type of MUTED_EVENTS) addEventListener(type, muteNudge, true);
  addEventListener('input', noteTyped, true);
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
}

function noteScroll() {
  scrolledAt = performance.now();
}

/** A link into a native app would open a browser prompt that swallows all further input. */
function stayInBrowser() {
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (!/^(https?|about|blob|data|file|javascript):/.test(event.destination.url) && event.cancelable) event.preventDefault();
  });
}
