//! What goes wrong in an agent's loop, and in the parts around it.

use super::vocabulary::{DENIED, MISSING, MODEL};
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const BUG: &str = "is not a function|is not defined .|is not iterable|is not an object|cannot destructure|\
    cannot read property|cannot read properties|cannot set properties|cannot access property|cannot find variable|\
    before initialization|call stack size|resizeobserver|client-side exception|minified react error|update depth|\
    more hooks|hydration failed|is not a child of|react child|must be used within|has no attribute|\
    is not subscriptable|is not callable|unexpected keyword argument|positional argument|nonetype|index out of range|\
    referenced before assignment|cannot access local variable|can only concatenate|is not JSON serializable|\
    values to unpack|null pointer|nil value|call to a member function|null given|object reference not set|panicked at";

/// These come first, since such errors go on to repeat a model's words or a variable's name.
#[rustfmt::skip]
pub const ANSWERS: &[Row] = rows! {
    "run.interrupt" => Cancelled { phrases: ". graph interrupted" } "graph interrupted at node review";
    "bug.program" => Unknown / AppBug {
        phrases: BUG,
        veto_terms: ("panic", DENIED),
        veto_clues: [OrdinaryRefusal, ServerFault],
    } "Cannot read properties of undefined (reading 'timeout')";
    "bug.server" => ServerError / AppBug { phrases: (BUG, "panic detected|nil pointer"), needs_clues: [Status(500)] }
        "500 'NoneType' object has no attribute 'get'";
    "patch.mismatch" => Patch {
        codes: "patch_error",
        phrases: "patch does not apply|cannot apply patch|edit failed|failed to edit .|edit could not be applied|\
            cannot apply edit|no replacement performed|no sufficiently similar|matching text|replace content|\
            read it first|read it before",
        terms: ["old_string|old_str|old_text|string to replace|hunk",
            "not found|cannot find|does not match|no match|mismatch|failed|multiple|未找到"],
        in_tools: true,
    } "String to replace not found in file";
    "tool.unknown" => ToolNotFound {
        phrases: "unknown tool|invalid tool name .|no such tool|unavailable tool|is not a valid tool|no tool with name|\
            no tool named",
        terms: [". tool|工具", "not found|does not exist|not registered|invalid .|不存在|未找到|找不到"],
        within: 2,
        veto_clues: [OrdinaryRefusal],
        in_tools: true,
    } "Tool web_search is not registered";
    "run.steps" => MaxSteps {
        phrases: "recursion limit|iteration limit|step limit|tool call limit|tool execution limit|stuck in a loop|\
            loop detected|tool calls in one turn|consecutive failures|too many iterations|infinite loop",
        terms: ["max|maximum|最大", "iteration|steps|turns|loops|tool calls|迭代"],
        within: 3,
        veto_clues: [OrdinaryRefusal, FormComplaint],
        in_tools: true,
    } "Reached the maximum number of steps";
    "answer.unreadable" => LlmParse {
        phrases: "invalid model output|parse tool call|structured parse|converted to json|invalid command format|\
            did not use a tool|did not generate tool_calls|result validation|invalid tool call|model produced invalid|\
            output parser",
        terms: ["cannot parse|error parsing|parse error|parsing failed|malformed|解析失败|无法解析",
            "llm|model output|model response|completion|answer|tool call|tool use|plan|模型"],
        within: 5,
        in_tools: true,
    } "Could not parse LLM output: `I think\nyour session expired`";
};

/// A part of the app that wraps an error keeps its kind over a refused connection or a "not found" inside.
#[rustfmt::skip]
pub const SUBSYSTEMS: &[Row] = rows! {
    "run.busy" => Conflict {
        codes: "40001 40P01",
        clues: [Zhipu(1231)],
        phrases: "in progress|already running|still running|one message at a time|current turn|another turn|\
            active response|while a run is active|deadlock|file is locked|used by another process|winerror 32|ebusy|\
            正在运行|仍在运行|还在思考|进行中|请求结束",
        terms: ["run|thread|session|turn|stream|job|task|request", "already active"],
        within: 4,
        despite: [Status(400), Status(422)],
    } "Thread already has an active run";
    "dependency.missing" => Config / MissingDependency {
        codes: "MODULE_NOT_FOUND",
        classes: "ModuleNotFound Import CommandNotFound",
        phrases: "not installed|pip install|no module named|cannot import name|command not found|sh: 1|\
            is not recognized as|cmdlet|cannot spawn|not in your path|not found in path|or later is required|\
            shared object|dll load failed|winerror 126|not compiled with|installed and|内部或外部命令|未安装|请安装",
        terms: ["dependenc*|binary|binaries|executable|cli|package|module|library|dll|assembly|gpu|custom nodes|ffmpeg|\
            python|git|chrome|java|node.js|npx|uvx|依赖", (MISSING, "missing|缺少")],
        within: 4,
        veto_terms: "not running",
        veto_clues: [OrdinaryRefusal],
    } "ffmpeg was not found";
    "runtime.sandbox" => Runtime {
        phrases: "runtime disconnected|runtime system may|runtime is not ready|plugin runtime|docker daemon|\
            process exited|process terminated|server has shut down|no sandbox|沙箱",
        terms: ["sandbox|container|kernel|virtual machine|workspace|environment",
            "cannot start|cannot initialize|not startable"],
        within: 5,
        in_tools: true,
    } "The workspace failed to start";
    "runtime.failed" => Runtime {
        terms: ["sandbox|container|kernel|virtual machine", "cannot create|cannot set up|cannot connect|cannot spawn|\
            not found|failed|stopped|terminated|unavailable|not available|not running|not ready|exited|crashed|killed|\
            disconnected|失败"],
        within: 5,
        in_tools: true,
    } "The sandbox is unavailable";
    "tool.arguments" => Tool {
        codes: "tool_error tool_failed",
        classes: "Tool ToolExecution ToolCall",
        phrases: "invalid arguments for tool|output schema|tool execution|error executing tool|error calling tool|\
            tool failed|mcp tool|. tool error|mcp error 32602|observed output of cmd|without a value for|\
            no value for the required|invalid input for tool|tool input did not match|tool call failed|调用工具",
        terms: ["tool|工具", "encountered a problem|invalid arguments|required parameter|raised|调用失败"],
        in_tools: true,
    } "MCP error -32602: Invalid arguments for tool add";
    "input.schema" => Validation { phrases: "input validation error|validation error for|. validation error ." }
        "1 validation error for Chat\ntimeout\n  Field required";
    // MCP servers are mostly started by these launchers.
    "dependency.spawn" => Config / MissingDependency {
        terms: ["spawn", "enoent"],
        within: 4,
        veto_terms: "mcp|npx|uvx",
        veto_clues: [McpClient],
    } "spawn ffmpeg ENOENT";
    "mcp.connection" => Mcp {
        clues: [Spawn, McpClient],
        phrases: "mcp error|. mcp|. not connected .",
        terms: ["spawn", "enoent|eacces"],
        within: 4,
        veto_terms: MODEL,
    } "spawn uvx ENOENT";
    "mcp.session" => Mcp { phrases: "session not found|not connected|server not initialized", needs_clues: [Rpc] }
        r#"{"jsonrpc": "2.0", "error": {"code": -32001, "message": "Session not found"}}"#;
    "retrieval.store" => Retrieval {
        classes: "Milvus",
        phrases: ". embedding error|. retriever error|. loader error|. splitter error|vector store|vector database|\
            chroma*|pinecone|qdrant|ivfflat|milvus|pgvector|cannot embed|not embedded|during indexing|indexing failed|\
            向量|知识库|检索|添加文档",
        terms: ["embedding model|vector|collection|knowledge base",
            "does not match|mismatch|dim|cannot generate|cannot get|cannot create|not loaded|already exists|failed|\
            does not exist|not found"],
        veto_clues: [OrdinaryRefusal, Status(403)],
    } "Embedding dimension 384 does not match collection dimensionality 1536";
    "storage.duplicate" => Conflict {
        phrases: "unique constraint|duplicate key|duplicate entry|violates foreign key|\
            foreign key constraint failed on",
        retryable: false,
    } "UNIQUE constraint failed: users.email";
    "storage.busy" => Storage { phrases: "database is locked|too many connections|too many clients", retryable: true }
        "sqlite3.OperationalError: database is locked";
    "storage.database" => Storage {
        codes: "STATUS$ERROR_MEMORY",
        phrases: ". memory error .|. cache error|. store error|. database error|load checkpoint|sqlite*|indexeddb|\
            no such table|from database|psycopg|prisma|postgres|mysql|redis|mongo*|foreign key|failed query|\
            database connection|indexed database|idbdatabase|object store|no such column|数据库",
        veto_clues: [ClientFault],
    } "cache error: Connection refused";
    "setup.wrapped" => Config {
        phrases: ". config error",
        terms: ["config|configuration|settings|toml|yaml", "cannot parse|cannot load|error parsing"],
        within: 3,
    } "Failed to parse config file";
    "workflow.graph" => Workflow {
        phrases: ". prompt error|. graph error|. callback error|entry point|flow run|node not found|no outgoing edge|\
            conditional edge|missing variable|input keys|building component|sub node|cycle detected|工作流",
        terms: ["panic in|workflow", "node|failed|failure|graph|invalid"],
        within: 3,
        veto_clues: [OrdinaryRefusal],
    } "no outgoing edge found for node: plan";
    "workflow.node" => Workflow {
        terms: [". node|component", "cannot run|cannot execute|failed ."],
        within: 3,
        veto_clues: [OrdinaryRefusal],
    } "Node llm_1 failed to run";
    "workflow.variable" => Workflow {
        terms: ["variable", "does not exist|not found"],
        within: 3,
        veto_terms: "environment",
    } "Run failed: Variable sys.files does not exist";
    "answer.misshapen" => LlmParse {
        terms: ["llm|model output|model response|model returned", "invalid|malformed|does not match|无效|异常|空"],
        within: 4,
    } "The model output did not match the schema";
    "answer.empty" => LlmParse {
        classes: "NoOutputGenerated",
        phrases: "no choices|no output generated|no reply|no response from|no response received|no response returned|\
            no response came|did not provide a response|did not return a response|no assistant message|no parts|\
            no content in the response|no text|no valid text|no image found|no audio received|未返回|没有返回|没有回复|\
            响应中没有",
        terms: ["response|reply|completion|answer|output|result|choices|响应|回复|返回|输出|结果",
            "empty|blank|null value|为空"],
        within: 4,
    } "The model returned an empty response";
};
