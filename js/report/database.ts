// The outbox in IndexedDB.
import { safely } from "../flatten.js";
import { within } from "../timers.js";
import { VERSION, decodeEntry, decodeLedger, encodeEntry, type Entry, type Ledger } from "./format.js";

const ENTRIES = "records";
const LEDGERS = "ledgers";

/** The key, among the ledgers, of a number that every write changes. While it stays, nothing need be read again. */
const REVISION = "revision";

/** An open request can go unanswered, as while another tab blocks an upgrade. */
const MAX_OPEN_MS = 5000;

export interface Snapshot {
  entries: Map<string, Entry>;
  ledger: Ledger;
  revision: unknown;
}

/** What is stored, with the transaction that keeps others from changing it. */
export interface Reading extends Snapshot {
  transaction: IDBTransaction;
  damaged: IDBValidKey[];
}

export interface Database {
  /** Undefined if it cannot be opened or read. `known` spares the reading while it is current. */
  read(known: Snapshot | undefined): Promise<Reading | undefined>;
  close(): void;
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

const begin = (database: IDBDatabase): IDBTransaction => database.transaction([ENTRIES, LEDGERS], "readwrite");

async function read(transaction: IDBTransaction, known: Snapshot | undefined): Promise<Reading> {
  const revision: unknown = await resultOf(transaction.objectStore(LEDGERS).get(REVISION));
  if (revision !== undefined && known?.revision === revision) return { ...known, transaction, damaged: [] };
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

/** Whether the transaction was committed. */
function commit(
  transaction: IDBTransaction,
  change: (entries: IDBObjectStore, ledgers: IDBObjectStore) => void,
): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
    change(transaction.objectStore(ENTRIES), transaction.objectStore(LEDGERS));
  }).catch(() => {
    safely(() => transaction.abort());
    return false;
  });
}

/** The revision that was committed, if one was. Undefined deletes an entry. */
export async function write(
  { transaction, damaged, revision: before }: Reading,
  changes: Map<string, Entry | undefined>,
  ledger: Ledger | undefined,
): Promise<Pick<Snapshot, "revision"> | undefined> {
  if (damaged.length + changes.size === 0 && !ledger) return { revision: before };
  const [revision] = crypto.getRandomValues(new Uint32Array(1));
  const isWritten = await commit(transaction, (entries, ledgers) => {
    ledgers.put(revision, REVISION);
    for (const key of damaged) entries.delete(key);
    for (const [id, entry] of changes) {
      if (entry) entries.put(encodeEntry(entry), id);
      else entries.delete(id);
    }
    if (ledger) ledgers.put(ledger, VERSION);
  });
  return isWritten ? { revision } : undefined;
}

/** A full disk takes a transaction only if it does nothing but delete. Without a revision, other tabs read again. */
export async function erase(reading: Reading, ids: string[]): Promise<void> {
  const transaction = safely(() => begin(reading.transaction.db));
  if (!transaction) return;
  await commit(transaction, (entries, ledgers) => {
    ledgers.delete(REVISION);
    for (const id of ids) entries.delete(id);
  });
}

export function createDatabase(name: string, onClose: () => void): Database {
  let connection: Promise<IDBDatabase> | undefined;

  function close(): void {
    connection?.then((database) => database.close()).catch(() => undefined);
    connection = undefined;
    onClose();
  }

  return {
    async read(known) {
      try {
        const database = await within(MAX_OPEN_MS, (connection ??= open(name, close)));
        return database && (await read(begin(database), known));
      } catch {
        close();
        return undefined;
      }
    },
    close,
  };
}
