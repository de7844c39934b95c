// What wrangler.jsonc says, for miniflare.
import { readFileSync } from "node:fs";
import { workerModules } from "../../scripts/workerd.js";

export async function gatewayWorker(bindings) {
  return {
    name: "gateway",
    modules: await workerModules(readFileSync(new URL("worker.js", import.meta.url), "utf8")),
    bindings: { ALLOWED_ORIGIN: "http://localhost:5173", RATE: "60/minute", ...bindings },
    durableObjects: { LIMITS: { className: "RateLimitObject", useSQLite: true } },
  };
}
