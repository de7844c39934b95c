/** A file of `locales/`, or a part of one. */
export interface Catalogue {
  tag: string;
  messages: Record<string, string>;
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
  /** Regular expressions, in the syntax of regex-lite. */
  patterns?: readonly string[];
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

export interface MessageOptions extends SanitizeOptions {
  /** What failed, for a type that is no kind: "Failed to <operation>". */
  operation?: string;
  llmParseMessage?: string;
  validationMessage?: string;
  /** Follows the message, sanitized and cut to 200 characters. */
  details?: string;
  locale?: Catalogue;
}
