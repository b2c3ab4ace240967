// JSON that stays as it was written. JavaScript by itself rounds long numbers, writes 1.50 as 1.5, and sorts keys that are numbers.

/**
 * Makes an object whose keys keep their order.
 * @param {[string, any][]} entries
 * @returns {Record<string, any>}
 */
export function ordered(entries) {
  const keys = [...new Set(entries.map(([key]) => key))];
  const object = Object.fromEntries(entries);
  return keys.some((key) => /^\d+$/.test(key)) ? new Proxy(object, { ownKeys: () => keys }) : object;
}

const json = /** @type {any} */ (JSON);

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !json.isRawJSON(value);
}

/**
 * Parses text so that JSON.stringify gives the same numbers and order again.
 * @param {string} text
 * @returns {any}
 */
export function parseExactly(text) {
  // With a letter before it, no key is a number.
  const lettered = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g, (quoted, colon) => (colon ? `"k${quoted.slice(1)}` : quoted));
  return json.parse(lettered, (/** @type {string} */ _, /** @type {unknown} */ value, /** @type {{source: string}} */ { source }) => {
    if (typeof value === "number" && String(value) !== source) return json.rawJSON(source);
    return isObject(value) ? ordered(Object.entries(value).map(([key, each]) => [key.slice(1), each])) : value;
  });
}

/** @param {unknown} value a text is given as it is, and nothing as an empty one */
export function textOf(value) {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * Gives an object with some values changed, each in its old place. An undefined one is left out.
 * @param {Record<string, any>} object
 * @param {[string, any][]} changes
 */
export function changed(object, changes) {
  return ordered([...new Map([...Object.entries(object), ...changes])].filter(([, value]) => value !== undefined));
}
