// What checks read. They are judged on the Go side.

/** @param {Element} el */
function isSelected(el) {
  if (checkedState(el) !== null) return checkedState(el);
  for (const above of lineage(el).take(3)) {
    if (above.hasAttribute('aria-selected')) return attr(above, 'aria-selected') === 'true';
    if (above.hasAttribute('aria-current')) return attr(above, 'aria-current') !== 'false';
    // A class further up that holds other controls is about them too.
    if (above !== el && elementsUnder(above).some(inner => roleOf(inner) && !holds(inner, el) && roleOf(inner) === roleOf(el))) break;
    if (hasCodeName(above, /(?<!\b(not|in|un) )\b(active|selected|current)$/)) return true;
  }
  return false;
}

/** true, false, or null where the element can have no such state. @param {Match} match @param {string} state */
function stateOf(match, state) {
  const { el } = match, control = nearestAbove(el, roleOf) ?? el;
  switch (state) {
    case 'visible': return true;
    case 'in-view': return hasArea(onScreenPart(faceOf(el) ?? el));
    case 'enabled': return roleOf(control) || looksClickable(el) || isDisabled(el) ? !isDisabled(el) : null;
    case 'disabled': return roleOf(control) || looksClickable(el) || isDisabled(el) ? isDisabled(el) : null;
    case 'checked': return checkedState(control);
    case 'selected': return isSelected(control);
    case 'expanded': return expandedState(el) ?? expandedState(elementsIn(nodesOf(match)).find(inner => inner.matches('[aria-expanded], summary')) ?? el);
    case 'focused': return holds(faceOf(control) ?? control, focusedElement() ?? document) || control === focusedElement();
    case 'empty': return isField(el) ? valueIn(el) === '' : el.matches(TABLE) ? !itemsIn([el]).length : !textsOf(match, { subject: 'text', negated: true })[0] && !picturesIn(nodesOf(match)).length;
    case 'read-only': return isField(el) ? el.matches('[readonly], [aria-readonly=true]') || isDisabled(el) : null;
    case 'required': return isField(el) ? el.matches('[required], [aria-required=true]') : null;
    case 'invalid': return isField(el) ? el.matches(':invalid, [aria-invalid=true], .is-invalid') : null;
    default: return null;
  }
}

/** A CSS value as the browser would compute it, so that "red" can be compared with "rgb(255, 0, 0)". @param {string} property @param {string} value */
function computedForm(property, value) {
  if (!/color$|^(fill|stroke)$/.test(property) || !CSS.supports('color', value)) return { bold: '700', normal: property === 'font-weight' ? '400' : value }[value] ?? value;
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  pen.fillStyle = value;
  const hex = /^#(..)(..)(..)$/.exec(String(pen.fillStyle));
  return hex ? `rgb(${hex.slice(1).map(pair => parseInt(pair, 16)).join(', ')})` : String(pen.fillStyle);
}

/**
 * @typedef {object} Question
 * @property {string} subject
 * @property {string} [name]
 * @property {string} [value]
 * @property {boolean} [negated]
 * @property {boolean} [skims]
 */

/** @param {Node[]} nodes */
const picturesIn = nodes => elementsIn(nodes).filter(el => el.matches(REGIONS.image[0]) && isVisible(el));

/** The texts that a region can be said to show; the first is all of it. @param {Match} match @param {Question} question */
function textsOf(match, question) {
  const { el } = match, nodes = nodesOf(match);
  if (match.text !== undefined) {
    const isSeen = question.negated || plain(visibleText(nodes, { uncovered: match.text, without: isStruckOut })).includes(plain(match.text));
    return [isSeen ? match.text : ''];
  }
  if (!match.parts && isField(el) && !isBox(el) && roleOf(el) !== 'listbox') return [valueIn(el)];
  // Covered text cannot be seen, but neither is it gone.
  const text = visibleText(nodes, { uncovered: question.negated ? '' : question.value });
  if (text.length > 2000) return [text];
  // A cell that shows only a tick says what the tick's label says.
  if (!text && !match.parts && el !== document.documentElement && picturesIn(nodes).length) return [picturesIn(nodes).flatMap(picture => [attr(picture, 'aria-label'), ...titlesOf(picture)].find(Boolean) ?? []).join(' ')];
  const fields = elementsIn(nodes).filter(inner => isField(inner) && !isBox(inner) && faceOf(inner));
  const bare = visibleText(nodes, { uncovered: question.value, without: inner => roleOf(inner) === 'button' || isStruckOut(inner) });
  const isJustAField = fields.length === 1 && (!/[\p{L}\p{N}]/u.test(bare) || el.matches(CELL));
  return isJustAField ? [`${valueIn(fields[0])} ${bare}`.trim(), valueIn(fields[0])] : [text, bare || text];
}

/** @param {Match} match @param {Question} question */
function observeMatch(match, question) {
  const { el } = match, nodes = nodesOf(match), property = question.name ?? '';
  const skimmed = !!question.skims && window === top && isLargePage(document);
  /** @type {{texts?: string[], chosen?: string[], state?: boolean|null, expected?: string, passing?: string[], frames?: string[]}} */
  let answer = {};
  switch (question.subject) {
    case 'text':
      answer = {
        texts: skimmed ? [skimmedText(nodes, question.value ?? '')] : textsOf(match, question), frames: framesIn(nodes).map(frame => frame.id),
        passing: sightings.filter(({ around }) => around.some(above => nodes.includes(above))).map(({ text }) => text),
      };
      break;
    case 'value':
      answer.texts = isField(el) || fieldsUnder(el).length && !match.parts && match.text === undefined ? [valueIn(el)] : textsOf(match, question);
      if (el instanceof HTMLSelectElement && !el.multiple) answer.texts.push(el.value);
      if (el instanceof HTMLSelectElement) answer.chosen = [...el.selectedOptions].map(option => option.label);
      else if (roleOf(el) !== 'field' && !FIELD_TAGS.has(el.localName) && (isField(el) || fieldsUnder(el).length)) answer.chosen = answer.texts[0].split(/, |[\n\t]+/).map(text => text.replace(/^×|×$/g, '')).concat(answer.texts[0]);
      break;
    case 'options':
      answer.texts = el instanceof HTMLSelectElement ? [...el.options].filter(option => !option.hidden).map(option => option.label)
        : findOptions({}, [el, ...referredBy(el, 'aria-controls'), ...referredBy(el, 'aria-owns')]).map(option => textOf(option.el));
      break;
    case 'state': answer = { state: stateOf(match, property), texts: property === 'empty' ? textsOf(match, question) : [] }; break;
    case 'attribute': answer.texts = el.hasAttribute(property) ? [attr(el, property)] : []; break;
    case 'style': {
      const computed = styleOf(el).getPropertyValue(property), word = question.value ?? '';
      // "Red" in a step is any red, not #f00 alone.
      answer = { texts: computed ? [computed] : [], expected: word in HUES && isColour(computed, word) ? computed : computedForm(property, word) };
      break;
    }
  }
  const isLoading = !!nearestAbove(el, isBusy) || (!!question.negated || el !== document.documentElement) && elementsIn(nodes).some(isBusy);
  return { ...answer, skimmed, busy: isLoading, where: el === document.documentElement ? 'the page' : describe(el), password: el.matches('[type=password]') };
}
