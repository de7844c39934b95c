import { BUNDLED } from "./engine/engine.js";
import { explainWith, noticeOf } from "./reading/read.js";
import { readingSettings } from "./reading/settings.js";
import { flattenResponse } from "./response.js";
import { explainShapes } from "./settings.js";
import type { ExplainOptions, Notice } from "./types.js";

/** The notice for a thrown value, a text or an object that is known to be an error. */
export function explain(error: unknown, options?: ExplainOptions): Notice {
  return explainWith(error, readingSettings(options, explainShapes, BUNDLED));
}

/** The notice for a failed response. It reads at most 64 KiB of a copy, for at most a second; the body stays readable. */
export async function explainResponse(response: Response, options?: ExplainOptions): Promise<Notice> {
  const settings = readingSettings(options, explainShapes, BUNDLED);
  return noticeOf(await flattenResponse(response), settings);
}
