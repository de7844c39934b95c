import { optionError } from "../options.js";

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
      // Rust's ConfigError
      if (typeof thrown === "string") throw optionError(...(thrown.split("\n") as [string, string]));
      // A refused compilation stays refused, and each try would be reported as a violation of the page's policy.
      isBlocked = !module;
      // After a trap an instance may look healthy and not be.
      instance = undefined;
      return fallback();
    }
  };
}
