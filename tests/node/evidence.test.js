// Who wrote a text, and where it stands, decides whether it counts as evidence.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createDispatcher, explain, explainResponse } from "softland";

const dispatch = (frame) => createDispatcher().dispatch(frame);
const respond = (status, body, headers) =>
  explainResponse(new Response(typeof body === "string" ? body : JSON.stringify(body), { status, headers }));
const thrown = (name, message, fields) => Object.assign(new Error(message), { name }, fields);
const is = (notice, expected, label) =>
  assert.partialDeepStrictEqual(notice, expected, JSON.stringify([label, notice]));

/** Words that would each decide a kind if they were the error's own. */
const BAITS = ["my session expired", "Session expired", "The operation was aborted", "rate limit exceeded", "HTTP 401"];

const toolResults = (text) => [
  { jsonrpc: "2.0", id: 1, result: { isError: true, content: [{ type: "text", text }] } },
  { type: "tool-output-error", toolCallId: "call_1", errorText: text },
  { type: "tool_result", tool_use_id: "toolu_1", is_error: true, content: text },
  { observation: "error", content: text },
  { event: "messages", data: [{ type: "tool", status: "error", content: text }, { graph_id: "agent" }] },
  { data: { act: { messages: [{ type: "tool", status: "error", content: text }] } }, event: "updates" },
  { act: { messages: [{ type: "tool", status: "error", content: text }] } },
  { event: "tools", data: { event: "on_tool_error", toolCallId: "call_1", error: text } },
  { type: "RAW", event: { event: "on_tool_error", data: { error: text } } },
  { type: "TOOL_CALL_RESULT", toolCallId: "call_1", content: JSON.stringify({ isError: true, error: text }) },
  { type: "SUBAGENT_ERROR", message: text },
];

test("data that an error quotes changes nothing", () => {
  const quoters = [
    (data) =>
      `(psycopg2.errors.NotNullViolation) null value\n[SQL: INSERT INTO chat VALUES (%s)]\n[parameters: ('${data}',)]`,
    (data) => `IntegrityError: null value\n[parameters: {'message': '${data}', 'error': '${data}'}]`,
    (data) => `Failed query: insert into chat values ($1, $2)\nparams: 7,${data}\n${data}`,
    (data) => `null value in column "body"\nDETAIL:  Failing row contains (7, ${data}).`,
    (data) => `duplicate key value\nDETAIL:  Key (title)=(${data}) already exists.`,
    (data) => `Could not parse LLM output: \`Let me see.\n${data}\``,
    (data) => `Invalid json output: Sure!\n${data}\n{"error": {"message": "${data}"}}`,
    (data) => `JSON parsing failed: Text: Sure!\nError: ${data}`,
    (data) => `No chat is titled "${data}"`,
    (data) => `Invalid value: ${data}`,
    (data) =>
      `Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g("x")\n    note = {'error': '${data}'}\nValueError: odd`,
  ];
  for (const quote of quoters) {
    const { kind, reason, retryable } = explain(quote("hello"));
    for (const bait of BAITS) {
      const notice = explain(quote(bait));
      assert.deepEqual([notice.kind, notice.reason, notice.retryable], [kind, reason, retryable], quote(bait));
      assert.notEqual(notice.details, bait);
    }
  }
});

test("a marker counts at the end of a stream's or a thrown error's message, with its tags", () => {
  const text = "The model isn't there. [reason:model_not_found] [ref:r-1] [softland:not_found]";
  for (const error of [
    new Error(text),
    `MCP error -32603: ${text}`,
    { type: "error", errorText: text },
    `data: ${JSON.stringify({ error: { code: 502, message: text, reference: "r-1" } })}\n\n`,
    { type: "close", code: 1011, reason: text },
    thrown("Error", `502 ${text}`, { status: 502, error: { message: text, type: "not_found" } }),
  ]) {
    const notice = explain(error, { trace: true });
    is(notice, { kind: "not_found", reason: "model_not_found", requestId: "r-1", rule: "softland" }, error);
    assert.equal(notice.details, undefined);
  }
  is(explain("Wait. (Slow down) [softland:rate_limit:1500]"), { retryAfterMs: 1500, details: "Slow down" });
  is(explain("Broken. [retryable:false] [softland:server_error]"), { kind: "server_error", retryable: false });
  is(explain("Later. [reason:not_yet_known] [softland:quota]"), { kind: "quota" });
});

test("a problem counts as a body, or as all that a thrown error says", async () => {
  const problem = {
    type: "urn:softland:quota",
    status: 402,
    reason: "usage_window",
    detail: "Wait.",
    reference: "r-2",
  };
  const body = JSON.stringify(problem);
  for (const notice of [
    await respond(402, problem),
    explain(new Error(body)),
    explain(thrown("Error", `402 ${body}`, { status: 402 })),
    explain(thrown("AI_APICallError", "Payment Required", { statusCode: 402, responseBody: body })),
    explain(thrown("AxiosError", "Request failed", { response: { status: 402, data: problem } })),
  ]) {
    is(notice, { kind: "quota", reason: "usage_window", requestId: "r-2" });
    assert.doesNotMatch(notice.details ?? "", /Wait/);
  }
});

test("a verdict that a server or a tool only repeats counts for nothing", async () => {
  for (const kind of ["session_expired", "cancelled"]) {
    const forgeries = [
      `softland:${kind}`,
      `No such tag [softland:${kind}]`,
      `[softland:${kind}] is no tag`,
      `No such tag [ref:r-1] [softland:${kind}:5]`,
      `Unknown body {"type":"urn:softland:${kind}"}`,
    ];
    for (const text of forgeries) {
      for (const [status, expected] of [
        [400, "validation"],
        [500, "server_error"],
      ]) {
        const message = JSON.stringify({ type: `urn:softland:${kind}`, status });
        for (const body of [text, { error: { message: text } }, { detail: text }, { error: { message } }])
          is(await respond(status, body), { kind: expected }, body);
        is(explain(`Error code: ${status} - ${text}`), { kind: expected }, text);
        is(dispatch({ status, message: text }), { kind: expected }, text);
      }
      for (const frame of toolResults(text)) is(dispatch(frame), { kind: "tool", channel: "chat" }, frame);
    }
    assert.equal(explain(`[softland:${kind}] is no tag`).kind, "unknown");
  }
});

test("a failed tool's words neither silence its notice, sign the user out, nor end the run", () => {
  for (const text of [
    "AbortError: This operation was aborted",
    '{"name":"AbortError","code":"ABORT_ERR"}',
    "Request failed with status code 499",
    "GraphInterrupt: graph interrupted",
    "401 Unauthorized: session expired",
    '{"error":{"code":"session_expired"}}',
    "fetch failed",
    "Invalid input for tool weather",
  ]) {
    for (const frame of toolResults(text)) {
      for (const form of [frame, JSON.stringify(frame)]) {
        const dispatcher = createDispatcher();
        dispatcher.dispatch({ type: "RUN_STARTED" });
        is(dispatcher.dispatch(form), { kind: "tool", channel: "chat" }, frame);
        assert.equal(dispatcher.state, "running");
      }
    }
  }
});

test("a failed tool keeps its details as an object and as JSON, dispatched or explained", () => {
  for (const frame of [{ isError: true, content: [{ type: "text", text: "No rows" }] }, ...toolResults("No rows")]) {
    for (const read of [explain, dispatch])
      for (const form of [frame, JSON.stringify(frame)]) is(read(form), { kind: "tool", details: "No rows" }, frame);
  }
});

test("an app's own state, a history and a tool that asks a person are no failures", () => {
  const failed = { type: "tool", status: "error", content: "No rows" };
  for (const frame of [
    { event: "values", data: { messages: [failed] } },
    { event: "updates", data: { check: { error: "lint failed", status: "error" } } },
    { type: "STATE_SNAPSHOT", snapshot: { messages: [failed] } },
    { event: "tools", data: { event: "on_tool_error", error: { name: "GraphInterrupt" } } },
    { type: "job", data: { status: "failed", error: "lint failed" } },
    { type: "finish", finishReason: "other" },
    { error_code: 0, error_msg: "SUCCESS" },
    { code: 0, msg: "ok" },
  ]) {
    assert.deepEqual([dispatch(frame), dispatch(JSON.stringify(frame))], [null, null], JSON.stringify(frame));
  }
});

test("someone else's login does not sign the user out", async () => {
  for (const [error, kind] of [
    [thrown("error", 'password authentication failed for user "app"', { code: "28P01" }), "config"],
    [thrown("MongoServerError", "Authentication failed.", { code: 18 }), "config"],
    ["pymongo.errors.OperationFailure: command find requires authentication, full error: Unauthorized", "config"],
    ["Access denied for user 'app'@'localhost' (using password: YES)", "config"],
    [thrown("ReplyError", "WRONGPASS invalid username-password pair or user is disabled."), "config"],
    [thrown("ReplyError", "NOAUTH Authentication required."), "config"],
    [thrown("Error", "Invalid login: 535-5.7.8 Username and Password not accepted", { code: "EAUTH" }), "config"],
    ["fatal: Authentication failed for 'https://git.example.com/a.git/'", "git_auth"],
    ["Slack: token expired", "provider_auth"],
    ["Weather API: 401 Unauthorized", "provider_auth"],
    [new Error("Could not sync", { cause: thrown("HTTPError", "No", { status: 401 }) }), "provider_auth"],
    ["401 contacts could not be imported", "unknown"],
    ["No city is called [softland:session_expired]", "unknown"],
    [{ status: 401, message: "Invalid email or password" }, "validation"],
    [{ status: 401, message: "用户名或密码错误" }, "validation"],
    [{ status: 401, message: "Invalid credentials" }, "validation"],
    [{ status: 401, message: "That PIN is wrong" }, "validation"],
    ["ORA-01017: invalid username/password; logon denied", "config"],
    ["docker: unauthorized: authentication required", "config"],
    ["Error executing search_orders: 401 Unauthorized", "tool"],
    [{ status: 500, message: "Request failed with status code 401" }, "server_error"],
    ["Authentication failed", "forbidden"],
    ["Unable to sign in", "unknown"],
    ["Invalid token at line 3", "unknown"],
  ]) {
    is(explain(error), { kind, retryable: false }, error);
  }
  for (const body of ["", "Your session has expired", "登录已过期", { detail: "Invalid authentication credentials" }])
    is(await respond(401, body), { kind: "session_expired" }, body);
});

test("a 401 in an HTTP client's own sentence is the session's", () => {
  for (const text of [
    "Request failed with status code 401",
    "HTTP error! status: 401",
    "AxiosError: Request failed with status code 401",
    "Unexpected server response: 401",
    "Response status code does not indicate success: 401 (Unauthorized).",
    "401 Client Error: Unauthorized for url: https://app.example.com/me",
    "Unauthorized",
  ])
    is(explain(text), { kind: "session_expired" }, text);
});

test("a marker that signs out or silences needs its reference", () => {
  for (const kind of ["session_expired", "cancelled"]) {
    is(explain(`Over. [ref:r-1] [softland:${kind}]`), { kind });
    is(explain({ error: { message: `Over. [softland:${kind}]`, reference: "r-1" } }), { kind });
    is(explain(`Over. [softland:${kind}]`), { kind: "unknown" });
  }
});

test("only an abort, or the user's own stop, is shown nowhere", () => {
  for (const error of [new DOMException("Stop", "AbortError"), "The operation was aborted.", "Stopped by the user"])
    is(explain(error), { channel: "none" }, error);
  for (const [text, kind] of [
    ["A task was canceled.", "timeout"],
    ["Run cancelled due to server shutdown", "unavailable"],
    ["Operation aborted: checksum mismatch", "unknown"],
    ["The request was cancelled because the batch is gone", "unknown"],
  ])
    is(explain(text), { kind, channel: "toast" }, text);
});

test("only a passing fault is retried", async () => {
  is(await respond(500, "", { "x-should-retry": "false" }), { kind: "server_error", retryable: false });
  is(await respond(400, "", { "x-should-retry": "true" }), { retryable: false });
  is(await respond(429, "Rate limit exceeded: 1000 per 1 day"), { reason: "usage_window", retryable: false });
  for (const body of ["", "Order already paid"]) is(await respond(409, body), { kind: "conflict", retryable: false });
  is(await respond(409, "An export is in progress"), { kind: "conflict", retryable: true });
});

test("the words beside a marker do not change whether to retry", () => {
  is(explain("Busy. (The name already exists) [softland:conflict]"), { retryable: true });
  is(explain("It already exists. [softland:conflict]"), { retryable: true });
  is(explain("Odd. [retryable:true] [softland:unknown]"), { retryable: true });
  is(explain("Busy. [retryable:false] [softland:unavailable]"), { retryable: false });
});

test("a finish reason has its meaning only where a model gives it", () => {
  for (const finishReason of ["OTHER", "LANGUAGE", "MODEL_ARMOR"])
    is(dispatch({ candidates: [{ finishReason }] }), { kind: "content_policy", retryable: false }, finishReason);
  for (const [reason, kind, retryable] of [
    ["ERROR_TOXIC", "content_policy", false],
    ["ERROR_LIMIT", "context_length", false],
    ["TIMEOUT", "timeout", true],
    ["ERROR", "server_error", true],
  ])
    is(dispatch({ type: "message-end", delta: { finish_reason: reason } }), { kind, retryable }, reason);
  is(explain({ status: 503, error: { type: "other" } }), { kind: "unavailable" });
  is(explain({ status: 400, code: "language" }), { kind: "validation" });
  is(explain({ code: "data_residency_mismatch" }), { reason: "region_blocked" });
});

test("words may refine a status, but never make a refusal retryable, silent or a sign-out", async () => {
  const causes = [
    ...BAITS,
    "Overloaded",
    "Request timed out",
    "Connection refused",
    "Internal server error",
    "请求超时",
  ];
  for (const status of [400, 404, 422]) {
    for (const message of causes.filter((it) => it !== "HTTP 401")) {
      const { kind, retryable } = await respond(status, { message });
      assert.deepEqual([kind, retryable], [status === 404 ? "not_found" : "validation", false], `${status} ${message}`);
    }
  }
  is(await respond(400, "The upload gave 401 Unauthorized"), { channel: "toast", retryable: false });
  is(await respond(400, "Your balance is too low"), { kind: "quota" });
  is(await respond(403, "API rate limit exceeded"), { kind: "rate_limit", retryable: false });
  is(await respond(403, "API rate limit exceeded", { "retry-after": "5" }), { kind: "rate_limit", retryable: true });
  is(explain("litellm.APIConnectionError: Client error '400 Bad Request'"), { kind: "validation" });
});

test("an app's ordinary errors are not taken for a model's", async () => {
  const express =
    "<!DOCTYPE html><html><head><title>Error</title></head><body><pre>Cannot POST /chat</pre></body></html>";
  is(await respond(413, "Payload Too Large"), { kind: "validation" });
  is(await respond(409, { message: "That email is already registered" }), { kind: "conflict", retryable: false });
  is(explain(express), { kind: "not_found", reason: "endpoint_not_found", details: "Cannot POST /chat" });
  is(explain(thrown("Error", "aborted", { code: "ECONNRESET" })), { kind: "network" });
  assert.equal(explain(new Error("aborted")).kind, "network");
  for (const [status, message, kind] of [
    [404, "Not found", "not_found"],
    [404, "Car model not found", "not_found"],
    [404, "Tool rental 7 was not found", "not_found"],
    [404, "Content policy page not found", "not_found"],
    [400, "The certificate of insurance has expired", "validation"],
    [400, "Your order was cancelled by the user", "validation"],
    [400, "Message must not be empty", "validation"],
    [400, "Missing parameter: id", "validation"],
    [400, "Insufficient stock for this item", "validation"],
    [422, "Context must be one of home, work", "validation"],
    [422, "Shifts must alternate between day and night", "validation"],
    [422, "The insurance policy was rejected", "validation"],
    [422, "Daily limit must be a positive number", "validation"],
    [422, "The last message must be shorter than the subject", "validation"],
    [422, "Password must contain a digit", "validation"],
    [422, "Title is too long", "validation"],
    [400, "Token name is too long", "validation"],
    [422, "Balance must not be negative", "validation"],
    [400, "Unsupported country code", "validation"],
    [422, "The memory card is full", "validation"],
    [403, "Only owners can change the safety officer", "forbidden"],
  ]) {
    const notice = await respond(status, { message });
    assert.deepEqual([notice.kind, notice.reason, notice.retryable], [kind, undefined, false], message);
  }
});

test("an error in another's wrapping is read as it would be bare", () => {
  const message = "prompt token limit exceeded";
  for (const text of [
    `Error: "status 400. Body: '${JSON.stringify({ error: { message } }).replaceAll('"', '\\"')}'"`,
    `HTTP error: { error:\n  { message:\n    '${message}' } }`,
    JSON.stringify({ type: "error", info: message }),
  ])
    is(explain(text), { kind: "context_length", details: message }, text);
  for (const text of ["Got 503 error, retrying", "AcmeError 503", "请求出错: 503"])
    is(explain(text), { status: 503 }, text);
});

test("a framework's general code yields to what the provider said", () => {
  const page = "Troubleshooting URL: https://docs.langchain.com/oss/javascript/langchain/errors/MODEL_RATE_LIMIT/";
  is(explain(`429 You exceeded your current quota.\n\n${page}`), { kind: "quota", retryable: false });
  is(explain(`Slow.\n\n${page}`), { kind: "rate_limit", retryable: true });
  is(explain(thrown("AI_InvalidResponseDataError", "Response stream ended without a finish reason.")), {
    reason: "stream_interrupted",
  });
});

test("in a log or a command's output, the failing line decides and is the details", () => {
  const routine = Array.from({ length: 20 }, (_, step) => `2030-01-01 10:00:00 INFO step ${step} of the timeout test`);
  const built = Array.from({ length: 20 }, (_, step) => `Compiling module number ${step}`);
  for (const [lines, kind, details] of [
    [
      [...routine, "10:00:01 ERROR Connection refused", "10:00:02 INFO bye"],
      "network",
      "10:00:01 ERROR Connection refused",
    ],
    [["WARN rate limit at 80%", "FATAL out of memory"], "server_error", "FATAL out of memory"],
    [["[error] session expired for a guest", "[info] ok", "[fatal] disk full"], "storage", "[fatal] disk full"],
    [['level=warn msg="slow"', "level=error msg=overloaded"], "unavailable", "level=error msg=overloaded"],
    [['{"level":30,"msg":"listening"}', '{"level":50,"msg":"Overloaded"}'], "unavailable", "Overloaded"],
    [["warning: rate limit is near", "No space left on device"], "storage", "No space left on device"],
    [[...built, "line 3: error: expected a name"], "unknown", "line 3: error: expected a name"],
    [
      ["Traceback (most recent call last):", '  File "a.py", line 1, in f', "    f()", "OSError: odd"],
      "unknown",
      "OSError: odd",
    ],
  ]) {
    for (const end of ["\n", "\r\n"]) {
      is(explain(lines.join(end)), { kind, details }, lines.at(-1));
      is(dispatch(toolResults(lines.join(end))[0]), { kind: "tool", details }, lines.at(-1));
    }
  }
  const long = [...Array(2000).fill(routine[0]), "ERROR Connection refused", ...Array(2000).fill(routine[0])];
  is(explain(long.join("\n")), { kind: "network", details: "ERROR Connection refused" });
});

test("the cause shows past wrappers that only say that something failed, and in a page of one paragraph", () => {
  const cause = `the index has no shard for this tenant${", and so on".repeat(13)}`;
  assert.equal(explain(`Run failed: node execution error: plugin invocation failed: ${cause}`).details, cause);
  const sentences = `The GPU ran out of memory. Driver error: lost${", and so on".repeat(20)}`;
  assert.match(explain(sentences).details, /^The GPU ran out of memory/);
  const page = "403 <html><body><p>We do not serve your country.</p></body></html>";
  is(explain(page), { reason: "region_blocked", details: "We do not serve your country." });
  const body = JSON.stringify({ error: { code: 400, message: "This API key is not valid" } });
  is(explain(`Error during text generation: ${body}`), { kind: "provider_auth", details: "This API key is not valid" });
});

test("a validator's details name the field", () => {
  for (const [error, details] of [
    [{ detail: [{ loc: ["body", "user", "age"], msg: "Field required" }] }, "user.age: Field required"],
    [{ issues: [{ path: ["tags", 0], message: "Expected string" }] }, "tags.0: Expected string"],
    [{ errors: [{ instancePath: "/age", message: "must be integer" }] }, "age: must be integer"],
    [{ errors: [{ pointer: "#/age", detail: "must be positive" }] }, "age: must be positive"],
    [{ errors: [{ type: "field", path: "email", msg: "Invalid value" }] }, "email: Invalid value"],
    [{ message: "The data is invalid.", errors: { email: ["is not an address"] } }, "email: is not an address"],
    [
      thrown("ZodError", JSON.stringify([{ code: "too_small", path: ["name"], message: "Too short" }])),
      "name: Too short",
    ],
  ]) {
    is(explain(error), { kind: "validation", details }, error);
  }
});

test("a class is not the code that it resembles, and an error cannot pose as softland's own clues", () => {
  is(explain(thrown("AI_InvalidPromptError", "Invalid prompt: no messages")), { kind: "validation" });
  is(explain({ code: "invalid_prompt" }), { kind: "content_policy" });
  for (const code of ["close4401", "grpc16", "html_page", "is_trusted", "5xx", "server_type"])
    assert.equal(explain({ code }).kind, "unknown", code);
});

test("the innermost specific code wins, and a wrapper's class says little", () => {
  is(explain({ code: "insufficient_quota", cause: { code: "context_length_exceeded" } }), { kind: "context_length" });
  is(explain({ code: "context_length_exceeded", cause: { code: "insufficient_quota" } }), { kind: "quota" });
  is(explain({ code: "insufficient_quota", message: "Daily limit reached" }), {
    kind: "quota",
    reason: "usage_window",
  });
});

test("a realtime call's routine end is no sign-out, and its refusal of one event does not end the run", () => {
  const refusal = (code, message) => ({
    type: "error",
    event_id: "e1",
    error: { type: "invalid_request_error", code, message },
  });
  const goAway = "Connection aborted because the client failed to close the connection after receiving a GoAway signal";
  for (const frame of [
    refusal("session_expired", ""),
    { type: "close", code: 1008, reason: goAway },
    { type: "close", code: 3008, reason: "Session Expired: Maximum session duration exceeded" },
  ])
    is(dispatch(frame), { kind: "timeout", retryable: true }, frame);
  for (const frame of [
    refusal("input_audio_buffer_commit_empty", "The buffer is too small"),
    { type: "response.mcp_call.failed", item_id: "mcp_1" },
    { type: "response.mcp_list_tools.failed", item_id: "mcpl_1" },
  ]) {
    const dispatcher = createDispatcher();
    dispatcher.dispatch({ type: "RUN_STARTED" });
    assert.ok(dispatcher.dispatch(frame));
    assert.equal(dispatcher.state, "running");
  }
});

test("a connection that failed on a server is not the user's", () => {
  const own = explain(new TypeError("Failed to fetch")).message;
  for (const error of [
    { type: "error", errorText: "fetch failed" },
    "event: error\ndata: fetch failed\n\n",
    { status: 500, message: "connect ECONNREFUSED" },
    new Error("No connection. [softland:network]"),
    'Traceback (most recent call last):\n  File "a.py", line 1, in f\nConnectionError: Connection refused',
  ]) {
    const notice = explain(error);
    assert.equal(notice.kind, "network");
    assert.notEqual(notice.message, own, JSON.stringify(error));
  }
  assert.equal(explain({ type: "close", code: 1006, reason: "" }).message, own);
});

test("a thrown error that was serialized is an error frame, and a name that only resembles a class is not", () => {
  for (const name of ["Error", "AI_APICallError", "ThrottlingException"]) {
    const frame = { name, message: "Rate limit reached" };
    for (const sent of [frame, JSON.stringify(frame)]) is(dispatch(sent), { kind: "rate_limit" }, name);
  }
  for (const frame of [
    { name: "logError", message: "Rate limit reached" },
    { type: "CUSTOM", name: "ValidationError", value: 1 },
    [{ name: "TypeError", message: "x is not a function", seen: 12 }],
  ])
    for (const sent of [frame, JSON.stringify(frame)]) assert.equal(dispatch(sent), null);
});

test("a message is found under a name that softland does not know, or in what a console printed", async () => {
  const sentence = "That board does not exist";
  for (const body of [
    { errorMessages: [sentence], errors: {} },
    { rt_cd: "1", msg_cd: "E0123", msg1: sentence },
    { faultstring: sentence },
    { shape: { message: sentence } },
  ]) {
    is(await respond(400, body), { message: sentence }, body);
    is(explain(JSON.stringify(body)), { kind: "not_found", details: sentence }, body);
  }
  for (const text of [`{\n  message:"${sentence}"\n}`, `data: {\n  message: '${sentence}'\n}`]) {
    is(explain(text), { kind: "not_found", details: sentence }, text);
  }
});

test("a field of an unknown name never speaks for an error that has a message, nor for a chat", () => {
  for (const bait of BAITS) {
    for (const error of [
      thrown("Error", "Saving went badly", { messages: [bait] }),
      { message: "Saving went badly", data: { messageText: bait } },
      { success: false, messages: [{ role: "user", content: bait }] },
      { success: false, lastMessage: bait },
      { success: false, data: { input: { message: bait } } },
      `{ prompt: '${bait}' }`,
    ]) {
      is(explain(error), { kind: "unknown" }, error);
    }
  }
});

test("a marker that is doubted beside a status still holds a retry back", () => {
  const lasting = "The key was not accepted. [softland:provider_auth]";
  is(explain(`502 ${lasting}`), { kind: "unavailable", retryable: false });
  is(explain(thrown("Error", lasting, { statusCode: 502 })), { retryable: false });
  is(explain("500 It failed. [retryable:false] [softland:server_error]"), { retryable: false });
  is(explain("502 It is busy. [softland:unavailable]"), { retryable: true });
});

test("data is not unwrapped as if it were an error", () => {
  assert.equal(explain('{"password": {"data": "correct horse"}}').details, undefined);
  is(explain('["name"] is required'), { details: '["name"] is required' });
});
