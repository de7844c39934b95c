// Counts that all isolates share, in Cloudflare's Durable Objects. The types are the few parts of Workers' own that
// are used, so that this entry loads, and compiles, anywhere.
import { checkValue, codedError, having } from "../options.js";
import { countRequest, type Rate, type RateCount, type RateLimitStore } from "../recovery/rate-limiter.js";

type Windows = RateCount["windows"];

interface Namespace<Id> {
  idFromName(name: string): Id;
  get(id: Id): { fetch(url: string, init: { method: string; body: string }): Promise<Response> };
}

interface Storage {
  get(key: string): Promise<unknown>;
  put(key: string, value: unknown): Promise<void>;
  setAlarm(time: number): Promise<void>;
  deleteAll(): Promise<void>;
}

const lastReset = (windows: Windows = []): number => Math.max(0, ...windows.map(({ resetAt }) => resetAt));

/** A Durable Object that holds the counts of one key. Export it from the worker, and bind it. */
export class RateLimitObject {
  readonly #storage: Storage;

  constructor(state: { storage: Storage }) {
    this.#storage = state.storage;
  }

  async fetch(request: Request): Promise<Response> {
    const rates = (await request.json()) as Rate[];
    // From here on only storage is awaited, so the object's input gate keeps other requests out.
    const earlier = (await this.#storage.get("windows")) as Windows | undefined;
    const counted = countRequest(earlier, rates, Date.now());
    if (counted.allowed) await this.#storage.put("windows", counted.windows);
    const end = lastReset(counted.windows);
    if (end > lastReset(earlier)) await this.#storage.setAlarm(end);
    return Response.json(counted);
  }

  /** An object that stores nothing costs nothing. An alarm can run twice, or after a new window has begun. */
  async alarm(): Promise<void> {
    const end = lastReset((await this.#storage.get("windows")) as Windows | undefined);
    await (end > Date.now() ? this.#storage.setAlarm(end) : this.#storage.deleteAll());
  }
}

/** A store for `rateLimit` and `rateLimiter`, in a binding of `RateLimitObject`. Each key has its own object. */
export function durableStore<Id>(namespace: Namespace<Id>): RateLimitStore {
  checkValue("namespace", namespace, having("idFromName", "a Durable Object binding"));
  return {
    async take(key, rates) {
      const body = JSON.stringify(rates);
      const object = namespace.get(namespace.idFromName(body + key));
      const response = await object.fetch("https://softland.invalid/", { method: "POST", body });
      if (!response.ok) throw codedError("store_failed", `the Durable Object answered ${response.status}`);
      return (await response.json()) as RateCount;
    },
  };
}
