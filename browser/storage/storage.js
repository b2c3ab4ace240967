// Reads and writes all that one origin has stored.

/**
 * @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} SavedIndex
 * @typedef {{ name: string, keyPath: string | string[] | null, autoIncrement: boolean, indexes: SavedIndex[], records: Packed[][] }} SavedStore
 * @typedef {{ name: string, version: number, stores: SavedStore[] }} SavedDatabase
 * @typedef {{ origin: string, local: Packed[][], session: Packed[][], databases: SavedDatabase[], left_out?: string[] }} SavedOrigin
 */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const answerTo = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/**
 * Returns null as soon as more than room characters have been read.
 * @param {number} room
 * @returns {Promise<SavedOrigin | null>}
 */
async function readStorage(room) {
  /** @type {Set<string>} */
  const leftOut = new Set();
  /** @param {any[][]} pairs @param {string} place */
  const packPairs = async (pairs, place) => {
    const packed = [];
    for (const [key, value] of pairs) {
      if (room < 0) break;
      try {
        packed.push([await pack(key), await pack(value)]);
        room -= JSON.stringify(packed.at(-1)).length;
      } catch (error) {
        if (!(error instanceof Unkeepable)) throw error;
        leftOut.add(`${error.message}, in ${place}`);
      }
    }
    return packed;
  };
  /** @param {Storage} area */
  const packArea = area => packPairs(Array.from({ length: area.length }, (_, at) => {
    const key = area.key(at) ?? '';
    return [key, area.getItem(key)];
  }), 'storage');
  /** @param {IDBDatabase} database @param {string} name */
  const readStore = async (database, name) => {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map(index => store.index(index))
      .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
    // No record packs into fewer than six characters, so more than these cannot fit.
    const most = Math.max(1, Math.ceil(room / 5));
    const [keys, values] = await Promise.all([answerTo(store.getAllKeys(null, most)), answerTo(store.getAll(null, most))]);
    const records = await packPairs(keys.map((key, at) => [key, values[at]]), `the IndexedDB store ${database.name}/${name}`);
    return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records };
  };
  const local = await packArea(localStorage), session = await packArea(sessionStorage);
  const databases = await inOrder(await indexedDB.databases(), async ({ name = '' }) => {
    const database = await answerTo(indexedDB.open(name));
    try {
      return { name, version: database.version, stores: await inOrder(database.objectStoreNames, store => readStore(database, store)) };
    } finally {
      database.close();
    }
  });
  return room < 0 ? null : { origin, local, session, databases, left_out: [...leftOut] };
}

/** @param {Packed[][]} pairs */
const unpackPairs = pairs => inOrder(pairs, async ([key, value]) => [await unpack(key), await unpack(value)]);

/** @param {SavedOrigin} saved */
async function writeStorage(saved) {
  for (const [key, value] of await unpackPairs(saved.local)) localStorage.setItem(key, value);
  for (const [key, value] of await unpackPairs(saved.session)) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of saved.databases) {
    // A transaction ends at the first wait, so the records are made ready before it.
    const records = await inOrder(stores, store => unpackPairs(store.records));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => stores.forEach(({ name, keyPath, autoIncrement, indexes }, at) => {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const [key, value] of records[at]) store.put(value, keyPath === null ? key : undefined);
    });
    (await answerTo(opening)).close();
  }
}
