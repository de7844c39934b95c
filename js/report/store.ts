// The database, with memory in front of it for whatever it will not take. Without a database, memory is all there is.
import { createDatabase, erase, write, type Reading, type Snapshot } from "./database.js";
import { decodeLedger, type Entry, type Ledger } from "./format.js";

/** A change replaces, adds or deletes entries, and replaces the ledger. It never alters one in place. */
export interface Contents {
  /** By id, in the order of collection. */
  readonly entries: Map<string, Entry>;
  ledger: Ledger;
}

export interface Store {
  /** By which the tabs that share it know each other. Undefined for memory. */
  readonly sharedName: string | undefined;
  /** Runs `change` on all that is stored, in one transaction, after every earlier change. */
  update<Result>(change: (contents: Contents) => Result): Promise<Result>;
  /** Sets the one listener that sees what each update has left. */
  afterUpdate(listener: (contents: Contents) => void): void;
  /** Runs `task` while no other tab runs one. */
  alone<Result>(task: () => Promise<Result>): Promise<Result>;
  /** Whether the last update left everything on disk. */
  isDurable(): boolean;
  /** The entry as it would outlive the page. */
  onDisk(id: string): Entry | undefined;
  close(): void;
}

/** Changes that could not be written to disk. They count towards the outbox's bounds too. */
interface Unwritten {
  /** Undefined stands for a deletion. */
  entries: Map<string, Entry | undefined>;
  ledger?: Ledger;
}

function contentsOf(stored: Contents | undefined, unwritten: Unwritten, damaged: number): Contents {
  const all = [...new Map([...(stored?.entries ?? []), ...unwritten.entries])];
  const current = all.filter((pair): pair is [string, Entry] => !!pair[1]);
  const ledger = unwritten.ledger ?? stored?.ledger ?? decodeLedger(undefined);
  return {
    entries: new Map(current.sort(([, a], [, b]) => a.sequence - b.sequence)),
    ledger: plusDropped(ledger, damaged),
  };
}

export function plusDropped(ledger: Ledger, count: number): Ledger {
  return count === 0 ? ledger : { ...ledger, dropped: Math.max(ledger.dropped + count, 0) };
}

function difference({ entries }: Contents, stored: Map<string, Entry> | undefined): Unwritten["entries"] {
  const changes: Unwritten["entries"] = new Map([...entries].filter(([id, entry]) => stored?.get(id) !== entry));
  for (const id of stored?.keys() ?? []) if (!entries.has(id)) changes.set(id, undefined);
  return changes;
}

/** The browser frees the lock of a tab that closes. Pages without HTTPS have no locks, and may send twice. */
async function withLock<Result>(name: string, task: () => Promise<Result>): Promise<Result> {
  let result: Promise<Result> | undefined;
  // A sandboxed frame is refused the lock, and has no database to share.
  await globalThis.navigator?.locks?.request(name, () => (result = task())).catch(() => undefined);
  return result ?? task();
}

export function createStore(name: string | undefined): Store {
  const database = name === undefined ? undefined : createDatabase(name, () => (known = undefined));
  const sharedName = name && `softland:${name}`;
  let unwritten: Unwritten = { entries: new Map() };
  /** What the last update found or left on disk. It stands in while the database cannot be read. */
  let stored: Contents | undefined;
  /** What the last update left on disk, if that was everything. */
  let known: Snapshot | undefined;
  let lastUpdate: Promise<unknown> = Promise.resolve();
  let listener: ((contents: Contents) => void) | undefined;

  async function save(disk: Reading | undefined, contents: Contents, ledger: Ledger | undefined): Promise<void> {
    const entries = difference(contents, stored?.entries);
    const written = disk && (await write(disk, entries, ledger));
    known = written && { ...written, ...contents };
    if (written) {
      stored = contents;
      unwritten = { entries: new Map() };
      return;
    }
    // Damaged records that could not be deleted are counted again by the next update.
    unwritten = { entries, ledger: ledger && plusDropped(ledger, -(disk?.damaged.length ?? 0)) };
    const deleted = [...entries.keys()].filter((id) => !entries.get(id));
    if (disk && deleted.length > 0) await erase(disk, deleted);
  }

  async function transact<Result>(change: (contents: Contents) => Result): Promise<Result> {
    const disk = await database?.read(known);
    stored = disk ?? stored;
    const contents = contentsOf(stored, unwritten, disk?.damaged.length ?? 0);
    const before = disk?.damaged.length ? undefined : contents.ledger;
    const result = change(contents);
    await save(disk, contents, contents.ledger === before ? unwritten.ledger : contents.ledger);
    listener?.(contents);
    return result;
  }

  return {
    sharedName,
    update(change) {
      const result = lastUpdate.then(() => transact(change));
      lastUpdate = result.catch(() => undefined);
      return result;
    },
    afterUpdate: (given) => void (listener = given),
    alone: (task) => (sharedName ? withLock(sharedName, task) : task()),
    isDurable: () => known !== undefined,
    onDisk: (id) => stored?.entries.get(id),
    close: () => database?.close(),
  };
}
