//! Servers that are busy, broken or out of reach.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const TIMEOUT: &str = "timed out|etimedout|deadline exceeded|time exceeded|took too long|taking too long|timeout of|\
    timeout after|timeout waiting|timeout error|request timeout|response timeout|gateway timeout|connection timeout|\
    read timeout|idle timeout|ping timeout|invocation timeout|llm timeout|server timeout|respond within|\
    no response after|in time .|10060|nsurlerrordomain code 1001|未响应|超时";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "memory.exhausted" => ServerError / OutOfMemory {
        classes: "OutOfMemory Memory",
        phrases: "out of memory|out of device memory|oom|bad_alloc|allocation failed|unable to allocate|\
            more system memory|insufficient system resources|not enough resources|winerror 1455|显存|内存不足",
        terms: ["memory|vram|buffer", "insufficient|not enough|exhausted|exceeded|no available|cannot allocate|\
            error allocating"],
        within: 6,
        despite: [Status(400)],
    } "CUDA out of memory";
    "model.crashed" => ServerError / ModelCrashed {
        phrases: "runner process|model runner|while running model|cuda error|dxgi_error|device lost|model unloaded|\
            unknown model architecture|error starting llama|segmentation fault|sigbus|llama runner|模型加载失败",
        terms: ["model|model file|llama server|模型", "cannot load|cannot open|error loading|load failed|crashed|\
            exited|process terminated|cannot start|未成功加载|启动失败"],
        within: 3,
        despite: [Status(400)],
    } "llama runner process has terminated: exit status 2";
    "service.busy" => Unavailable {
        phrases: "overloaded|too busy|queue is full|temporarily unavailable|outage|maintenance|server is down|\
            service is down|service was suspended|due to server shutdown|warming up|still loading|cooling down|\
            circuit breaker|unhealthy|no healthy|upstream connect error|no deployments available|no available account|\
            no accounts available|繁忙|负载|维护中|无可用|可用账号|暂时不可用|服务不可用|稍后再来",
        terms: [". model", "loading ."],
        within: 3,
        veto_terms: "rate limit",
    } "The engine is currently overloaded";
    "service.strained" => Unavailable {
        terms: ["demand|load|traffic|volume|server|service|system", "high|heavy|busy|than we"],
        within: 2,
        veto_terms: "rate limit",
    } "We see a high volume of traffic";
    "service.full" => Unavailable {
        terms: ["capacity", ("at|over|no|maximum|limit|constraints", USED_UP)],
        within: 1,
        veto_terms: "rate limit",
    } "The region is at capacity";
    "rate.limited" => RateLimit {
        clues: [RateLimited],
        phrases: "rate limit|request limit|attempt limit|throttled|resource exhausted|concurrency|slow down|\
            too frequently|too often|too quickly|too fast|too rapidly|only request this after|once every|频繁|频率|\
            限流|速率|并发|请求过多",
        terms: ["too many", "requests|messages|attempts|calls|failed|concurrent|logins"],
        within: 2,
        veto_clues: [FormComplaint],
        despite: [Status(403)],
        in_tools: true,
    } "请求过于频繁，请稍后再试";
    "stream.idle" => Timeout / StreamInterrupted { phrases: TIMEOUT, needs_terms: "stream disconnected|idle timeout" }
        "stream disconnected before completion: idle timeout waiting for SSE";
    // A timeout aborts its request, so it comes before a cancel.
    "timeout.said" => Timeout {
        classes: "Timeout",
        clues: [MiniMax(1001)],
        phrases: (TIMEOUT, other::TIMEOUT),
        veto_terms: ". session timed out|セッション",
        veto_clues: [FormComplaint],
        in_tools: true,
    } "请求超时";
    // .NET says this when its HTTP client's time is up.
    "timeout.task" => Timeout { classes: "TaskCanceled", phrases: ". a task was canceled$" } "A task was canceled.";
    // Nothing is shown for these, so a runtime's fixed sentence counts only if it is the whole sentence.
    "cancel.said" => Cancelled {
        codes: "abort ABORT_ERR ERR_CANCELED",
        classes: "APIUserAbort UserCancelled Cancelled Canceled OperationCanceled",
        clues: [Status(499), Grpc(1)],
        phrases: ". cancelled$|. operation was aborted$|. request was aborted$|. operation was cancelled$|\
            . request was cancelled$|. generation stopped$|context canceled|nsurlerrordomain code 999|\
            signal is aborted|fetch is aborted|bodystreambuffer was aborted|client disconnected|client closed request|\
            user closed the popup|popup closed by user|. popup closed$|cancelled popup request|. 已取消$|用户取消 .|\
            用户取消请求|用户取消操作|本轮已中断",
        veto_clues: [Close(1008)],
    } "This operation was aborted";
    // What a user cancels may be an order, so these must be said of the work at hand, or of nothing.
    "cancel.user" => Cancelled {
        phrases: "user aborted .|user cancelled .|user stopped .|user interrupted .|. aborted by the user|\
            . cancelled by the user|. stopped by the user|. interrupted by the user",
        terms: ["request|operation|run|task|generation|response|stream|call|execution|upload|dialog|login|sign-in",
            "user aborted|user cancelled|user stopped|user interrupted|aborted by the user|cancelled by the user|\
            stopped by the user|interrupted by the user"],
        within: 1,
        veto_clues: [Close(1008)],
    } "The user aborted a request.";
    // Browsers give this name to a failure of a device or a service too.
    "cancel.abort" => Cancelled { classes: "Abort", veto_terms: "failed .|timeout", veto_clues: [Close(1008)] }
        r#"{"name": "AbortError", "message": "The page was left"}"#;
};

#[rustfmt::skip]
pub const CONNECTIONS: &[Row] = rows! {
    "tls.certificate" => Network / Certificate {
        phrases: ("self-signed|local issuer|cert authority|. x509 .|ssl certificate|connection is not private|ssl/tls|\
            pkix|System.Security.Authentication|err cert|issuer cert|nsurlerrordomain code 1200|\
            nsurlerrordomain code 1202", other::NOT_PRIVATE),
        despite: [Status(400), Status(502), Status(503)],
    } "unable to get local issuer certificate";
    "tls.untrusted" => Network / Certificate {
        terms: [("certificate|证书", other::CERTIFICATE), (INVALID, EXPIRED, "not trusted|untrusted|unknown authority|\
            chain|verif*|error|confian*|vertrauen*|проверить|验证")],
        within: 4,
        veto_clues: [OrdinaryRefusal],
        despite: [Status(502), Status(503)],
    } "The certificate of the server has expired";
    "local.named" => Network / LocalServerDown { phrases: NO_CONNECTION, needs_terms: LOCAL_SERVER }
        "Could not connect to Ollama";
    "local.port" => Network / LocalServerDown { phrases: NO_CONNECTION, needs_clues: [LocalModelPort] }
        "connect ECONNREFUSED 127.0.0.1:11434";
    "local.refused" => Network / LocalServerDown {
        phrases: "refused|econnrefused|10061",
        needs_terms: "openai|llm|provider|model|v1|cannot connect to api",
        needs_clues: [Loopback],
    } "Cannot connect to API: connect ECONNREFUSED 127.0.0.1:8080";
    "stream.cut" => Network / StreamInterrupted {
        phrases: "during streaming|premature close|unexpected eof|incomplete chunked|peer closed connection|\
            payload not completed|error decoding response body|error in input stream|. terminated .|goaway|http2|\
            error reading stream|error reading response|read operation failed|without finish reason|\
            unexpected end of stream|incompleteread|stream error: stream ID|mid-response|mid-stream",
        terms: ["stream|sse|response|流", "disconnected|interrupted|closed before|ended before|ended without|\
            closed unexpectedly|terminated|cut off|read error|completed without|aborted|truncated|finished without|\
            中断|断开|截断"],
        within: 3,
        veto_terms: "ssl error",
    } "The stream ended before the answer was complete";
    // Windows words its socket errors in the user's language.
    "network.socket" => Network {
        terms: ["errno|winerror|error|socketexception", "10051|10053|10054|10061|11001"],
        within: 2,
    } "[WinError 10054] Etäisäntä sulki yhteyden";
    "network.failed" => Network {
        phrases: "network error|network request|nsurlerrordomain|error communicating|network connection|network issue|\
            internet connection|appears to be offline|cannot connect|not reachable|error connecting|trouble connecting|\
            net::err|socket hang up|other side closed|broken pipe|no such host|no route to host|name resolution|\
            cannot resolve host|getaddrinfo|dns error|websocket error|xhr poll error|transport error|\
            error sending request|forcibly closed|proxy error|ssl error|cors|. load failed .|fetch failed|\
            failed, reason|econnrefused|econnreset|enotfound|EAI_AGAIN|ehostunreach|UND_ERR_SOCKET|\
            while sending request|remote host|cannot establish|ice failed|not connected|. eof .|errno 111|\
            progressevent|mixed content|blocked by client|. failed to fetch .|no internet|service not known|curl error|\
            dial tcp|remote end closed|网络错误|网络连接|检查网络|无法连接|积极拒绝|强迫关闭",
        terms: ["connection|连接", "refused|reset|closed|error|lost|aborted|failed|failure|dropped|broken|terminated|\
            失败|错误|异常|断开|重置|拒绝"],
        within: 2,
        veto_clues: [FormComplaint],
    } "网络连接失败";
};
