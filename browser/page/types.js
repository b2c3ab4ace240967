// The scripts in this folder are joined into one closure and run in an isolated
// world of every frame. api.js is what the Go side calls.

/**
 * @typedef {object} Target journey.Target, as JSON
 * @property {string} [name]
 * @property {boolean} [quoted]
 * @property {boolean} [partial]
 * @property {string} [role]
 * @property {string} [noun]
 * @property {Target} [within]
 * @property {Target} [anchor]
 * @property {string} [relation]
 * @property {string} [column]
 * @property {number} [ordinal]
 * @property {string[]} [hints]
 * @property {string} [css]
 * @property {Spot} [offset]
 * @property {Signals} [signals]
 */

/**
 * What an element is wanted for, which decides what may stand for a name.
 * @typedef {'click'|'point'|'fill'|'select'|'option'|'tick'|'upload'|'scope'|'value'|'element'|'presence'} Purpose
 */

/**
 * @typedef {object} Match
 * @property {Element} el
 * @property {number} rank how it was named; only the best rank counts
 * @property {Node[]} [parts] the nodes of a region that has no element of its own
 * @property {string} [text] the value, when it is only part of the element's text
 */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{x: number, y: number}} Spot */
