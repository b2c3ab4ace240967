// Knowing a recorded element again, also after it has been renamed.

const MOST_RIVAL_NAMES = 16;
const OPPOSITES = [['in', 'out'], ['on', 'off'], ['start', 'stop'], ['show', 'hide'], ['add', 'remove'], ['open', 'close'], ['accept', 'reject'],
  ['accept', 'decline'], ['approve', 'reject'], ['allow', 'deny'], ['enable', 'disable'], ['play', 'pause'], ['next', 'previous'], ['next', 'back'],
  ['yes', 'no'], ['more', 'less'], ['up', 'down'], ['expand', 'collapse'], ['login', 'logout'], ['join', 'leave'], ['archive', 'restore'], ['resume', 'pause']];

/**
 * @typedef {object} Signals journey.Signals, as JSON
 * @property {string} [role]
 * @property {string} [label]
 * @property {string[]} [marks]
 * @property {string} [section]
 * @property {string[]} [rivals]
 */

/** @param {Element} el */
function marksOf(el) {
  const path = el instanceof HTMLAnchorElement && twinKey(el) && !el.search ? [`path=${el.pathname}`] : [];
  return [...['data-testid', 'data-test', 'data-cy', 'id', 'name'].flatMap(key => attr(el, key) ? [`${key}=${attr(el, key)}`] : []), ...path].filter(mark => !/\d|:/.test(mark));
}

/** A button may become a link, but not a field. @param {string} role */
const familyOf = role => BOX_ROLES.includes(role) ? 'box' : VALUE_ROLES.includes(role) ? 'field' : 'pressed';

/** @param {Element} el */
const labelOf = el => shortened(spokenName(el), 120);

/** How a rival is listed that has the element's name and another role. @param {Element} el */
const asNamesake = el => `${labelOf(el)} (${roleOf(el)})`;

/** @param {Element} el @param {boolean} byPosition @returns {Signals} */
function signalsOf(el, byPosition) {
  const label = labelOf(el), family = familyOf(roleOf(el));
  /** @type {Set<string>} */
  const rivals = new Set();
  for (const above of lineage(el).drop(1)) {
    for (const other of elementsUnder(above).values().filter(inner => roleOf(inner) && familyOf(roleOf(inner)) === family).take(100)) {
      const rival = faceOf(other) && rivals.size < MOST_RIVAL_NAMES ? labelOf(other) : '';
      if (!rival || VOLATILE.test(rival)) continue;
      if (!isCalled(rival, label)) rivals.add(rival);
      else if (roleOf(other) !== roleOf(el)) rivals.add(asNamesake(other));
    }
    if (rivals.size >= MOST_RIVAL_NAMES) break;
  }
  const section = headingOver(el), own = marksOf(el);
  // A mark that its neighbours bear too says nothing about which of them this is.
  const others = own.length ? elementsIn(wholePage()).filter(other => other !== el && roleOf(other) && (isField(other) || other.textContent !== el.textContent)).flatMap(marksOf) : [];
  const marks = own.filter(mark => !others.includes(mark));
  return { role: roleOf(el), label: byPosition || VOLATILE.test(label) ? '' : label, marks, section: VOLATILE.test(section) ? '' : section, rivals: byPosition ? [] : [...rivals].sort() };
}

/** Whether an element that a recorded target finds is the one that was recorded. @param {Element} el @param {Target} target */
function isAsRecorded(el, target) {
  const { signals } = target;
  if (!signals) return true;
  if (familyOf(roleOf(el)) !== familyOf(signals.role ?? '')) return false;
  if (signals.rivals?.includes(asNamesake(el)) && !sharedMarks(el, signals).length) return false;
  // A target with no name of its own finds whatever now has its place or class.
  return !!target.name || !signals.label || isCalled(labelOf(el), signals.label);
}

/** @param {Element} el @param {Signals} signals */
const sharedMarks = (el, signals) => marksOf(el).filter(mark => signals.marks?.includes(mark));

/** A toggle keeps its id when it comes to mean the opposite. @param {string} a @param {string} b */
function areOpposite(a, b) {
  const [first, second] = [a, b].map(label => codeWords(label).split(' '));
  /** @param {string[]} one @param {string[]} other */
  const opposes = (one, other) => OPPOSITES.some(([x, y]) => one.includes(x) && other.includes(y) && !one.includes(y)) ||
    one.some(word => ['un', 'dis', 'de'].some(prefix => other.includes(prefix + word))) ||
    other.some(word => /^(delete|remove|cancel|discard|not|don)$/.test(word) && !one.includes(word));
  return opposes(first, second) || opposes(second, first);
}

/**
 * The recorded element under another name. It must have kept a mark, bear no
 * rival's name, lie in the same scope, and lead every other by a margin.
 * @param {Target} target
 */
function relocate(target) {
  const { signals } = target, { roots, missing } = search(target, 'element');
  if (!signals || missing) return null;
  const [best, second] = elementsIn(roots).filter(el => roleOf(el) && familyOf(roleOf(el)) === familyOf(signals.role ?? '') && sharedMarks(el, signals).length && faceOf(el))
    .filter(el => !signals.rivals?.some(rival => isCalled(labelOf(el), rival)) && !areOpposite(labelOf(el), signals.label ?? ''))
    .map(el => ({
      el, score: sharedMarks(el, signals).reduce((sum, mark) => sum + (mark.startsWith('data-') ? 3 : 2), 0) +
        2 * likeness(labelOf(el), signals.label ?? '') + (headingOver(el) === (signals.section ?? '') ? 1 : 0),
    })).sort((a, b) => b.score - a.score);
  return best && best.score >= 3.5 && best.score - (second?.score ?? 0) >= 1.5 ? best.el : null;
}
