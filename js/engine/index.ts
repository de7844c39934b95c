// `softland/engine`: the WebAssembly that reads raw errors and sanitizes their text.
export { engine as default } from "./engine.js";
export type { Engine } from "./types.js";
