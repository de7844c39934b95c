// One body's filter, which lives in the module's memory until it is freed.
import type { Classes } from "../wasm/edge.js";
import { thrownCall, unavailable, unreadIncident, withInstance, type Edge, type Incident } from "./server.js";

/** A longer chunk is read in slices, since WebAssembly's memory never shrinks. */
const MAX_SLICE_BYTES = 256 << 10;

/** @internal `Server::filter` explains each. */
export type Purpose = "errors" | "secrets" | "refusal" | "frames" | "binary-frames";

/** @internal */
export interface Head {
  status?: number;
  url?: string;
  headers: [string, string][];
}

/** @internal */
export class Filter {
  readonly #edge: Edge;
  readonly #request: Request | undefined;
  /** The instance that holds it. After a trap there is another. */
  #home: object | undefined;
  #filter: Classes.BodyFilter | undefined;

  constructor(edge: Edge, purpose: Purpose, head: Head, request: Request | undefined) {
    this.#edge = edge;
    this.#request = request;
    const requestHeaders = JSON.stringify(purpose === "errors" && request ? [...request.headers] : []);
    [this.#filter, this.#home] = edge.use<[Classes.BodyFilter?, object?]>(
      request,
      (server, instance) => [server.filter(purpose, JSON.stringify(head), requestHeaders), instance],
      () => [],
    );
  }

  /** Null if WebAssembly is blocked, or the filter is freed or was lost with a trapped instance. */
  #use<Result>(act: (filter: Classes.BodyFilter) => Result): Result | null {
    return withInstance(
      (instance) => (instance === this.#home && this.#filter ? act(this.#filter) : null),
      () => null,
    );
  }

  #incidents(): { event: string; incident: Incident }[] {
    return JSON.parse(this.#use((filter) => filter.takeIncidents()) ?? "[]");
  }

  head(): { headers: Head["headers"]; changesBody: boolean } | null {
    return JSON.parse(this.#use((filter) => filter.head()) ?? "null");
  }

  /** Gives `send` what may leave now: `chunk` itself, if that is unchanged. It throws rather than pass on what it could not check. */
  push(chunk: Uint8Array, isLast: boolean, send: (bytes: Uint8Array) => void): void {
    for (; chunk.length > MAX_SLICE_BYTES; chunk = chunk.subarray(MAX_SLICE_BYTES)) {
      this.push(chunk.subarray(0, MAX_SLICE_BYTES), false, send);
    }
    const changed = this.#use((filter) => filter.push(chunk, isLast));
    if (changed === null) throw unavailable();
    if ((changed ?? chunk).length > 0) send(changed ?? chunk);
    if (!changed) return;
    for (const { event, incident } of this.#incidents()) void this.#edge.report(event, incident, this.#request);
  }

  /** Reports a break. Gives the body's last bytes, or else the error to fail it with. `call` is the request's JSON. */
  fail(error: unknown, call: unknown): Uint8Array | Error {
    const json = thrownCall(error, this.#request, { request: call });
    const last = this.#use((filter) => filter.fail(json));
    const { event = unavailable().message, incident = unreadIncident() } = this.#incidents()[0] ?? {};
    void this.#edge.report(error, incident, this.#request);
    return last ?? new Error(event);
  }

  free(): void {
    this.#use((filter) => filter.free());
    this.#filter = undefined;
  }
}
