/** Calls `act` with a live instance, or `fallback` if WebAssembly is blocked or traps. Only a bad option throws. */
export type Guard<Instance> = <Result>(act: (instance: Instance) => Result, fallback: () => Result) => Result;

/** Nothing is compiled until the first call. */
export function guard<Instance>(
  compile: () => WebAssembly.Module,
  start: (module: WebAssembly.Module) => Instance,
): Guard<Instance> {
  let module: WebAssembly.Module | undefined;
  let instance: Instance | undefined;
  let isBlocked = false;

  return (act, fallback) => {
    if (isBlocked) return fallback();
    try {
      return act((instance ??= start((module ??= compile()))));
    } catch (thrown) {
      const { code, name } = (thrown ?? {}) as { code?: unknown; name?: unknown };
      if (code === "invalid_option") throw thrown;
      // A refused compilation stays refused, and each try would be reported as a violation of the page's policy.
      // A stack overflow is temporary. It is a RangeError, or in Firefox an InternalError.
      isBlocked = !module && name !== "RangeError" && name !== "InternalError";
      // After a trap an instance may look healthy and not be.
      instance = undefined;
      return fallback();
    }
  };
}
