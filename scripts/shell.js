import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Progress goes to stderr, so that `npm pack` prints only the tarball's name. */
export const say = (message) => console.error(`softland: ${message}`);

export function stop(message) {
  say(message);
  process.exit(1);
}

/** Runs a command in view of the user, and says whether it succeeded. */
export function attempt(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: ["inherit", 2, 2], ...options }).status === 0;
}

export function run(command, args, options) {
  if (!attempt(command, args, options)) stop(`\`${command} ${args.join(" ")}\` failed`);
}

/** What a command prints, or undefined if it is missing or fails. */
export function output(command, ...args) {
  const result = spawnSync(command, args, { cwd: root, encoding: "utf8", timeout: 60_000 });
  return result.status === 0 ? result.stdout.trim() : undefined;
}
