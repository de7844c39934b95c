import type { MessageKey } from "./message-key.js";
import type { Codes, Kind, Notice, RuleGroup } from "./model.js";

export type { MessageKey };
// The build copies these from src/wasm/model.d.ts, which a plain `wasm-pack build` needs too.
export type { Action, Channel, Codes, Kind, Notice, OwnError, Reason, RuleGroup, RunState, Severity } from "./model.js";

/** The wording of notices in one language. English fills any gap. */
export interface Catalogue {
  /** A BCP 47 language tag. */
  tag: string;
  dir?: "ltr" | "rtl";
  /** Where the wording comes from, such as "model-translated". */
  translation?: string;
  /** Keys such as `SEAT_LIMIT.title` translate the entries of `codes`. */
  messages: Partial<Record<MessageKey | `${string}.${"title" | "message" | "label"}`, string>>;
}

/** Compiled by `compilePatterns` of `softland/patterns`. */
export interface Patterns {
  readonly sources: readonly string[];
  /** @internal Starts and ends, in UTF-8 bytes. */
  findRanges(text: string): Uint32Array;
}

export interface SanitizeOptions {
  /** Rule groups to switch off. */
  disable?: readonly RuleGroup[];
  /** Exact texts to leave alone. */
  allow?: readonly string[];
  /** Further key names whose values are hidden. */
  keys?: readonly string[];
  /** Exact values to hide, also where they are escaped or percent-encoded. Unset ones are skipped. */
  secrets?: readonly (string | undefined)[];
  patterns?: Patterns;
}

export interface ExplainOptions extends SanitizeOptions {
  locale?: Catalogue | undefined;
  /** Whether notices carry technical details and errors' own sentences. The default is true. */
  details?: boolean;
  /** The app's own codes, class names and statuses. They come before every built-in rule. */
  codes?: Codes;
  /** Words in an error's message, in any letter case. They come after `codes`. */
  phrases?: Readonly<Record<string, Kind>>;
  /** Overrules what a kind looks like and where it goes. */
  kinds?: Partial<Record<Kind, Partial<Pick<Notice, "severity" | "channel" | "title" | "message" | "action">>>>;
  /** Whose credentials a 401 is about. By default the error's own words decide. */
  unauthorized?: "app" | "provider";
  /** Who reads the notices. A customer does not own the key, the bill, the model or the servers. The default is "owner". */
  audience?: "owner" | "customer";
  /** Whether notices name the row that decided them, as `rule`. */
  trace?: boolean;
}
