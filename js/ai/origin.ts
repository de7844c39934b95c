// Tells a failed tool from a failed model call. The AI SDK hands both to one `onError`, and does not say which it is.
import { safely } from "../flatten.js";
import type { Codes, Kind, Notice } from "../types.js";

type Origin = "tool" | "model";

/** The SDK's own errors about a tool: a call that the model got wrong, or an MCP server's failure. */
const ABOUT_A_TOOL = /^(AI_(InvalidToolInput|NoSuchTool|ToolCallRepair)|MCPClient\w*)Error$/;

/** What marks the errors of the AI SDK, of OpenAI's and Anthropic's clients, and of LangChain. */
const MODEL_CLIENT_KEYS = [Symbol.for("vercel.ai.error"), "requestID", "lc_error_code"];

/** Functions that threw the error, or are handing it over. The first row that has one decides. */
const FRAMES: [RegExp, Origin][] = [
  [/\b(getToolErrorText|executeTool)/, "tool"],
  [/\b(toUIMessageChunk|handleError|doStream)\b/, "model"],
  // A minifier renames the SDK's functions, and leaves only the methods `doStream` and `execute`.
  [/\bexecute\b/, "tool"],
];

/** What fails in tools as often as in a model call, or says nothing. */
const COMMON_KINDS: Kind[] = ["unknown", "tool", "network", "timeout", "not_found", "validation", "conflict"];

function byClass(error: object): Origin | undefined {
  if (ABOUT_A_TOOL.test((error as Error).name)) return "tool";
  return MODEL_CLIENT_KEYS.some((key) => key in error) ? "model" : undefined;
}

function byFrames(error: unknown): Origin | undefined {
  const stacks = `${new Error().stack}\n${safely(() => (error as Error).stack)}`;
  const functions = stacks.match(/^ +at [^(/\n]+ \(/gm)?.join() ?? "";
  return FRAMES.find(([names]) => names.test(functions))?.[1];
}

function byVerdict({ kind, reason, code = "" }: Notice, codes: Codes | undefined): Origin {
  // The app has written words for this error, and only a model call's text carries them.
  if (typeof codes?.[code] === "object") return "model";
  return COMMON_KINDS.includes(kind) && (!reason || reason === "app_bug") ? "tool" : "model";
}

/** `notice` is what the error would mean if a model call had thrown it. */
export function originOf(error: unknown, notice: Notice, codes: Codes | undefined): Origin {
  return safely(() => byClass(error as object)) ?? safely(() => byFrames(error)) ?? byVerdict(notice, codes);
}
