// Faults after which a person could not do a step, or would not see what it expects.

const NUMBER = /\d+(?=\D*$)/;

/** @param {(shown: string) => string} change @returns {Variant} */
const wrongNumber = change => ({ el, step }) => NUMBER.test(step.shows) && change(step.shows) !== step.shows && (() => replaceText(el, step.shows, change(step.shows)));
/** @param {string} shown */
const offByOne = shown => shown.replace(/\d+/, digits => String(Number(digits) + 1));

/** @param {(shown: string) => string} change @returns {Variant} */
const wrongWords = change => ({ el, step }) => /^\p{L}/u.test(step.shows) && change(step.shows) !== step.shows && (() => replaceText(el, step.shows, change(step.shows)));

/** @param {string} css @returns {Variant} */
const hiddenBy = css => ({ el, step }) => step.shows && (() => restyle(el, css));

/** @param {Spot} spot */
const isBox = ({ el }) => el.matches('[type=checkbox], [type=radio]');

/** Takes a control away, with its label. @param {Spot} spot */
function takeAway({ el, caption }) {
  caption?.remove();
  el.remove();
}

/** @param {(leftover: HTMLElement, place: HTMLElement) => unknown} put @returns {Variant} */
const leftover = put => ({ el, step }) => step.lacks && (() => put(html(`<div>${step.lacks}</div>`), el));

/** @type {Catalogue} */
const BREAKAGES = {
  'wrong-numbers': {
    'off-by-one': wrongNumber(offByOne),
    'digit-in-front': wrongNumber(shown => shown.replace(/\d+/, '1$&')),
    'thousand-more': wrongNumber(shown => shown.replace(/(?<=^\$?)\d+/, digits => `1,${digits.padStart(3, '0')}`)),
    unrounded: wrongNumber(shown => shown.replace(/(\.\d\d)$|^\d+$/, (all, cents) => cents ? `${all}4999` : `${all}.5`)),
    negative: wrongNumber(shown => shown.replace(/^\$?\d/, `${pick(['-', '−'])}$&`)),
    'not-a-number': wrongNumber(shown => shown.replace(/\d[\d.]*/, pick(['NaN', 'undefined']))),
    'other-currency': wrongNumber(shown => shown.replace('$', pick(['€', '£']))),
    'right-one-struck-out': ({ el, step }) => step.whole && NUMBER.test(step.shows) && (() => {
      el.replaceChildren(html(`<del>${step.shows}</del>`), ` ${offByOne(step.shows)}`);
    }),
    'right-one-hidden': ({ el, step }) => NUMBER.test(step.shows) && (() => {
      replaceText(el, step.shows, offByOne(step.shows));
      el.append(html(`<span style="display: none">${step.shows}</span>`));
    }),
    'swapped-with-a-neighbour': ({ el, step }) => {
      const other = step.whole && NUMBER.test(step.shows) && inside(el.closest('dl, table') ?? el, el.localName).find(peer => /^\$/.test(peer.textContent) && peer.textContent !== el.textContent);
      return other && (() => { [el.textContent, other.textContent] = [other.textContent, el.textContent]; });
    },
  },
  'wrong-messages': {
    negated: wrongWords(shown => /\bnot\b/.test(shown) ? shown.replace('not ', '') : /^(Saved|Delivered|In)\b/.test(shown) ? `Not ${shown.toLowerCase()}` : shown.replace(/\b(added|applied|removed|stored|signed)\b/, 'not $&')),
    untranslated: wrongWords(shown => `messages.${shown.toLowerCase().replace(/\W+/g, '_')}`),
    'value-missing': wrongWords(shown => shown.replace(/ \S+$/, ' undefined')),
    'an-error-instead': wrongWords(() => 'Something went wrong'),
    empty: ({ el, step }) => step.shows && (() => replaceText(el, step.shows, '')),
    'still-there': leftover((text, place) => place.append(text)),
    'still-there-far-below': leftover((text, place) => {
      restyle(text, 'margin-top: 2000px');
      place.append(text);
    }),
    'comes-back': leftover((text, place) => {
      setTimeout(() => place.append(text), DELAY);
      tell('effect');
    }),
  },
  'hidden-messages': {
    'display-none': hiddenBy('display: none'),
    invisible: hiddenBy('visibility: hidden'),
    transparent: hiddenBy('opacity: 0'),
    'colour-of-the-background': hiddenBy('color: #fff; background: #fff'),
    'off-the-screen': hiddenBy('position: fixed; left: -9999px'),
    'under-the-screen': hiddenBy('position: fixed; top: 100vh; bottom: auto; margin: 0'),
    collapsed: hiddenBy('display: block; height: 0; padding: 0; overflow: hidden'),
    'for-screen-readers': hiddenBy('position: absolute; width: 1px; height: 1px; padding: 0; overflow: hidden; clip: rect(0 0 0 0)'),
    'no-size': hiddenBy(pick(['font-size: 0', 'display: block; transform: scale(0)'])),
    covered: ({ el, step }) => step.shows && (() => cover(el, 'background: #ccc')),
  },
  'dead-controls': {
    'no-handler': spot => (spot.isPressed || isBox(spot)) && (() => intercept(spot.el, 'click', swallow)),
    'handler-throws': ({ el, isPressed }) => isPressed && (() => intercept(el, 'click', event => {
      swallow(event);
      reportError(new TypeError('Cannot read properties of undefined'));
    })),
    disabled: ({ el, isControl }) => isControl && el.matches('button, input, select') && (() => el.toggleAttribute('disabled', true)),
    'under-a-clear-layer': ({ el, isPressed }) => isPressed && (() => cover(el, '')),
    'no-pointer-events': ({ el, isPressed }) => isPressed && (() => restyle(el, 'pointer-events: none')),
    'read-only': ({ el, step }) => step.fill && (() => el.toggleAttribute('readonly', true)),
    'cuts-the-text': ({ el, step }) => step.fill.length > 1 && !step.fill.startsWith('$') && (() => el.setAttribute('maxlength', String(step.fill.length - 1))),
    'forgets-the-value': spot => {
      const { el } = spot;
      return (el instanceof HTMLInputElement || el instanceof HTMLSelectElement) && spot.isField && !isBox(spot) && (() => {
        const { value } = el;
        intercept(el, 'input', () => { el.value = value; });
        intercept(el, 'change', swallow);
      });
    },
  },
  removed: {
    control: spot => spot.isControl && (() => takeAway(spot)),
    'field-but-not-its-label': ({ el, isField }) => isField && (() => el.remove()),
    'beside-a-similar-name': spot => isNamed(spot) && (() => {
      startOf(spot).before(similarTo(spot));
      takeAway(spot);
    }),
    'another-in-its-place': ({ el, isPressed }) => isPressed && (() => {
      const other = decoyOf(el);
      reword(other, () => pick(['Notify me', 'Cancel', 'Learn more']));
      el.replaceWith(other);
    }),
    'only-a-hidden-twin-left': ({ el, isPressed }) => isPressed && (() => {
      const twin = decoyOf(el);
      restyle(twin, pick(['visibility: hidden', 'position: fixed; left: -500px', 'opacity: 0; pointer-events: none']));
      el.replaceWith(twin);
    }),
    row: ({ row }) => row && (() => row.remove()),
    'row-beside-a-similar-one': ({ row, step }) => row && (() => row.replaceWith(similarRow(row, step.row))),
    'option-beside-a-similar-one': ({ el, step }) => {
      const option = inside(el, 'option').find(one => one.textContent === step.select);
      return option && (() => option.replaceWith(new Option(`${step.select} (islands)`, 'other')));
    },
    value: ({ el, step }) => step.whole && (() => el.remove()),
  },
};
