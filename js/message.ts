import english from "./english.js";
import { BUNDLED } from "./engine/engine.js";
import { excerpt } from "./engine/read.js";
import { TOO_LARGE, textOf } from "./flatten.js";
import { lookUp, nameIn } from "./names.js";
import { ANYTHING, OBJECT, checkValue, type Shapes } from "./options.js";
import { readingSettings } from "./reading/settings.js";
import { MAX_TEXT_LENGTH } from "./sanitize.js";
import { sanitizeShapes } from "./settings.js";
import type { Catalogue, Kind, MessageKey, SanitizeOptions } from "./types.js";
import { KINDS } from "./vocabulary.js";
import { fill, wordsFor } from "./wording.js";

const DETAILS_LENGTH = 200;

const ALIASES: Record<string, Kind> = {
  llm_parse_error: "llm_parse",
  validation_error: "validation",
  patch_error: "patch",
  llm_timeout: "timeout",
  llm_rate_limit: "rate_limit",
};

export interface MessageOptions extends SanitizeOptions {
  /** What failed, for a type that is no kind: "Failed to <operation>". The default is "process the request". */
  operation?: string;
  /** Replaces the wording of `llm_parse`. */
  llmParseMessage?: string;
  /** Replaces the wording of `validation`. */
  validationMessage?: string;
  /** Follows the message, sanitized and cut to 200 characters. */
  details?: string;
  locale?: Catalogue | undefined;
}

const messageShapes = (): Shapes<MessageOptions> => ({
  ...sanitizeShapes(),
  operation: ANYTHING,
  llmParseMessage: ANYTHING,
  validationMessage: ANYTHING,
  details: ANYTHING,
  locale: OBJECT,
});

/** What to tell the user about a kind of error, as one text. */
export function userMessage(errorType: string, options: MessageOptions = {}): string {
  checkValue("options", options, OBJECT);
  const settings = readingSettings({ ...options, details: undefined }, messageShapes, BUNDLED);
  const text = (key: MessageKey): string => settings.locale?.messages[key] ?? (english[key] as string);
  const given = (value: unknown): string | undefined => (textOf(value).trim() ? textOf(value) : undefined);

  function sentence(): string | undefined {
    const kind = nameIn(KINDS, textOf(errorType)) ?? lookUp(ALIASES, textOf(errorType));
    const own = kind === "llm_parse" ? options.llmParseMessage : kind === "validation" ? options.validationMessage : "";
    if (kind) return given(own) ?? wordsFor({ kind }, undefined, settings).message;
    const operation = given(BUNDLED.current()?.sanitize(textOf(options.operation), settings));
    return fill(text("operation.failed"), [["operation", operation ?? text("operation.default")]]);
  }

  const whole = textOf(options.details);
  const details = whole && excerpt(whole.length > MAX_TEXT_LENGTH ? TOO_LARGE : whole, DETAILS_LENGTH, settings);
  return [sentence(), details && fill(text("details.line"), [["details", details]])].filter(Boolean).join("\n\n");
}
