import { guard } from "../engine/guard.js";
import { compile, instantiate } from "../wasm/edge.js";

export const withEdge = /* @__PURE__ */ guard(compile, (module) => instantiate(module, TextEncoder, TextDecoder));

/** Without WebAssembly nothing shows that an error is the app's own. */
export function isRelayed(flattened: string, isResponse: boolean): boolean {
  return withEdge(
    (edge) => edge.isRelayed(flattened, isResponse),
    () => true,
  );
}

/** Those of `headers` that may reach the client. */
export function safeHeaders(headers: Headers, isError: boolean, relayed: boolean): Headers {
  const stays = (name: string): boolean =>
    withEdge(
      (edge) => edge.headerStays(name, isError, relayed),
      () => /^(access-control-allow-|vary$|content-type$)/.test(name),
    );
  const safe = new Headers();
  headers.forEach((value, name) => {
    // This list would name the headers that have just gone.
    const isNameList = relayed && name === "access-control-expose-headers";
    if (stays(name) && !isNameList) safe.append(name, value);
  });
  return safe;
}
