// Reads an error with the engine of its settings, or else without one. Importing this brings no WebAssembly.
import { fallbackNotice } from "../fallback.js";
import type { Settings } from "../settings.js";
import type { Notice } from "../types.js";

/** @internal The notice for a flattened error, at once. */
export function noticeOf(flattened: string, settings: Settings): Notice {
  return settings.loader.current()?.explain(flattened, settings) ?? fallbackNotice(settings, flattened);
}
