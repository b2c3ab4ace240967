// When two texts name the same thing.

/** Letter case, spacing and the shape of quotes and dashes make no difference. @param {string} text */
const plain = text => text.normalize('NFKC').toUpperCase().toLowerCase()
  .replace(/[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]/g, '').replace(/[‘’‚′`]/g, "'").replace(/[“”„«»]/g, '"')
  .replace(/[‐-―−]/g, '-').replace(/\s+/g, ' ').trim();

/**
 * A name without its decoration: "Log-in →" and "login" have one key. Marks
 * that change a meaning stay ("C++", "1.5", "-3"), and so does a name that is all symbols.
 */
const nameKey = memo((/** @type {string} */ text) => {
  const lower = plain(text);
  const key = lower.replace(/&/g, 'and').match(/(?<![\p{L}\p{N}] ?)[-+<>](?=\d)|[\p{L}\p{N}\p{M}\p{Sc}%]|(?<=\d)[-.,:/ ](?=\d)|(?<=[\p{L}\p{N}+])[+#]/gu);
  return key ? key.join('') : lower.replace(/ /g, '').replace(/[✕✖✗╳⨯]/g, '×');
});

/** A label without a count, a shortcut or a note on whether it is required. @param {string} label */
const bareLabel = label => label
  .replace(/\s*(\((\d+\+?( \p{L}+)?|required|optional|opens in.*|(ctrl|cmd|alt|shift|⌘).*)\)|\[[^\]]{1,12}\]|\*\s*required|\s(required|optional))[\s:*]*$/iu, '');

/** @param {string} label @param {string} wanted */
const isCalled = (label, wanted) => label !== '' && (nameKey(label) === nameKey(wanted) || nameKey(bareLabel(label)) === nameKey(wanted));

/** A field's label without the words that only ask for it: "Enter your email address" is "email". @param {string} label */
const fieldKey = label => nameKey(plain(label).replace(/\s*\(.*\)/, '')
  .replace(/^(please )?((enter|type|choose|select|pick|add|write|input) )?((your|an?|the) )?/, '')
  .replace(/(?<=e-?mail) address|(?<=phone|mobile) number| here\W*$/, ''));

/** @param {string} text */
const escaped = text => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** A cheap test that raw text may hold the name, to run before anything is measured. */
const roughly = memo((/** @type {string} */ wanted) => {
  const letters = plain(wanted).replace(/\band\b/g, '\0').match(/ss|[\p{L}\p{N}\0]/gu);
  if (!letters) return /[^\s\w]/;
  /** @type {Record<string, string>} */
  const spellings = { 'ss': '(?:s\\W*s|ß)', '\0': '(?:and|&)' };
  return new RegExp(letters.map(letter => spellings[letter] ?? (letter === 's' ? '[sß]' : letter)).join('[^\\p{L}\\p{N}]*'), 'iu');
});

/** Finds a phrase by whole words and numbers in plain() text. */
const phrasePattern = memo((/** @type {string} */ phrase) => new RegExp(
  `(?<![\\p{L}\\p{N}]|\\d[.,](?=\\d))${escaped(plain(phrase)).replace(/ (?=\d)/g, ' #?')}(?![\\p{L}\\p{N}]|(?<=\\d)[.,]\\d)`, 'u'));

/** @param {string} text @param {string} phrase */
const hasPhrase = (text, phrase) => phrasePattern(phrase).test(plain(text));

/**
 * Whether the phrase stands on its own in the text: "Ann Lee" does in
 * "Ann Lee (admin)" but not in "Ann Lee Jr". A number needs no such fence.
 * @param {string} text @param {string} phrase
 */
function standsAlone(text, phrase) {
  const lower = plain(text), found = phrasePattern(phrase).exec(lower);
  if (!found) return false;
  const before = lower.slice(0, found.index), after = lower.slice(found.index + found[0].length);
  if (/[\p{L}\p{N}][-_.@/]$/u.test(before) || /^[-_.@/][\p{L}\p{N}]/u.test(after)) return false;
  if (/\d$|@/.test(phrase)) return true;
  return !/\p{L} $/u.test(before) && !/^ [\p{L}\p{N}]+(?![.,\p{L}\p{N}]*[@€$£])/u.test(after);
}

/** The words of ids and class names: "cartBadge" and "cart-badge" are both "cart badge". @param {string} text */
const codeWords = text => text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean).join(' ');

/** The names that an element's developer gave it, each as words. */
const codeNames = memo((/** @type {Element} */ el) =>
  ['id', 'class', 'data-testid', 'data-test', 'data-cy', 'name'].flatMap(attribute => {
    const value = el.getAttribute(attribute);
    return value ? value.split(/\s+/).map(codeWords) : [];
  }).concat(el.localName.includes('-') ? [codeWords(el.localName)] : []));

/** @param {Element} el @param {RegExp} pattern */
const hasCodeName = (el, pattern) => codeNames(el).some(words => pattern.test(words));

/** How alike two names look, from 0 to 1. @param {string} a @param {string} b */
function likeness(a, b) {
  /** @param {string} text */
  const pairs = text => new Set([...text].map((_, index) => text.slice(index, index + 2)));
  const first = pairs(nameKey(a)), second = pairs(nameKey(b));
  return 2 * first.intersection(second).size / (first.size + second.size || 1);
}
