// The timers and requests that the last action, or the page's load, set going.
// hook/hook.js reports them.
//
// Work counts as caused unless it is known to be background: started before the
// action, started by other background work, or seen to repeat itself. Erring
// that way costs a wait; erring the other way could cost a false pass.

const SHORT_TIMER_MS = 1000;
/** Something that is absent now may be about to appear, so an absence waits for more. */
const ABSENCE_TIMER_MS = 2000;
/** A chain of timers that goes on for longer than this after its cause is an animation. */
const TIMER_CHAIN_MS = 5000;
const LOAD_REQUEST_MS = 1500;
const LOAD_EVENT_MS = 500;
const STALLED_FRAME_MS = 2000;
const SOCKET_REPLY_MS = 1000;
const HYDRATION_MS = 5000;
const INPUT_EVENT = /^(click|dblclick|contextmenu|mouse|pointer|touch|key|input|change|submit|focus|blur|drop|drag|scroll|popstate)/;

/**
 * @typedef {object} Work
 * @property {string} kind Timeout, Interval, request, body or message
 * @property {number} delay
 * @property {string} label
 * @property {string} key equal for the rounds of one poll
 * @property {number} since
 * @property {number} action the number of the action that caused it, or -1 for background work
 */

/** @type {Map<string, Work>} */
const openWork = new Map();
/** Requests report their end several times. @type {[string, Work]|undefined} */
let lastEnded;
/** How often each key has ended since the last action. @type {Map<string, number>} */
const roundsByKey = new Map();
/** @type {Set<string>} */
const knownPolls = new Set();
/** 0 until the first action: the cause is then the load. */
let actionNumber = 0;
/** When the action was, or the latest answer to it came. */
let causeAt = performance.now();
let parsedAt = document.readyState === 'loading' ? Infinity : 0;
/** The work whose callback, or whose promise chain, is running. @type {Work|undefined} */
let runningWork;
let hasShadowRoots = false;
let closedRootsUnseen = false;
let probedDepth = 0;

/** @param {string[]} fields */
function workStarted([id, kind, delayText, eventType, label, body]) {
  const delay = Number(delayText), key = `${kind} ${delay} ${label} ${body}`.replace(/\d{6,}|0\.\d+/g, '');
  const isRequest = kind === 'request', rounds = roundsByKey.get(key) ?? 0;
  const repeats = kind !== 'body' && rounds >= (isRequest ? 2 : delay < 20 ? 20 : 3);
  if (repeats && knownPolls.size < 1000) knownPolls.add(key);
  const isCaused = INPUT_EVENT.test(eventType) && actionNumber > 0 ||
    !repeats && (runningWork ? runningWork.action === actionNumber : !knownPolls.has(key));
  openWork.set(id, { kind, delay, label, key, since: performance.now(), action: isCaused && (kind !== 'Interval' || actionNumber > 0) ? actionNumber : -1 });
}

/** @param {string} id */
function workRan(id) {
  const work = openWork.get(id) ?? (lastEnded?.[0] === id ? lastEnded[1] : undefined);
  if (!work) return;
  if (work.kind !== 'Interval' && openWork.delete(id)) {
    lastEnded = [id, work];
    if (work.action === actionNumber && work.kind === 'request') {
      causeAt = performance.now();
      if (!/^get /i.test(work.label)) forgetGuesses();
    }
    if (work.action === actionNumber) roundsByKey.set(work.key, (roundsByKey.get(work.key) ?? 0) + 1);
  }
  // The cause lasts through the microtasks that follow, where `await` resumes, and never into another task.
  const running = runningWork = { ...work };
  // An interval may be a debounce that cancels itself. From its second round on, it is a poll.
  if (work.kind === 'Interval') work.action = -1;
  let ticks = 24;
  const tick = () => {
    if (runningWork !== running) return;
    if (ticks--) queueMicrotask(tick);
    else runningWork = undefined;
  };
  queueMicrotask(tick);
}

function watchWork() {
  performance.addEventListener('approxima', event => {
    const [what, ...fields] = String(/** @type {CustomEvent} */ (event).detail).split('\t');
    if (what === 'start') workStarted(fields);
    else if (what === 'run') workRan(fields[0]);
    else if (what === 'cancel') openWork.delete(fields[0]);
    else if (what === 'listener') probedDepth = Number(fields[0]);
    else {
      hasShadowRoots ||= what === 'shadow';
      closedRootsUnseen ||= fields[0] === 'closed';
      planMasking();
    }
  });
}

/** From here on, all that is under way is background. */
function disownWork() {
  actionNumber++;
  causeAt = performance.now();
  roundsByKey.clear();
}

/** How many levels above an element the nearest listener is: -1 for none, 0 if the page does not answer. @param {Element} el @param {string} probe */
function probeListeners(el, probe) {
  probedDepth = 0;
  el.dispatchEvent(new Event(probe, { composed: true }));
  return probedDepth;
}

/** The depth of the nearest listener for input of any kind. */
const listenerDepth = memo((/** @type {Element} */ el) => probeListeners(el, 'approxima-probe'));

/** Whether no script could tell typing from inserting. Listeners in a shadow root may be hidden. @param {Element} field */
const isTypingUnheard = field => FIELD_TAGS.has(field.localName) && field.getRootNode() === document && probeListeners(field, 'approxima-probe-keys') < 0;

const causedWork = () => [...openWork.values()].filter(work => work.action === actionNumber);

/** Whether a control has no listener yet while the page still has work to do, which may be to give it one. @param {Element} el */
const awaitsHydration = el => actionNumber === 0 && !closestOf(el, 'a[href]:not([href^="#"])') &&
  causedWork().some(work => work.delay <= HYDRATION_MS && performance.now() - work.since <= HYDRATION_MS) && listenerDepth(el) < 0;

/**
 * @typedef {object} Hold why the page has not settled
 * @property {string} [on] what is awaited; empty once it has
 * @property {boolean} [firm] it cannot be a poll, so running out of time proves nothing absent
 * @property {boolean} [doubt] it may be a long poll, or the answer that would decide the check
 * @property {boolean} [timer] only a timer is left
 */

/** @param {boolean} forAbsence @returns {Hold} */
function holdOnPage(forAbsence) {
  const now = performance.now();
  const isLoading = document.readyState !== 'complete' && now - parsedAt < LOAD_EVENT_MS;
  if (isLoading && (window === top || now < STALLED_FRAME_MS)) return { on: 'the page to load', firm: forAbsence && parsedAt === Infinity };
  const caused = causedWork();
  const sign = forAbsence && (caused.length || newNodes.size) ? loadingSign(caused.length > 0) : null;
  if (sign) return { on: `${describe(sign)} to finish loading`, firm: caused.length > 0 };
  const requests = caused.filter(work => work.kind === 'request' || work.kind === 'body');
  const write = requests.find(work => !/^get /i.test(work.label));
  const request = [...write ? [write] : [], ...requests].find(work => actionNumber > 0 || now - work.since < (forAbsence ? HYDRATION_MS : LOAD_REQUEST_MS));
  if (request) return { on: `an answer to ${request.label}`, firm: request === write, doubt: forAbsence && actionNumber > 0 && !roundsByKey.has(request.key) };
  if (caused.some(work => work.kind === 'message' && now - work.since < SOCKET_REPLY_MS)) return { on: 'an answer on a web socket' };
  const timer = caused.find(work => /^(Timeout|Interval)$/.test(work.kind) && work.delay <= (forAbsence ? ABSENCE_TIMER_MS : SHORT_TIMER_MS) &&
    work.since - causeAt < TIMER_CHAIN_MS);
  if (timer) return { on: 'a timer of the page', timer: true };
  if (forAbsence && document.getAnimations().some(isShortAnimation)) return { on: 'an animation to end', timer: true };
  return {};
}

/** @param {Animation} animation */
const isShortAnimation = animation => animation.playState === 'running' && Number(animation.effect?.getComputedTiming().endTime) <= ABSENCE_TIMER_MS;

/** A spinner or a "Loading…". With no work to explain it, only one that the last action brought counts. @param {boolean} hasWork */
function loadingSign(hasWork) {
  const texts = ['loading', 'please wait'].flatMap(word => holdersOf(wholePage(), word)).filter(el => /^(loading\b.{0,30}(…|\.\.\.)|loading|please wait\W*)$/i.test(textOf(el)));
  return [...texts, ...regionsOfKind(wholePage(), 'spinner')].find(el => hasWork || isNew(el)) ?? null;
}

/** @param {Element} el */
const isBusy = el => el.getAttribute('aria-busy') === 'true' && isVisible(el);
