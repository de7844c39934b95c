//! Servers that are busy, broken or out of reach.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const TIMEOUT: &str = "timed out|deadline exceeded|timeout of|timeout after|timeout exceeded|timeout waiting|\
    timeout error|request timeout|response timeout|gateway timeout|connection timeout|read timeout|idle timeout|\
    ping timeout|invocation timeout|llm timeout|took too long|taking too long|time exceeded|etimedout|response within|\
    no response after|未响应|超时|server timeout|errno 110|errno 10060|winerror 10060|error 10060|complete within|\
    in time .|respond within";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "memory.exhausted" => ServerError / OutOfMemory {
        classes: "OutOfMemory Memory",
        phrases: "out of memory|oom|bad_alloc|more system memory|insufficient system resources|not enough resources|\
            allocation failed|out of device memory|memory limit exceeded|显存|内存不足",
        terms: ["memory|vram|buffer", "insufficient|not enough|exhausted|cannot allocate|no available"],
        within: 4,
        veto_terms: "runtime crashed",
        despite: [Status(400)],
    } "CUDA out of memory";
    "model.crashed" => ServerError / ModelCrashed {
        phrases: "runner process|model runner|while running model|cuda error|dxgi_error|device lost|model unloaded|\
            unknown model architecture|error starting llama|segmentation fault|sigbus|llama runner|模型加载失败",
        terms: ["model|llama server|模型", "cannot load|error loading|load failed|crashed|exited|process terminated|\
            cannot start|未成功加载|启动失败"],
        within: 3,
        veto_terms: "model list|model configuration",
        despite: [Status(400)],
    } "llama runner process has terminated: exit status 2";
    "service.busy" => Unavailable {
        phrases: ("overloaded|maintenance|circuit breaker|no healthy|no deployments available|no available account|\
            no accounts available|no available provider|temporarily unavailable|cooling down|unhealthy|still loading|\
            server is down|outage|queue is full|upstream connect error|可用账号|繁忙|负载|维护中|无可用|暂时不可用|\
            服务不可用|稍后再来|shutting down|due to server shutdown|too busy|service is down|warming up", other::BUSY),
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
        terms: ["capacity", ("at|over|no|maximum|limit", USED_UP)],
        within: 1,
        veto_terms: "rate limit",
    } "The region is at capacity";
    "rate.limited" => RateLimit {
        clues: [RateLimited],
        phrases: "rate limit|too many requests|too many messages|throttled|resource exhausted|too frequently|\
            too quickly|too fast|too rapidly|slow down|request limit|concurrency|频繁|频率|限流|速率|并发|次数过多|\
            too many attempts|too many failed|too often|only request this after|too many concurrent|请求过多",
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
        veto_terms: "file is locked|network issue|session timed out|セッション|oturum*",
        veto_clues: [FormComplaint],
        in_tools: true,
    } "请求超时";
    // .NET says this when its HTTP client's time is up.
    "timeout.task" => Timeout { classes: "TaskCanceled", phrases: ". a task was canceled$" } "A task was canceled.";
    // Nothing is shown for these, so a runtime's fixed sentence counts only if it is the whole sentence.
    "cancel.said" => Cancelled {
        codes: "abort ABORT_ERR ERR_CANCELED",
        classes: "Abort APIUserAbort UserCancelled Cancelled Canceled OperationCanceled",
        clues: [Status(499), Grpc(1)],
        phrases: "context canceled|. operation was aborted$|. request was aborted$|. request was canceled$|\
            . request was cancelled$|. operation was canceled$|. operation was cancelled$|. canceled$|. cancelled$|\
            signal is aborted|fetch is aborted|client disconnected|client closed request|. generation stopped$|\
            user aborted|user canceled|user cancelled|user stopped|interrupted by the user|user closed the popup|\
            用户取消|操作已取消$|. 已取消$|本轮已中断|aborted by the user|canceled by the user|cancelled by the user|\
            popup closed by user|user interrupted|stopped by the user",
        veto_terms: "order|push service|subscription|booking|payment",
        veto_clues: [Close(1008)],
    } "This operation was aborted";
};

#[rustfmt::skip]
pub const CONNECTIONS: &[Row] = rows! {
    "tls.certificate" => Network / Certificate {
        phrases: ("self-signed|verify the first certificate|local issuer|cert authority|. x509 .|ssl certificate|\
            connection is not private|ssl/tls|pkix|unknownissuer", other::NOT_PRIVATE),
        despite: [Status(400), Status(502), Status(503)],
    } "unable to get local issuer certificate";
    "tls.untrusted" => Network / Certificate {
        terms: [("certificate|证书", other::CERTIFICATE), (INVALID, EXPIRED, "not trusted|untrusted|unknown authority|\
            chain|verif*|altname|error|验证")],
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
    "dependency.missing" => Config / MissingDependency {
        codes: "MODULE_NOT_FOUND",
        classes: "ModuleNotFound Import",
        phrases: ("no module named|command not found|cannot spawn|or higher is required|or later is required|\
            is not recognized as|not installed|pip install|npm install|not in your path|not found in path|\
            shared object|dll load failed|not compiled with|内部或外部命令|内部コマンド|未安装|请安装|\
            cannot import name|installed and|sh: 1", other::NOT_INSTALLED),
        terms: ["binary|dependenc*|binaries|gpu|executable|comando|commande|コマンド|cli|package|module|library|ffmpeg|\
            python|git|chrome|依赖|node.js|npx|uvx|java", (MISSING, "unable to locate|missing|缺少")],
        within: 4,
        veto_terms: "git repository",
        veto_clues: [OrdinaryRefusal],
    } "ffmpeg was not found";
    "stream.cut" => Network / StreamInterrupted {
        phrases: "during streaming|premature close|unexpected eof|incomplete chunked|peer closed connection|\
            payload not completed|error decoding response body|error in input stream|. terminated .|goaway|http2|\
            error reading stream|error reading response|read operation failed|without finish reason|\
            unexpected end of stream|failed to process successful response|incompleteread|response ended",
        terms: ["stream|sse|response|流", "disconnected|interrupted|closed before|ended before|ended without|\
            closed unexpectedly|terminated|cut off|read error|completed without|aborted|truncated|中断|断开|截断|\
            finished without"],
        within: 3,
        veto_terms: "in violation of protocol|json|bad request",
    } "The stream ended before the answer was complete";
    // Windows words its socket errors in the user's language.
    "network.socket" => Network {
        terms: ["errno|winerror|error|socketexception", "10051|10053|10054|10061|11001"],
        within: 2,
    } "[WinError 10054] Etäisäntä sulki yhteyden";
    "network.failed" => Network {
        phrases: "network error|network request failed|network connection|network issue|internet connection|\
            appears to be offline|cannot connect|error connecting|trouble connecting|net::err|socket hang up|\
            other side closed|broken pipe|no such host|no route to host|name resolution|cannot resolve host|\
            getaddrinfo|dns error|websocket error|xhr poll error|transport error|error sending request|forcibly closed|\
            proxy error|ssl error|tls handshake|cors|. load failed .|fetch failed|failed, reason|econnrefused|\
            econnreset|enotfound|EAI_AGAIN|ehostunreach|epipe|UND_ERR_SOCKET|while sending request|\
            max retries exceeded with url|remote host|cannot establish a connection|not connected|websocket closed|\
            . eof .|网络错误|网络连接|检查网络|无法连接|errno 104|errno 111|progressevent|mixed content|\
            blocked by client|. failed to fetch .|allow-origin|no internet|name not resolved|service not known|\
            enetunreach|dial tcp|remote end closed|积极拒绝|强迫关闭",
        terms: ["connection|连接", "refused|reset|closed|error|lost|aborted|failed|failure|dropped|broken|terminated|\
            失败|错误|异常|断开|重置|拒绝"],
        within: 2,
        veto_clues: [FormComplaint],
    } "网络连接失败";
};
