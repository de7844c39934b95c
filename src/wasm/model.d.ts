/** What an error means to the user. `docs/errors.md` describes each kind. */
export type Kind =
  | "session_expired"
  | "forbidden"
  | "provider_auth"
  | "git_auth"
  | "config"
  | "rate_limit"
  | "quota"
  | "content_policy"
  | "context_length"
  | "timeout"
  | "network"
  | "unavailable"
  | "server_error"
  | "runtime"
  | "validation"
  | "patch"
  | "not_found"
  | "conflict"
  | "llm_parse"
  | "tool"
  | "tool_not_found"
  | "max_steps"
  | "storage"
  | "retrieval"
  | "workflow"
  | "mcp"
  | "cancelled"
  | "unknown";

/** A finer cause than the kind that needs different advice. Later releases may add more. */
export type Reason =
  | "model_not_found"
  | "endpoint_not_found"
  | "unsupported_input"
  | "unsupported_parameter"
  | "broken_history"
  | "bad_attachment"
  | "out_of_memory"
  | "model_crashed"
  | "local_server_down"
  | "stream_interrupted"
  | "certificate"
  | "region_blocked"
  | "usage_window"
  | "missing_key"
  | "app_bug"
  | "missing_dependency"
  | "outdated_client"
  | "stale_page"
  | "browser_permission"
  | "link_expired"
  | "bot_check"
  | "plan_required"
  | "provider_login"
  | "payment_declined"
  | (string & {});

export type Severity = "critical" | "high" | "medium" | "low";

export type Channel = "session-expired" | "toast" | "chat" | "none";

/** What the user can do about an error. */
export type Action =
  "sign-in" | "settings" | "retry" | "billing" | "rephrase" | "new-chat" | "resume" | "support" | "reload";

export type RunState =
  | "idle"
  | "loading"
  | "running"
  | "awaiting_user_input"
  | "awaiting_user_confirmation"
  | "user_confirmed"
  | "user_rejected"
  | "paused"
  | "rate_limited"
  | "stopped"
  | "finished"
  | "rejected"
  | "error";

/** What to tell the user about an error. Plain data; whatever comes from the error has been sanitized. */
export interface Notice {
  kind: Kind;
  /** Most errors have none. */
  reason?: Reason;
  severity: Severity;
  channel: Channel;
  /** What happened, in a few words. */
  title: string;
  /** What happened and what to do: from the catalogue, from the app, or the error's own plain sentence. */
  message: string;
  /** The error's innermost readable message, sanitized and cut to 200 characters. A customer gets it only if the app exposed it. */
  details?: string;
  action?: Action;
  /** The app's own words for the action's button. */
  label?: string;
  /** Whether the same request can succeed later. */
  retryable: boolean;
  /** How long the server asked to wait. */
  retryAfterMs?: number;
  /** The finer name that the source gave, such as `insufficient_quota`. */
  code?: string;
  status?: number;
  requestId?: string;
  /** How many equal errors this notice stands for. */
  count: number;
  /** With the option `trace`: the id of the row that decided the kind. */
  rule?: string;
}

/** An error that an app defines for itself. Its words may have placeholders, such as `{seats}`, which the error's `params` fill. */
export interface OwnError {
  /** What it means. The kind's defaults stand for whatever is not set. */
  kind: Kind;
  /** The HTTP status that a server answers it with, from 400 to 599. */
  status?: number;
  retryable?: boolean;
  action?: Action;
  /** The words on the action's button. */
  label?: string;
  title?: string;
  message?: string;
}

/** The app's own codes, class names and statuses, each with a kind or a whole error. It is plain JSON. */
export type Codes = Readonly<Record<string, Kind | OwnError>>;

export type RuleGroup = "paths" | "stacks" | "urls" | "credentials" | "tokens" | "network" | "personal" | "sql";
