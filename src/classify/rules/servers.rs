//! Servers that are busy, broken or out of reach.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const TIMEOUT: &str = "timed out|deadline exceeded|deadline expired|timeout of|timeout after|timeout exceeded|\
    timeout occurred|timeout while|timeout waiting|timeout error|request timeout|response timeout|gateway timeout|\
    I/O timeout|handshake timeout|connection timeout|connect timeout|read timeout|idle timeout|ping timeout|\
    headers timeout|body timeout|statement timeout|stream timeout|execution timeout|invocation timeout|llm timeout|\
    due to timeout|initialisation timeout|acknowledgement timeout|took too long|took longer|time exceeded|\
    taking too long|etimedout|did not respond within|did not respond in time|response within|no response after|\
    时间过长|未响应|无响应|超时|逾時|server timeout|errno 110|errno 10060|winerror 10060|error 10060|finish in time|\
    complete in time|complete within";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "memory.exhausted" => ServerError / OutOfMemory {
        classes: "OutOfMemory Memory",
        phrases: "out of memory|oom|oomkilled|bad_alloc|more system memory|insufficient system resources|\
            not enough resources|allocation failed|out of device memory|memory allocation|memory limit exceeded|显存|\
            内存不足|内存溢出",
        terms: ["memory|vram|ram|buffer", "insufficient|not enough|requires more|exhausted|cannot allocate|\
            too large for|no available"],
        within: 4,
        veto_terms: "runtime crashed",
        despite: [Status(400)],
    } "CUDA out of memory";
    "model.crashed" => ServerError / ModelCrashed {
        phrases: "runner process|model runner|llama runner|while running model|engine core|enginecore|cuda error|\
            ggml_assert|dxgi_error|device lost|model unloaded|unknown model architecture|error starting llama|\
            segmentation fault|sigsegv|sigbus|模型加载失败|加载模型失败",
        terms: ["model|llama server|模型", "cannot load|error loading|load failed|crashed|died|exited|\
            process terminated|cannot start|未成功加载|崩溃|启动失败"],
        within: 3,
        veto_terms: "model list|model configuration",
        despite: [Status(400)],
    } "llama runner process has terminated: exit status 2";
    "service.busy" => Unavailable {
        phrases: "overloaded|circuit breaker|server is busy|service is busy|system is busy|too busy|at capacity|\
            over capacity|no capacity|capacity exceeded|capacity exhausted|high demand|high load|high traffic|\
            no healthy|no deployments available|no available account|no accounts available|no available provider|\
            no provider available|under maintenance|for maintenance|temporarily unavailable|degraded|maximum capacity|\
            capacity limit|heavy traffic|cooling down|unhealthy|still loading|warming up|service is down|\
            server is down|outage|all accounts|queue is full|upstream connect error|可用账号|繁忙|过载|负载|访问量过大|\
            维护中|无可用|暂时不可用|暂不可用|服务不可用|排队|稍后再来|shutting down|due to server shutdown",
        terms: [". model", "loading .|loading and"],
        within: 3,
        veto_terms: "rate limit",
    } "The engine is currently overloaded";
    "rate.limited" => RateLimit {
        clues: [RateLimited],
        phrases: "rate limit|too many requests|too many messages|too many concurrent|throttled|resource exhausted|\
            too frequently|too quickly|too fast|slow down|request limit|concurrency|频繁|频率|限流|速率|限速|并发|过快|\
            太快|请求过多|次数过多|too many attempts|too many failed|too often|only request this after|too rapidly",
        veto_clues: [FormComplaint],
        despite: [Status(403)],
        in_tools: true,
    } "请求过于频繁，请稍后再试";
    "stream.idle" => Timeout / StreamInterrupted { phrases: TIMEOUT, needs_terms: "stream disconnected|idle timeout" }
        "stream disconnected before completion: idle timeout waiting for SSE";
    // A timeout aborts its request, so it comes before a cancel.
    "timeout.said" => Timeout {
        classes: "Timeout APITimeout ReadTimeout ConnectTimeout ModelTimeout AgentRuntimeTimeout",
        clues: [MiniMax(1001)],
        phrases: TIMEOUT,
        veto_terms: "file is locked|network issue|session timed out",
        veto_clues: [FormComplaint],
        in_tools: true,
    } "请求超时";
    // .NET says this when its HTTP client's time is up.
    "timeout.task" => Timeout { classes: "TaskCanceled", phrases: ". a task was canceled$" } "A task was canceled.";
    // Nothing is shown for these, so a runtime's fixed sentence counts only if it is the whole sentence.
    "cancel.said" => Cancelled {
        codes: "abort ABORT_ERR ERR_CANCELED",
        classes: "Abort APIUserAbort ModelAbort UserCancelled Cancelled Canceled Cancellation OperationCanceled",
        clues: [Status(499), Grpc(1)],
        phrases: "context canceled|. operation was aborted$|. request was aborted$|. request was canceled$|\
            . request was cancelled$|. operation was canceled$|. operation was cancelled$|. canceled$|. cancelled$|\
            signal is aborted|fetch is aborted|client disconnected|client closed request|. generation stopped$|\
            user aborted|user canceled|user cancelled|user stopped|user interrupted|user closed the popup|用户取消|\
            用户中止|手动停止|请求已取消$|操作已取消$|. 已取消$|本轮已中断|已停止生成|aborted by the user|\
            canceled by the user|cancelled by the user|stopped by the user|interrupted by the user|\
            popup closed by user",
        veto_terms: "order|subscription|booking|payment",
        veto_clues: [Close(1008)],
    } "This operation was aborted";
};

#[rustfmt::skip]
pub const CONNECTIONS: &[Row] = rows! {
    "tls.certificate" => Network / Certificate {
        classes: "SSLCertVerification",
        phrases: "self-signed|certificate verify|certificate verification|verify the first certificate|local issuer|\
            . certificate expired|cert expired|cert authority|cert altname|. x509 .|pkix|unknownissuer|ssl certificate|\
            tls certificate|verify certificate|certificate error|invalid certificate|ssl证书|证书验证|自签名|\
            connection is not private|cause certificate has expired|ssl/tls",
        terms: ["certificate", "not trusted|untrusted|unknown authority|altnames|chain"],
        despite: [Status(400), Status(502), Status(503)],
    } "unable to get local issuer certificate";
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
        classes: "ModuleNotFound Import PackageNotFound",
        phrases: "no module named|command not found|is not recognized as|not installed|pip install|npm install|\
            playwright install|not in your path|not found in path|shared object|shared libraries|dll load failed|\
            not compiled with|内部或外部命令|内部コマンド|未安装|请安装|cannot import name|installed and|sh: 1",
        terms: ["binary|binaries|executable|cli|package|module|dependency|dependencies|library|ffmpeg|python|git|\
            chrome|chromium|依赖|node.js|npx|uvx|java", (MISSING, "unable to locate|missing|缺少")],
        within: 4,
        veto_terms: "git repository",
        veto_clues: [OrdinaryRefusal],
    } "ffmpeg was not found";
    "stream.cut" => Network / StreamInterrupted {
        phrases: "during streaming|premature close|unexpected eof|incomplete chunked|incompleteread|\
            peer closed connection|payload not completed|error decoding response body|error in input stream|\
            . terminated .|chunked encoding|goaway|http2|rst_stream|error reading stream|error reading response|\
            read operation failed|response ended|without finish reason|unexpected end of stream|incomplete response|\
            mid stream|响应中断|连接中断|failed to process successful response",
        terms: ["stream|sse|response|流", "disconnected|interrupted|closed before|ended before|ended without|\
            ended unexpectedly|closed unexpectedly|terminated|cut off|read error|completed without|aborted|broken|\
            truncated|中断|断开|截断|finished without|stopped before"],
        within: 3,
        veto_terms: "in violation of protocol|json|bad request",
    } "The stream ended before the answer was complete";
    // Windows words its socket errors in the user's language.
    "network.socket" => Network {
        terms: ["errno|winerror|error|socketexception", "10051|10053|10054|10061|11001"],
        within: 2,
    } "[WinError 10054] Etäisäntä sulki yhteyden";
    "network.failed" => Network {
        phrases: "network error|network request failed|network connection|network unreachable|network issue|\
            network changed|internet connection|internet disconnected|appears to be offline|cannot connect|\
            error connecting|server disconnected|socket hang up|socket disconnected|other side closed|broken pipe|\
            no such host|no route to host|name resolution|name not resolved|cannot resolve host|service not known|\
            getaddrinfo|dns error|websocket error|xhr poll error|transport close|transport error|error sending request|\
            forcibly closed|proxy error|ssl error|tls handshake|cors|. load failed .|fetch failed|failed, reason|\
            econnrefused|econnreset|enotfound|EAI_AGAIN|ehostunreach|enetunreach|epipe|UND_ERR_SOCKET|\
            while sending request|dial tcp|error communicating|max retries exceeded with url|tunneling socket|\
            remote end closed|remote host|cannot reach the server|cannot establish a connection|\
            cannot establish a new connection|not connected|xmlhttprequest error|no close frame|websocket closed|\
            host lookup|. eof .|网络错误|网络异常|网络连接|网络问题|网络不|检查网络|无法连接|积极拒绝|强迫关闭|網路|\
            errno 101|errno 104|errno 111|error 104|error 111|progressevent|mixed content|blocked by client|\
            . failed to fetch .|allow-origin|no internet",
        terms: ["connection|连接", "refused|reset|closed|error|lost|aborted|failed|failure|dropped|broken|terminated|\
            失败|错误|异常|断开|重置|拒绝"],
        within: 2,
        veto_clues: [FormComplaint],
    } "网络连接失败";
};
