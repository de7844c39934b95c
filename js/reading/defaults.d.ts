// The crate's defaults as data. `scripts/defaults.js` writes this module, from the answers of the built engine.
import type { Action, Channel, Kind, Severity } from "../types.js";
import type { Verdict } from "./types.js";

interface Advice {
  topic?: string;
  action?: Action;
}

interface Defaults extends Advice {
  retryable?: true;
  /** If it differs for an error that will not pass. */
  ifLasting?: Advice;
  /** If it differs for a customer. */
  forCustomer?: Advice;
}

/** By kind or reason. A kind without a channel goes where its error happened. */
export const DEFAULTS: Record<Kind, Defaults & { severity: Severity; channel?: Channel }> & Record<string, Defaults>;

/** A status that is not here means what 400 or 500 does. */
export const STATUSES: Record<number, Verdict>;

/** A close code that is not here means what 1006 does. */
export const CLOSES: Record<number, Verdict>;

/** Codes, classes and fixed sentences, by their `plainName`. */
export const NAMES: Record<string, Verdict>;
