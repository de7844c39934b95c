export type * from "./public-types.js";
export { createDispatcher } from "./create-dispatcher.js";
export { engineStatus } from "./engine/instance.js";
export { explain, explainResponse } from "./explain.js";
export { pickLocale } from "./locale.js";
export { userMessage, type MessageOptions } from "./message.js";
export { redactions, sanitize, scrub, type Redaction, type ScrubOptions } from "./sanitize.js";
export { KINDS, REASONS } from "./vocabulary.js";
