import { BUNDLED } from "../engine/engine.js";
import { safely } from "../flatten.js";
import { checkedSettings, sanitizeShapes } from "../settings.js";
import type { SanitizeOptions } from "../types.js";
import { MAX_PROSE_LENGTH, createCleaner } from "./cleaner.js";

/** Past this many, the oldest goes. */
const MAX_ERRORS = 100;

export interface StartupError {
  /** In ISO 8601. */
  time: string;
  serverName: string;
  /** Such as "stdio" or "sse". */
  serverType: string;
  message: string;
  details?: unknown;
}

export interface Collector {
  /** `message` may be a thrown error. All of it is sanitized. */
  add(error: { serverName: string; serverType?: string; message: unknown; details?: unknown }): void;
  /** Oldest first. */
  list(): StartupError[];
  count(): number;
  /** Whether there is an error, or one from this server. */
  has(serverName?: string): boolean;
  /** One error of the kind `mcp` that names each server, to hand to a dispatcher. Undefined if there is none. */
  summary(): { code: "mcp"; message: string } | undefined;
  clear(): void;
  enable(): void;
  /** Makes `add` do nothing, as once start-up is over. What was gathered stays. */
  disable(): void;
}

/** Gathers start-up errors, such as MCP servers that fail to connect, so that they make one notice. */
export function createCollector(options?: SanitizeOptions): Collector {
  const settings = checkedSettings(options, sanitizeShapes, BUNDLED);
  const clean = createCleaner(() => settings);
  let errors: StartupError[] = [];
  let isEnabled = true;

  return {
    add(error) {
      if (!isEnabled) return;
      const field = (name: keyof typeof error): unknown => safely(() => error[name]);
      const details = field("details");
      const entry = {
        time: new Date().toISOString(),
        serverName: clean.optional(field("serverName")) ?? "unknown",
        serverType: clean.optional(field("serverType")) ?? "unknown",
        message: clean.text(field("message"), MAX_PROSE_LENGTH),
        ...(details === undefined ? {} : { details: clean.data(details) }),
      };
      errors = [...errors, entry].slice(-MAX_ERRORS);
    },
    list: () => JSON.parse(JSON.stringify(errors)),
    count: () => errors.length,
    has: (name) => errors.some(({ serverName }) => name === undefined || serverName === clean.text(name)),
    summary() {
      const names = new Set(errors.map(({ serverName }) => serverName));
      return names.size > 0 ? { code: "mcp", message: [...names].join(", ") } : undefined;
    },
    clear: () => void (errors = []),
    enable: () => void (isEnabled = true),
    disable: () => void (isEnabled = false),
  };
}
