// What the Go side calls. Elements cross over as numbers.

const MOST_HELD = 20_000;
/** More matches than this are a tie whatever their merits. */
const MOST_RIVALS = 200;

/** @type {Map<number, Match>} */
const held = new Map();
let lastRef = 0;
const bootedIn = document;
/** @type {DragEvent|undefined} */
let lastDragOver;
/** The ids of child frames, handed in by the Go side. @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
let hasFrames = false;

/** @param {Match} match */
function hold(match) {
  held.set(++lastRef, match);
  held.delete(lastRef - MOST_HELD);
  return lastRef;
}

/** Ref 0 is the whole page. @param {number} ref @returns {Match} */
const heldAs = ref => held.get(ref) ?? { el: ref ? document.createElement('div') : document.documentElement, rank: 0 };

/** Where a frame's own viewport begins, and how it is scaled. @param {Element} el */
function placeOfFrame(el) {
  const box = el.getBoundingClientRect(), style = styleOf(el), scale = box.width / /** @type {HTMLElement} */ (el).offsetWidth || 1;
  return { x: box.left + (el.clientLeft + parseFloat(style.paddingLeft)) * scale, y: box.top + (el.clientTop + parseFloat(style.paddingTop)) * scale, scale };
}

/** The visible frames in a region. @param {Node[]} roots */
const framesIn = roots => (hasFrames ? elementsIn(roots) : []).filter(el => frameIds.has(el) && isVisible(el))
  .map(el => ({ id: frameIds.get(el) ?? '', ref: hold({ el, rank: 0 }), ...placeOfFrame(el) }));

/** @param {Box} box */
const sized = box => ({ x: box.left, y: box.top, width: box.right - box.left, height: box.bottom - box.top });

/** @param {Match} match @param {Target} target @param {boolean} hasRivals */
function candidate(match, target, hasRivals) {
  const { el } = match;
  return {
    ref: hold(match), rank: match.rank, box: sized(boxOf(faceOf(el) ?? el)),
    edge: hasRivals ? edgeOf(el, target) : 0, twin: hasRivals ? twinKey(el) : '', stranger: !isAsRecorded(el, target),
  };
}

const calls = {
  /** @param {boolean} forAbsence */
  status: forAbsence => ({ ...holdOnPage(forAbsence), closedRoots: closedRootsUnseen }),

  frames: () => framesIn(wholePage()),

  /** @param {Target} target @param {Purpose} purpose @param {number} within a ref @param {boolean} ranked whether ties matter */
  find(target, purpose, within, ranked) {
    const { matches, roots, missing, scopes } = search(target, purpose, within ? nodesOf(heldAs(within)) : wholePage());
    const first = matches[0]?.el, lead = purpose === 'fill' && !target.ordinal && first && digitBoxes(first).length === matches.length;
    return {
      missing, scopes, scopedFrames: missing ? [] : framesIn(roots).map(frame => frame.id),
      busy: !missing && purpose === 'presence' && roots.some(root => root instanceof Element && (nearestAbove(root, isBusy) || elementsUnder(root).some(isBusy))),
      doubt: !matches.length && !missing && /^(click|tick)$/.test(purpose) && target.name ? doubtAbout(target, roots) : '',
      variant: !matches.length && !missing && purpose === 'presence' ? variantOf(target, roots) : '',
      candidates: inScreenOrder(lead ? matches.slice(0, 1) : matches).map(match => candidate(match, target, ranked && matches.length <= MOST_RIVALS)),
    };
  },

  /** @param {Target} target @param {Purpose} purpose */
  nearest: (target, purpose) => nearestTo(target, purpose, search(target, purpose).roots),

  hasTraceOf,
  /** @param {number} ref */
  curtained: ref => isBehindCurtain(heldAs(ref).el),
  hide,
  outline: outlinePage,
  door: readDoor,

  /** @param {number} ref of the outline @param {Wish & {acts: boolean, at?: Spot}} wish */
  address(ref, wish) {
    const el = outlined.get(ref)?.deref();
    if (!el?.isConnected || !faceOf(el) && !isLaidOut(el)) return { gone: true };
    const target = addressOf(el, wish), box = sized(boxOf(el));
    if (target && wish.acts) target.signals = signalsOf(el, !!wish.byPosition);
    if (target && wish.at) target.offset = { x: Math.round((wish.at.x - box.x) / box.width * 1000) / 1000, y: Math.round((wish.at.y - box.y) / box.height * 1000) / 1000 };
    return { target };
  },
  /**
   * What lies under a point: a frame and the point in it, or an element, which joins the outline.
   * @param {Spot} spot @param {boolean} inShares of the viewport, rather than in pixels @param {number} nextRef
   */
  pick(spot, inShares, nextRef) {
    const screen = sized(pictured()), at = inShares ? { x: screen.x + spot.x * screen.width, y: screen.y + spot.y * screen.height } : spot;
    const hit = elementAt(at);
    if (!hit || isPageRoot(hit)) return {};
    if (frameIds.has(hit)) {
      const { x, y, scale } = placeOfFrame(hit);
      return { frame: frameIds.get(hit), spot: { x: (at.x - x) / scale, y: (at.y - y) / scale } };
    }
    const label = closestOf(hit, 'label');
    const el = nearestAbove(hit, roleOf) ?? (label instanceof HTMLLabelElement ? label.control : null) ?? closestOf(hit, 'svg') ?? hit;
    if (!outlineRefs.has(el)) {
      outlineRefs.set(el, nextRef);
      outlined.set(nextRef, new WeakRef(el));
    }
    return { ref: outlineRefs.get(el), held: hold({ el, rank: 0 }), text: isField(el) ? '' : textOf(el), clickable: !!roleOf(el) || styleOf(el).cursor === 'pointer' };
  },
  /** @param {number} ref @param {number} outlineRef @param {Purpose} purpose */
  standsFor(ref, outlineRef, purpose) {
    const el = outlined.get(outlineRef)?.deref();
    return !!el && standsFor(heldAs(ref), el, purpose);
  },
  /** @param {Target} target @param {Purpose} purpose */
  relocate(target, purpose) {
    const el = relocate(target), renamed = el && addressOf(el, { purpose });
    return el && renamed && { ...renamed, signals: signalsOf(el, false) };
  },
  /** @param {number} ref */
  signals: ref => signalsOf(heldAs(ref).el, false),

  /** @param {number} ref */
  single: ref => singleOut(heldAs(ref).el),

  /** @param {number} ref */
  describe: ref => describeInPlace(heldAs(ref).el),

  /** @param {number} ref @param {Question} question */
  observe: (ref, question) => observeMatch(heldAs(ref), question),

  page: () => ({
    url: location.href, title: document.title,
    blank: !elementsIn(wholePage()).some(el => (roleOf(el) || PICTURE_TAGS.has(el.localName) || el.localName === 'svg' ||
      [...childrenOf(el)].some(child => child instanceof Text && /\S/.test(child.data))) && isVisible(el)),
  }),

  /** A digest of what the site keeps in the browser. */
  storage() {
    let kept = '', digest = 0;
    try {
      kept = JSON.stringify([localStorage, sessionStorage]);
    } catch {
      // A sandboxed or blank document may keep nothing.
    }
    for (let at = 0; at < kept.length; at++) digest = Math.imul(digest, 31) + kept.charCodeAt(at) | 0;
    return digest;
  },

  /** @param {string} area @param {'getItem'|'setItem'|'removeItem'|'clear'} method @param {string[]} args */
  useStorage(area, method, args) {
    try {
      return { value: Reflect.apply(Storage.prototype[method], area === 'local_storage' ? localStorage : sessionStorage, args) };
    } catch (error) {
      return { refusal: /** @type {Error} */ (error).name };
    }
  },

  /** @param {number} ref @param {number} mostRows */
  tables: (ref, mostRows) => tablesIn(nodesOf(heldAs(ref))).map(table => readTable(table, mostRows)),

  /** Whether an element is in a toast that the last action brought, which a timer may be about to take away. @param {number} ref */
  fleeting: ref => actionNumber > 0 && isNew(heldAs(ref).el) && isInMessage(heldAs(ref).el) && !closestOf(heldAs(ref).el, REGIONS.dialog[0]),

  /** @param {number} ref @param {AimNeeds} needs */
  aim: (ref, needs) => aimAt(heldAs(ref).el, needs),

  /** What is in the way of a point of a child frame, which is scrolled into view if need be. @param {number} ref of the frame's element @param {Spot} inner */
  passInto(ref, inner) {
    const { el } = heldAs(ref), place = placeOfFrame(el);
    const spot = { x: place.x + inner.x * place.scale, y: place.y + inner.y * place.scale }, hit = elementAt(spot);
    if (hit === el) return { spot, restless: isRestless(el) };
    const scroller = nearestAbove(el, above => canScroll(above, false)) ?? document.scrollingElement;
    el.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    scroller?.scrollBy({ top: placeOfFrame(el).y + inner.y * place.scale - innerHeight / 2, behavior: 'instant' });
    return { obstacle: hit ? `is covered by ${describe(hit)}` : 'is in a frame that is out of view', covered: !!hit };
  },

  /**
   * The part of an element that is on the screen or, of a frame, that part of a rectangle in it.
   * @param {number} ref @param {ReturnType<typeof sized>|null} inner @param {boolean} asShares of the viewport, rather than in pixels
   */
  place(ref, inner, asShares) {
    const { el } = heldAs(ref);
    let part = onScreenPart(faceOf(el) ?? el);
    if (inner) {
      const { x, y, scale } = placeOfFrame(el), left = x + inner.x * scale, top = y + inner.y * scale;
      part = overlap(part, { left, top, right: left + inner.width * scale, bottom: top + inner.height * scale });
    }
    if (!el.isConnected || !hasArea(part)) return null;
    if (!asShares) return sized(part);
    const screen = pictured(), { x, y, width, height } = sized(overlap(part, screen)), all = sized(screen);
    return width > 0 && height > 0 ? { x: (x - all.x) / all.width, y: (y - all.y) / all.height, width: width / all.width, height: height / all.height } : null;
  },

  beginAction() {
    watchInput();
    disownWork();
    forgetChanges();
  },

  continueAction: () => roundsByKey.clear(),

  stopWaiting() {
    for (const work of openWork.values()) work.action = -1;
    parsedAt = 0;
    newNodes.clear();
  },

  /** @param {number} ref */
  arm: ref => armGuard(heldAs(ref).el),
  guardState: () => ({ outcome: guard?.outcome, hovered: guard?.hovered, clicked: guard?.clicked, lost: isClickLost() }),
  disarm() {
    guard = null;
  },

  /** @param {number} ref */
  inspect: ref => inspectControl(heldAs(ref)),
  /** @param {number} ref @param {boolean} append */
  readyToType: (ref, append) => readyToType(heldAs(ref).el, append),
  /** @param {number} ref */
  focus(ref) {
    const el = /** @type {HTMLElement} */ (nearestAbove(heldAs(ref).el, above => /** @type {HTMLElement} */ (above).tabIndex >= 0 || above.hasAttribute('tabindex') || takesText(above)));
    if (el && el !== focusedElement()) el.focus();
    return !!el && el === focusedElement();
  },
  /** The field that has the focus in this frame, or 0. */
  focusedField() {
    const el = focusedElement();
    return el && takesText(el) && document.hasFocus() ? hold({ el, rank: 0 }) : 0;
  },
  /** @param {number} ref @param {number} index */
  optionRef: (ref, index) => hold({ el: /** @type {HTMLSelectElement} */ (heldAs(ref).el).options[index], rank: 0 }),
  /** @param {number} ref @param {string} value @param {number} index */
  beginNudge: (ref, value, index) => beginNudge(/** @type {HTMLInputElement} */ (heldAs(ref).el), value, index),
  endNudge,
  /** @param {number} ref */
  fileInput: ref => fileInputFor(heldAs(ref).el),

  watchDragOver: () => addEventListener('dragover', event => { lastDragOver = event; }, { capture: true, once: true }),
  takesDrop: () => !!lastDragOver?.defaultPrevented,

  /** @param {number} ref @param {string} direction @param {string} distance */
  async scroll(ref, direction, distance) {
    const moved = scrollRegion(ref ? heldAs(ref) : undefined, direction, distance);
    await afterPaint();
    return moved;
  },
  /** @param {number} ref */
  async reveal(ref) {
    const { el } = heldAs(ref);
    (faceOf(el) ?? el).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    await afterPaint();
  },
  /** The part of an element that is on the screen, scrolled there if none is. @param {number} ref @param {Spot|null} offset */
  dropArea(ref, offset) {
    const { el } = heldAs(ref);
    if (!hasArea(onScreenPart(el))) el.scrollIntoView({ block: 'center', behavior: 'instant' });
    forget();
    return offset ? { ...spotAt(el, offset), width: 0, height: 0 } : sized(onScreenPart(el));
  },
  /** Scrolls the open list of options by a screenful. */
  scrollOptions() {
    const list = findOptions({}, wholePage()).map(({ el }) => nearestAbove(el, above => canScroll(above, false))).find(Boolean);
    return list ? calls.scroll(hold({ el: list, rank: 0 }), 'down', '') : false;
  },
  afterPaint,
  nextFrame,

  /** @param {Element} el @param {string} id */
  adoptFrame(el, id) {
    frameIds.set(el, id);
    hasFrames = true;
  },
  /** @param {ShadowRoot} root */
  adoptRoot(root) {
    closedRoots.set(root.host, root);
    watchRoot(root);
    maskRoot(root);
  },
  /** Called before the search for closed roots, so that one made during it is searched for again. */
  rootsSeen() {
    closedRootsUnseen = false;
    return document;
  },
};

/** @type {any} */ (globalThis).approxima = (/** @type {keyof typeof calls} */ call, /** @type {unknown[]} */ ...args) => {
  // A pop-up or frame may keep the window of its first, empty document, and then no script is run anew for it.
  if (document !== bootedIn) {
    boot();
    const fresh = /** @type {any} */ (globalThis).approxima;
    if (hiddenTexts.length) fresh('hide', hiddenTexts);
    return fresh(call, ...args);
  }
  forget();
  return Reflect.apply(calls[call], undefined, args);
};

watchWork();
watchInput();
stayInBrowser();
if (document.readyState === 'loading') {
  document.addEventListener('DOMContentLoaded', () => {
    parsedAt = performance.now();
    watchChanges();
  });
} else watchChanges();
