// Carries files to and from a remote browser's disk, in a blank page of its own.

const field = Object.assign(document.createElement("input"), { type: "file" });
/** @type {BlobPart[]} */
let parts = [];

/** @param {string} base64 the next part of the file to save */
function take(base64) {
  parts.push(Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0)));
}

/** @param {string} name under which the parts taken so far are downloaded */
function save(name) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  parts = [];
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/**
 * Reads a part of the file that the field was given.
 * @param {number} start
 * @param {number} end
 * @returns {Promise<string>} in base64
 */
function read(start, end) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(field.files?.[0].slice(start, end) ?? new Blob());
  });
}

Object.assign(globalThis, { ferry: { field, take, save, read } });
