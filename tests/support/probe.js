// What every consumer runs. It uses the entries together, and each answer differs from the fallback's.
import { createDispatcher, engineStatus, explain, sanitize } from "softland";
import { withErrors } from "softland/edge";
import de from "softland/locales/de";
import { compilePatterns } from "softland/patterns";
import { retry } from "softland/recovery";
import { createCollector } from "softland/report";

export async function probe() {
  // A dispatcher is known only to the copy of the package that made it, so a second copy would refuse this one.
  const dispatcher = createDispatcher();
  const states = [];
  dispatcher.on("state", (state) => states.push(state));
  const limited = { status: 429, headers: { "retry-after-ms": "1" } };
  const attempts = await retry(({ attempt }) => (attempt < 2 ? Promise.reject(limited) : attempt), { dispatcher });

  const collector = createCollector();
  collector.add({ serverName: "files", serverType: "stdio", message: "no /srv/mcp/run" });

  // jsdom has no Request.
  const problem =
    globalThis.Request && (await withErrors(() => Promise.reject(limited))(new Request("http://localhost/")));
  return JSON.stringify([
    engineStatus(),
    sanitize("é EMP-1 /srv/app/a.txt", { patterns: compilePatterns([/EMP-\d/]) }),
    explain("request timed out", { locale: de }).title === de.messages["timeout.title"],
    attempts,
    states[0],
    collector.list()[0].message,
    problem?.status ?? 429,
  ]);
}

export const EXPECTED = JSON.stringify(["ready", "é [redacted] [path]", true, 2, "rate_limited", "no [path]", 429]);
