// Reading and preparing form controls.

const MUTED_EVENTS = ['keydown', 'keyup', 'input', 'change'];
const PICKER_TYPES = /^(date|time|month|week|datetime-local|range|color)$/;

/** The one-character boxes that a field is the first of, or just the field. @param {Element} el */
function digitBoxes(el) {
  /** @param {Element} box */
  const isSmall = box => box instanceof HTMLInputElement && takesText(box) && (box.maxLength === 1 || box.maxLength < 0 && boxOf(box).right - boxOf(box).left < 64 && box.type !== 'number');
  if (!isSmall(el)) return [el];
  const boxes = lineage(el).take(4).map(above => fieldsUnder(above).filter(isSmall)).find(found => found.length >= 3) ?? [el];
  return boxes[0] === el ? boxes : [el];
}

/** What each field held after the latest key, before the page could change it. @type {WeakMap<EventTarget, string>} */
const typedValues = new WeakMap();

/** @param {Event} event */
function noteTyped(event) {
  const field = focusedElement();
  if (event.isTrusted && field) typedValues.set(field, field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : field.textContent ?? '');
}

/** What a field holds, as a person reads it. @param {Element} el @returns {string} */
function valueIn(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => option.label).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...el.files ?? []].map(file => file.name).join(', ');
  if (isBox(el)) return String(checkedState(el));
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
    const boxes = digitBoxes(el);
    return boxes.length > 1 ? boxes.map(box => /** @type {HTMLInputElement} */ (box).value).join('') : el.value || chosenBeside(el);
  }
  if (el.hasAttribute('aria-valuenow')) return attr(el, 'aria-valuenow');
  if (roleOf(el) === 'listbox') return [...el.querySelectorAll('[aria-selected=true]')].map(textOf).join(', ');
  const inner = fieldsUnder(el).filter(field => field !== el);
  if (inner.length && inner.every(isBox)) return inner.filter(checkedState).map(box => ownNames(box)[0]).join(', ');
  return inner.length === 1 && valueIn(inner[0]) || textOf(el);
}

/** A searchable dropdown keeps its input empty and draws the choice next to it. @param {Element} el */
function chosenBeside(el) {
  if (roleOf(el) !== 'dropdown') return '';
  const shown = lineage(el).take(4).flatMap(elementsUnder).find(inner => inner !== el && hasCodeName(inner, /\b(single value|selection item|multi value)\b/));
  return shown ? textOf(shown) : '';
}

/** What the Go side needs to know to give a control a value. @param {Match} match */
function inspectControl(match) {
  const { el } = match, face = faceOf(el);
  const inner = isField(el) ? [] : elementsIn(nodesOf(match)).filter(field => isField(field) && faceOf(field));
  let kind = 'other';
  if (el instanceof HTMLSelectElement) kind = face !== el ? 'widget' : el.multiple || el.size > 1 ? 'list' : 'select';
  else if (el instanceof HTMLInputElement && (PICKER_TYPES.test(el.type) || el.type === 'file')) kind = el.type;
  else if (isBox(el) || checkedState(el) !== null) kind = 'box';
  else if (takesText(el) || roleOf(el) === 'field' && !el.hasAttribute('aria-valuenow')) kind = digitBoxes(el).length > 1 ? 'digits' : 'text';
  else if (el.hasAttribute('aria-valuenow')) kind = 'aria-slider';
  else if (roleOf(el) === 'listbox' || inner.length && inner.every(isBox)) kind = 'group';
  else if (roleOf(el) === 'dropdown') kind = 'widget';
  return {
    kind, row: isBox(el) && el.isConnected ? textOf(itemAround(el)).slice(0, 200) : '', role: roleOf(el), address: origin === 'null' ? location.href : origin, where: describe(el), value: valueIn(el), checked: checkedState(el), expanded: expandedState(el),
    typed: typedValues.get(el) ?? null, disabled: isDisabled(el), readOnly: el.matches('[readonly], [aria-readonly=true]'), gone: !el.isConnected,
    multiline: !(el instanceof HTMLInputElement), password: el.matches('[type=password]'),
    // In a list of single choice, aria-selected also marks the option that is merely highlighted.
    selected: closestOf(el, '[aria-multiselectable=true]') ? el.matches('[aria-selected=true]') : null,
    options: el instanceof HTMLSelectElement ? [...el.options].map(option => ({
      text: option.label, value: option.value, selected: option.selected, disabled: option.matches(':disabled') || option.hidden,
    })) : null,
    boxes: kind === 'digits' ? digitBoxes(el).map(box => hold({ el: box, rank: 0 })) : null,
  };
}

/**
 * Focuses a field and selects its content, or with `append` goes to its end. A
 * click may have handed the focus to another input, as search overlays do; that one is then used.
 * @param {Element} el @param {boolean} append
 */
function readyToType(el, append) {
  const focused = focusedElement();
  const field = /** @type {HTMLElement} */ (focused && takesText(focused) && (holds(el, focused) || isNew(focused) || !takesText(el)) ? focused : el);
  field.focus({ preventScroll: true });
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  if (append) getSelection()?.modify('move', 'forward', 'documentboundary');
  return {
    ref: hold({ el: field, rank: 0 }), focused: holds(field, focusedElement() ?? document.documentElement),
    readOnly: field.matches('[readonly]'), value: valueIn(field), unheard: isTypingUnheard(field),
  };
}

/**
 * Dates, sliders and dropdowns take no typed text, and an event made by a script
 * is not real input. So the value is set silently, one muted arrow key steps
 * away from it, and a second, which the page sees, steps back.
 * @type {{el: HTMLInputElement|HTMLSelectElement, value: string, index: number, muted: boolean, heard: boolean}|null}
 */
let nudge = null;

/** @param {Event} event */
function muteNudge(event) {
  if (!nudge || !event.isTrusted) return;
  if (nudge.muted) {
    event.stopImmediatePropagation();
    if (event.type === 'keyup') nudge.muted = false;
  } else if (event.type === 'input' || event.type === 'change') nudge.heard = true;
}

/** @param {HTMLInputElement|HTMLSelectElement} el @param {string} value @param {number} index */
function setSilently(el, value, index) {
  if (el instanceof HTMLSelectElement) el.selectedIndex = index;
  else el.value = value;
}

/** @param {HTMLInputElement|HTMLSelectElement} el @param {string} value @param {number} index of the option */
function beginNudge(el, value, index) {
  el.focus({ preventScroll: true });
  const before = el.value;
  setSilently(el, value, index);
  const taken = el.value;
  if (el instanceof HTMLInputElement && (el.type === 'range' ? Number(taken) !== Number(value) : !taken && value)) {
    el.value = before;
    return { refused: true };
  }
  el.getRootNode().addEventListener('change', muteNudge, true);
  nudge = { el, value: taken, index, muted: true, heard: false };
  // The first key must have somewhere to go. Down is the next option, but a smaller number.
  const canGoDown = el instanceof HTMLSelectElement
    ? [...el.options].slice(index + 1).some(option => !option.matches(':disabled') && !option.hidden)
    : el.type !== 'range' || el.valueAsNumber > Number(el.min || 0);
  return { keys: el !== focusedElement() || !value && el instanceof HTMLInputElement || el.type === 'color' ? [] : canGoDown ? ['ArrowDown', 'ArrowUp'] : ['ArrowUp', 'ArrowDown'] };
}

/** Where the keys could not do it, the page is told with scripted events. */
function endNudge() {
  if (!nudge) return;
  const { el, value, index, heard } = nudge;
  nudge = null;
  if (heard && (el instanceof HTMLSelectElement || el.value === value)) return;
  setSilently(el, value, index);
  for (const type of ['input', 'change']) el.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** The file input that an element stands for: itself, or the only one in or beside it. @param {Element} el */
function fileInputFor(el) {
  if (el instanceof HTMLLabelElement && el.control) el = el.control;
  const inputs = elementsUnder(el).filter(inner => roleOf(inner) === 'file');
  return inputs.length === 1 ? inputs[0] : null;
}
