// What the mutations are made of.

const { dice } = TRIAL.mutation;
/** The elements that the journey's actions mean, and those that no step may touch. @type {WeakSet<Node>} */
const meant = new WeakSet(), decoys = new WeakSet();
/** Elements by the selectors that no longer find them, for kit.js. @type {Map<string, Element>} */
const renamed = new Map();
Reflect.set(window, 'renamed', renamed);

/** The request is synchronous, so that it is neither lost nor waited for. @param {string} news */
function tell(news, body = '') {
  const request = new XMLHttpRequest();
  request.open('POST', `/probe/${news}`, false);
  request.send(body);
}

/** @template T @param {T[]} list */
const pick = list => list[(dice >>> 8) % list.length];
/** A delay that a person would notice, and put up with. */
const DELAY = 300 + dice % 1200;
/** @param {string} word */
const hashed = word => [...word].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0) >>> 0, dice).toString(36);

/** @param {string} markup */
const html = markup => /** @type {HTMLElement} */ (Object.assign(document.createElement('template'), { innerHTML: markup }).content.firstElementChild);
/** @param {Element} root @param {string} selector */
const inside = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
/** @param {Element} el @returns {HTMLElement[]} */
const upFrom = el => el instanceof HTMLElement && el !== document.body && el.parentElement ? [el, ...upFrom(el.parentElement)] : [];
/** @param {Element} el @param {string} css */
const restyle = (el, css) => el.setAttribute('style', `${el.getAttribute('style') ?? ''};${css}`);

/** @param {Element} el */
function textsIn(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts.filter(text => /\S/.test(text.data) && !text.parentElement?.closest('option, script, style, [aria-hidden=true]'));
}

/** @param {Element} el @param {(text: string) => string} change */
function reword(el, change) {
  const [text] = textsIn(el);
  text.data = change(text.data.trim());
}

/** @param {Element} el @param {string} old @param {string} fresh */
function replaceText(el, old, fresh) {
  for (const text of textsIn(el)) text.data = text.data.replace(old, () => fresh);
}

/** @param {Element} el @param {HTMLElement} wrapper */
function wrap(el, wrapper) {
  el.before(wrapper);
  (inside(wrapper, '*').at(-1) ?? wrapper).append(el);
  return wrapper;
}

/** Puts an element of another tag in its place, with the same attributes and children. @param {Element} el @param {string} tag */
function retag(el, tag, css = '') {
  const fresh = document.createElement(tag);
  for (const { name, value } of el.attributes) fresh.setAttribute(name, value);
  fresh.append(...el.childNodes);
  restyle(fresh, css);
  el.replaceWith(fresh);
  return fresh;
}

/** Draws a control as other markup, which does what the control did. @param {HTMLElement} el @param {string} markup */
function standIn(el, markup) {
  const fresh = html(markup);
  Object.assign(fresh, { className: el.className, id: el.id }).append(...el.childNodes);
  fresh.addEventListener('click', event => {
    event.preventDefault();
    event.stopPropagation();
    el.click();
  });
  meant.add(fresh);
  el.before(fresh);
  dropId(el);
  restyle(el, 'display: none');
}

/** The page's own script goes on seeing the old id. @param {HTMLElement} el */
function dropId(el) {
  if (!el.id) return;
  renamed.set(`#${el.id}`, el);
  Object.defineProperty(el, 'id', { value: el.id });
  el.removeAttribute('id');
}

/** A copy that belongs to no form and leads elsewhere. @param {HTMLElement} el */
function decoyOf(el) {
  const copy = /** @type {HTMLElement} */ (el.cloneNode(true));
  for (const part of [copy, ...inside(copy, '*')]) {
    for (const name of ['id', 'for', 'name', 'href', 'aria-labelledby']) {
      if (part.hasAttribute(name)) part.setAttribute(name, `${part.getAttribute(name)}-other`);
    }
    for (const name of ['data-toast', 'required', 'checked']) part.removeAttribute(name);
    if (part.matches('button, input, select')) part.setAttribute('form', 'none');
    decoys.add(part);
  }
  return copy;
}

/** A control like this one under a longer name, with a label of its own if it is a field. @param {Spot} spot */
function similarTo({ el, isField, caption }) {
  const name = caption ? textsIn(caption)[0].data.trim() : el.ariaLabel ?? '', copy = decoyOf(el);
  if (!isField) {
    reword(copy, () => pick([`${name} all`, `${name} later`, `Quick ${name.toLowerCase()}`, `${name} settings`]));
    return copy;
  }
  for (const attribute of ['aria-label', 'placeholder', 'style']) copy.removeAttribute(attribute);
  const label = html(`<label>${pick([`Previous ${name.toLowerCase()}`, `Gift ${name.toLowerCase()}`, `${name} of a friend`])} </label>`);
  label.append(copy);
  decoys.add(label);
  return label;
}

/** A row like the named one, under a longer name. @param {HTMLElement} row @param {string} name */
function similarRow(row, name) {
  const copy = decoyOf(row);
  replaceText(copy, name, pick([`${name} XL`, `${name} II`, `Old ${name}`, `${name} (copy)`]));
  return copy;
}

/** Where a control begins, with its label. @param {Spot} spot */
const startOf = ({ el, caption }) => caption && caption.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING ? caption : el;

/** Lays something over an element, wherever that goes. @param {HTMLElement} el @param {string} css */
function cover(el, css) {
  const sheet = html(`<span style="position: absolute; inset: -2px; z-index: 9; ${css}"></span>`);
  if (el.matches('input, select, button, a')) wrap(el, html('<span style="position: relative; display: inline-block"></span>')).append(sheet);
  else {
    if (getComputedStyle(el).position === 'static') restyle(el, 'position: relative');
    el.append(sheet);
  }
  decoys.add(sheet);
  return sheet;
}

/** Hears of events on an element before the page does. @param {Element} el @param {string} type @param {(event: Event) => void} handler */
function intercept(el, type, handler) {
  addEventListener(type, event => {
    if (!event.isTrusted || !event.composedPath().includes(el)) return;
    handler(event);
    tell('effect');
  }, true);
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
