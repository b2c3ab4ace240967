// What IndexedDB holds, as JSON and back. Strings, booleans, null and plain
// numbers stand for themselves. All else is an array that begins with its kind.

/** @typedef {string | number | boolean | null | any[]} Packed */

/** Unkeepable is thrown for a value that the browser lets no script copy. */
class Unkeepable extends Error {}

/** @type {any} */
const builtIn = globalThis;

/** @param {ArrayBufferLike} buffer */
function toBase64(buffer) {
  const bytes = new Uint8Array(buffer);
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

/** @param {string} text */
const fromBase64 = text => Uint8Array.from(atob(text), character => character.charCodeAt(0)).buffer;

/**
 * Both directions number objects as they meet them, so they must go in order.
 * @template T, R
 * @param {Iterable<T>} items
 * @param {(item: T) => Promise<R>} convert
 */
async function inOrder(items, convert) {
  const converted = [];
  for (const item of items) converted.push(await convert(item));
  return converted;
}

/**
 * @param {any} value
 * @param {Map<object, number>} seen
 * @returns {Promise<Packed>}
 */
async function pack(value, seen = new Map()) {
  if (value === undefined) return ['undefined'];
  if (typeof value === 'bigint') return ['bigint', String(value)];
  if (Object.is(value, -0)) return ['number', '-0'];
  if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
  if (typeof value === 'string' && !value.isWellFormed()) return ['string', JSON.stringify(value)];
  if (typeof value !== 'object' || value === null) return value;
  if (seen.has(value)) return ['seen', seen.get(value)];
  seen.set(value, seen.size);
  const all = (/** @type {Iterable<any>} */ items) => inOrder(items, item => pack(item, seen));
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (ArrayBuffer.isView(value)) return ['view', kind, toBase64(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength))];
  switch (kind) {
    case 'Object': return [kind, ...await all(Object.entries(value).flat())];
    case 'Map': return [kind, ...await all([...value].flat())];
    case 'Array': case 'Set': return [kind, ...await all(value)];
    case 'Date': case 'Number': case 'String': case 'Boolean': return [kind, await pack(value.valueOf())];
    case 'RegExp': return [kind, value.source, value.flags];
    case 'Error': return [kind, value.name, value.message];
    case 'ArrayBuffer': return [kind, toBase64(value)];
    case 'Blob': case 'File': return [kind, toBase64(await value.arrayBuffer()), value.type, value.name ?? '', value.lastModified ?? 0];
    case 'CryptoKey': {
      // A key can only be handled on https or loopback.
      if (!value.extractable || !crypto.subtle) throw new Unkeepable('a CryptoKey that is not extractable');
      const { name, hash, namedCurve } = value.algorithm;
      return [kind, await crypto.subtle.exportKey('jwk', value), { name, hash, namedCurve }, value.usages];
    }
  }
  throw new Unkeepable(`a ${kind}`);
}

/**
 * @param {Packed} packed
 * @param {any[]} seen
 * @returns {Promise<any>}
 */
async function unpack(packed, seen = []) {
  if (!Array.isArray(packed)) return packed;
  const [kind, ...parts] = packed;
  const keep = (/** @type {any} */ value) => (seen.push(value), value);
  switch (kind) {
    case 'undefined': return undefined;
    case 'bigint': return BigInt(parts[0]);
    case 'number': return Number(parts[0]);
    case 'string': return JSON.parse(parts[0]);
    case 'seen': return seen[parts[0]];
    case 'view': return keep(new builtIn[parts[0]](fromBase64(parts[1])));
    case 'Date': case 'Number': case 'String': case 'Boolean': return keep(new builtIn[kind](await unpack(parts[0])));
    case 'RegExp': return keep(new RegExp(parts[0], parts[1]));
    case 'Error': return keep(new builtIn[parts[0]](parts[1]));
    case 'ArrayBuffer': return keep(fromBase64(parts[0]));
    case 'Blob': return keep(new Blob([fromBase64(parts[0])], { type: parts[1] }));
    case 'File': return keep(new File([fromBase64(parts[0])], parts[2], { type: parts[1], lastModified: parts[3] }));
    case 'CryptoKey': return keep(await crypto.subtle.importKey('jwk', parts[0], parts[1], true, parts[2]));
  }
  const holder = keep(new builtIn[kind]());
  const items = await inOrder(parts, part => unpack(part, seen));
  for (let at = 0; at < items.length; at++) {
    if (kind === 'Array') holder.push(items[at]);
    else if (kind === 'Set') holder.add(items[at]);
    else if (kind === 'Map') holder.set(items[at], items[++at]);
    // Assigning would lose a property called __proto__.
    else Object.defineProperty(holder, items[at], { value: items[++at], enumerable: true });
  }
  return holder;
}
