// IndexedDB, with memory in front of it for whatever it will not take. Without a database, memory is all there is.
import { safely } from "../flatten.js";
import { within } from "../timers.js";
import { VERSION, decodeEntry, decodeLedger, encodeEntry, type Entry, type Ledger } from "./format.js";

const ENTRIES = "records";
const LEDGERS = "ledgers";

/** The key, among the ledgers, of a number that every write changes. While it stays, nothing need be read again. */
const REVISION = "revision";

/** An open request can go unanswered, as while another tab blocks an upgrade. */
const MAX_OPEN_MS = 5000;

/** A change replaces, adds or deletes entries, and replaces the ledger. It never alters one in place. */
export interface Contents {
  /** By id, in the order of collection. */
  readonly entries: Map<string, Entry>;
  ledger: Ledger;
}

export interface Store {
  /** Runs `change` on all that is stored, in one transaction, after every earlier change. */
  update<Result>(change: (contents: Contents) => Result): Promise<Result>;
  /** Runs `task` while no other tab runs one. */
  alone<Result>(task: () => Promise<Result>): Promise<Result>;
  /** Whether the last update left everything on disk. */
  isDurable(): boolean;
  close(): void;
}

interface Snapshot extends Contents {
  revision: unknown;
}

interface Reading extends Snapshot {
  transaction: IDBTransaction;
  damaged: IDBValidKey[];
}

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open(name: string, onClose: () => void): Promise<IDBDatabase> {
  // With no version, so that a database that a later release has upgraded still opens.
  const request = indexedDB.open(name);
  request.onupgradeneeded = () => [ENTRIES, LEDGERS].forEach((store) => request.result.createObjectStore(store));
  const database = await resultOf(request);
  database.onversionchange = database.onclose = onClose;
  return database;
}

async function read(database: IDBDatabase, known: Snapshot | undefined): Promise<Reading> {
  const transaction = database.transaction([ENTRIES, LEDGERS], "readwrite");
  const revision: unknown = await resultOf(transaction.objectStore(LEDGERS).get(REVISION));
  if (known && known.revision === revision) return { ...known, transaction, damaged: [] };
  const [keys, values, ledger] = await Promise.all([
    resultOf(transaction.objectStore(ENTRIES).getAllKeys()),
    resultOf(transaction.objectStore(ENTRIES).getAll()),
    resultOf(transaction.objectStore(LEDGERS).get(VERSION)),
  ]);
  const reading: Reading = { transaction, revision, entries: new Map(), ledger: decodeLedger(ledger), damaged: [] };
  keys.forEach((key, index) => {
    const entry = decodeEntry(key, values[index]);
    if (entry === "damaged") reading.damaged.push(key);
    else if (entry !== "newer") reading.entries.set(entry.item.id, entry);
  });
  return reading;
}

/** The revision that was committed, if one was. Undefined deletes an entry. */
function write(
  disk: Reading,
  changes: Map<string, Entry | undefined>,
  ledger: Ledger | undefined,
): Promise<Pick<Snapshot, "revision"> | undefined> {
  const { transaction, damaged } = disk;
  if (damaged.length + changes.size === 0 && !ledger) return Promise.resolve({ revision: disk.revision });
  return new Promise<Pick<Snapshot, "revision"> | undefined>((resolve) => {
    const [revision] = crypto.getRandomValues(new Uint32Array(1));
    transaction.oncomplete = () => resolve({ revision });
    transaction.onabort = () => resolve(undefined);
    transaction.objectStore(LEDGERS).put(revision, REVISION);
    const entries = transaction.objectStore(ENTRIES);
    for (const key of damaged) entries.delete(key);
    for (const [id, entry] of changes) {
      if (entry) entries.put(encodeEntry(entry), id);
      else entries.delete(id);
    }
    if (ledger) transaction.objectStore(LEDGERS).put(ledger, VERSION);
  }).catch(() => {
    safely(() => transaction.abort());
    return undefined;
  });
}

export function hasIndexedDb(): boolean {
  return safely(() => typeof indexedDB === "object") ?? false;
}

export function createStore(name: string | undefined): Store {
  /** How the truth differs from the disk. The outbox's bounds cover it, since they apply to both together. */
  let unwritten = new Map<string, Entry | undefined>();
  let unwrittenLedger: Ledger | undefined;
  let connection: Promise<IDBDatabase> | undefined;
  /** What the last update left on disk, if that was everything. */
  let known: Snapshot | undefined;
  let lastUpdate: Promise<unknown> = Promise.resolve();

  function close(): void {
    connection?.then((database) => database.close()).catch(() => undefined);
    connection = known = undefined;
  }

  async function readDisk(): Promise<Reading | undefined> {
    if (name === undefined) return undefined;
    try {
      const database = await within(MAX_OPEN_MS, (connection ??= open(name, close)));
      return database && (await read(database, known));
    } catch {
      close();
      return undefined;
    }
  }

  async function transact<Result>(change: (contents: Contents) => Result): Promise<Result> {
    const disk = await readDisk();
    const stored = disk?.entries ?? new Map<string, Entry>();
    const current = [...new Map([...stored, ...unwritten])].filter((pair): pair is [string, Entry] => !!pair[1]);
    const before = unwrittenLedger ?? disk?.ledger ?? decodeLedger(undefined);
    const damaged = disk?.damaged.length ?? 0;
    const contents = {
      entries: new Map(current.sort(([, a], [, b]) => a.sequence - b.sequence)),
      ledger: damaged > 0 ? { ...before, dropped: before.dropped + damaged } : before,
    };
    const result = change(contents);

    const { entries, ledger } = contents;
    unwritten = new Map([...entries].filter(([id, entry]) => stored.get(id) !== entry));
    for (const id of stored.keys()) if (!entries.has(id)) unwritten.set(id, undefined);
    const newLedger = ledger === before ? unwrittenLedger : ledger;
    const written = disk && (await write(disk, unwritten, newLedger));
    known = written && { ...written, entries, ledger };
    if (written) unwritten.clear();
    // Damaged records that could not be deleted are counted again by the next update.
    unwrittenLedger = written
      ? undefined
      : newLedger && { ...newLedger, dropped: Math.max(newLedger.dropped - damaged, 0) };
    return result;
  }

  return {
    update(change) {
      const result = lastUpdate.then(() => transact(change));
      lastUpdate = result.catch(() => undefined);
      return result;
    },
    // The browser frees the lock of a tab that closes. Pages without HTTPS have no locks, and may send twice.
    alone: (task) =>
      name !== undefined && connection && globalThis.navigator?.locks
        ? navigator.locks.request(`softland:${name}`, task)
        : task(),
    isDurable: () => known !== undefined,
    close,
  };
}
