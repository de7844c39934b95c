// Tells the error of a request's body that cannot be parsed from that of any other broken JSON.
import { isError, safely } from "../flatten.js";

/** What reading a request's body has given or thrown. */
const readings = new WeakMap<object, { text?: string; error?: unknown }>();

/** Hono parses the text that it has read, and hands its error handler nothing that shows so but this frame. */
const HONOS_FRAME = /^ +at JSON\.parse .*\n.*[\\/]hono[\\/]dist[\\/](cjs[\\/])?request\.js/m;

/** @internal Has `request`, and each clone of it, note how reading its body went. */
export function watchBody(request: Request, owner = request): void {
  if (readings.has(request)) return;
  const reading = readings.get(owner) ?? {};
  readings.set(request, reading);
  const { json, formData, text, clone } = request;
  const noteError = (error: unknown): Promise<never> => Promise.reject((reading.error = error));
  const watched = {
    json: () => json.call(request).catch(noteError),
    formData: () => formData.call(request).catch(noteError),
    text: () => text.call(request).then((it) => (reading.text = it)),
    clone() {
      const copy = clone.call(request);
      watchBody(copy, owner);
      return copy;
    },
  };
  safely(() => Object.assign(request, watched));
}

/** @internal */
export function isRequestBodyError(error: unknown, request: object | undefined): boolean {
  if (!safely(() => isError(error))) return false;
  const { name, message, stack = "" } = error as Error;
  const reading = request && readings.get(request);
  // A body that was read twice is the handler's bug.
  if (reading?.error === error) return name === "SyntaxError" || /form.?data/i.test(message);
  if (name !== "SyntaxError") return false;
  try {
    if (reading?.text !== undefined) JSON.parse(reading.text);
  } catch (again) {
    return (again as Error).message === message;
  }
  return HONOS_FRAME.test(stack);
}
