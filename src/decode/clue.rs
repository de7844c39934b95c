//! What the decoder notices about an error besides its codes and words. No text can pose as one of these.

/// A number in the scheme that gives it its meaning, or a fact about an error's shape.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clue {
    /// The HTTP status that tells most: see [`Evidence::telling_status`](super::Evidence::telling_status).
    Status(i32),
    /// That status is a 4xx.
    ClientFault,
    /// That status is a 5xx.
    ServerFault,
    /// That status came inside another.
    WrappedStatus,
    /// A WebSocket's close code.
    Close(i32),
    Grpc(i32),
    JsonRpc(i32),
    /// Four digits in a string, in `error.code`.
    Zhipu(i32),
    /// `error_code` beside `error_msg`.
    Baidu(i32),
    /// `status_code` beside `status_msg`.
    MiniMax(i32),

    /// The input was past softland's own limit.
    TooLarge,
    /// A socket closed, with whatever code.
    Closed,
    /// A browser's `error` event, which says nothing else.
    BrowserEvent,
    /// An event of OpenAI's Realtime API.
    Realtime,
    /// A JSON-RPC message.
    Rpc,
    /// An MCP client raised it.
    McpClient,
    /// The status is the `code` of an inner error, as OpenRouter and Google give it.
    StatusAsCode,
    /// A child process did not start.
    Spawn,
    /// A web page came where data was due.
    Page,
    /// A response's body stands in a message, as model vendors' SDKs put it.
    QuotedBody,
    /// Its status stands in a message, so it was passed on.
    StatusInWords,
    /// A 4xx with no sign of a model: most likely an app refuses a form, whose fields may be named like any cause.
    OrdinaryRefusal,
    /// The same, as a 400 or a 422.
    FormRefusal,
    /// It may be about a language model.
    AboutModels,
    /// It is worded as a form's complaint about a field, whose name may be any cause's.
    FormComplaint,
    /// It says that something is there already.
    Duplicate,
    /// A refused login stands inside another error or sentence, so it may be any service's.
    PassedOn,
    /// The server sent `x-should-retry: false`, or a marker that says so.
    NoRetry,
    /// A JSON parser was handed a web page.
    PageAsJson,
    /// PostgreSQL or PostgREST wrote it.
    Database,
    /// A validator named the field at fault.
    FieldIssue,
    /// A model provider or a relay sent it.
    Provider,
    GitHost,
    /// It says where the request went.
    Url,
    /// The request went to this machine.
    Loopback,
    /// The request went to the usual port of Ollama or LM Studio.
    LocalModelPort,
    /// A field says that the quota is per day.
    DailyQuota,
    /// A field says that the quota is for a shorter time.
    ShortQuota,
    /// Its words ask for a wait of less than an hour.
    ShortWait,
    /// It asks for a wait of an hour or more.
    LongWait,
    /// The frame announces the state `rate_limited`.
    RateLimited,
    /// The agent's framework, not a tool, says that the user stopped it.
    Stopped,
    /// Its protocol says that the run goes on after it.
    Survivable,
}
