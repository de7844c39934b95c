import { explainShapes, settingsOf, withEngine, type Settings } from "./engine/settings.js";
import { decodeBytes, flatten } from "./flatten.js";
import { flattenResponse } from "./response.js";
import type { ExplainOptions, Notice } from "./types.js";

/** @internal The answer when WebAssembly is blocked or has trapped. It holds nothing of the error. */
export function genericNotice({ locale }: Settings): Notice {
  return {
    kind: "unknown",
    severity: "medium",
    channel: "toast",
    title: locale?.messages["unknown.title"] ?? "Something went wrong",
    message: locale?.messages["unknown.message"] ?? "An unexpected problem came up. Try again.",
    action: "retry",
    retryable: false,
    count: 1,
  };
}

/** @internal An error as the engine reads it. */
export function flattenError(error: unknown): string {
  return flatten(decodeBytes(error) ?? error);
}

/** @internal */
export function explainFlattened(json: string, settings: Settings): Notice {
  return withEngine(
    settings,
    (engine, instance) => JSON.parse(engine.explain(instance.input, instance.write(json), Date.now())),
    () => genericNotice(settings),
  );
}

/** The notice for a thrown value, a text or an object that is known to be an error. */
export function explain(error: unknown, options?: ExplainOptions): Notice {
  return explainFlattened(flattenError(error), settingsOf(options, explainShapes));
}

/** The notice for a failed response. It reads at most 64 KiB of a copy, for at most a second; the body stays readable. */
export async function explainResponse(response: Response, options?: ExplainOptions): Promise<Notice> {
  const settings = settingsOf(options, explainShapes);
  return explainFlattened(await flattenResponse(response), settings);
}
