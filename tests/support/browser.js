import { build } from "esbuild";
import { chromium } from "playwright-core";
import { root } from "../../scripts/shell.js";
import { findProgram } from "../../scripts/toolchain.js";

export const launchOptions = (...args) => ({
  executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
  args: ["--disable-quic", ...args],
});

export const launch = (...args) => chromium.launch(launchOptions(...args));

/** A script for a page or a worker. It imports the package by name, as an app does. */
export async function bundle(source, options = {}) {
  const stdin = { contents: source, resolveDir: root, loader: "jsx" };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    format: "esm",
    write: false,
    jsx: "automatic",
    ...options,
  });
  return outputFiles[0].text;
}
