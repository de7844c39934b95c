//! What goes wrong in an agent's loop, and in the parts around it.

use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const BUG: &str = "is not a function|is not defined .|cannot read property|cannot read properties|\
    cannot set properties|cannot destructure|is not iterable|is not a constructor|undefined is not an object|\
    null is not an object|cannot access property|before initialization|call stack size|minified react error|\
    invalid hook call|react child|update depth|circular structure|has no attribute|is not subscriptable|\
    is not callable|unexpected keyword argument|positional argument|index out of range|index out of bounds|\
    indices must be|referenced before assignment|cannot access local variable|can only concatenate|unsupported operand|\
    is not JSON serializable|unhashable|values to unpack|nonetype|null pointer|nil value|object reference not set|\
    panicked at|attempt to call|cannot convert undefined|client-side exception|hydration failed|is not a child of|\
    more hooks|fewer hooks|cannot find variable|resizeobserver|must be used within";

/// These come first, since such errors go on to repeat a model's words or a variable's name.
#[rustfmt::skip]
pub const ANSWERS: &[Row] = rows! {
    "run.interrupt" => Cancelled { phrases: ". graph interrupted" } "graph interrupted at node review";
    "bug.program" => Unknown / AppBug {
        phrases: BUG,
        veto_terms: "panic|environment variable|access is denied",
        veto_clues: [OrdinaryRefusal, ServerFault],
    } "Cannot read properties of undefined (reading 'timeout')";
    "bug.server" => ServerError / AppBug { phrases: (BUG, "panic detected|nil pointer"), needs_clues: [Status(500)] }
        "500 'NoneType' object has no attribute 'get'";
    "patch.mismatch" => Patch {
        codes: "patch_error",
        phrases: "patch does not apply|cannot apply patch|cannot apply diff|no replacement performed|\
            no sufficiently similar|invalid patch|read it first|cannot find matching text|search replace block|\
            old text|replace content|edit failed|cannot edit .|patch failed|old_string and new_string|\
            must exactly match|补丁",
        terms: ["old_string|old_str|old_text|string to replace|search block|search string|hunk|substring", "not found|\
            cannot find|does not match|does not appear|failed|not unique|no match|mismatch|multiple|0 occurrences|\
            未找到"],
        in_tools: true,
    } "String to replace not found in file";
    "tool.unknown" => ToolNotFound {
        phrases: "unknown tool|invalid tool name .|no such tool|unavailable tool|is not a valid tool|no tool named|\
            no tool with name|not found in agent|function not found|unknown function|未知工具",
        terms: [". tool|requested tool|工具", "not found|does not exist|not registered|invalid .|不存在|未找到|未注册|\
            找不到"],
        within: 2,
        veto_terms: "tool call id|tool_use|tool result|tool error|file not found",
        veto_clues: [OrdinaryRefusal],
        in_tools: true,
    } "Tool web_search is not registered";
    "run.steps" => MaxSteps {
        phrases: "recursion limit|iteration limit|step limit|turn limit|tool call limit|tool execution limit|\
            stuck in a loop|loop detected|potential loop|too many iterations|too many tool calls|\
            tool calls in one turn|consecutive mistakes|repetitive tool|infinite loop|consecutive failures|死循环",
        terms: ["max|maximum|最大", "iteration|steps|turns|rounds|tool calls|迭代|步数|轮次"],
        within: 3,
        veto_clues: [OrdinaryRefusal, FormComplaint],
        in_tools: true,
    } "Reached the maximum number of steps";
    "answer.unreadable" => LlmParse {
        phrases: "invalid json output|invalid model output|parse tool call|parsing arguments|\
            . parsing error: invalid json|structured parse|no valid json|converted to json|invalid command format|\
            did not use a tool|did not call a function|did not generate tool_calls|result validation|invalid tool call|\
            model produced invalid|required format|cannot parse output|output parser|output parsing|no json|\
            响应格式错误|返回格式错误|输出格式",
        terms: ["cannot parse|error parsing|parse error|parsing failed|unparsable|malformed|解析失败|无法解析", "llm|\
            model output|model response|ai response|completion|answer|tool call|tool use|plan|模型"],
        within: 5,
        veto_terms: "running model",
        in_tools: true,
    } "Could not parse LLM output: `I think\nyour session expired`";
};

/// A part of the app that wraps an error keeps its kind over a refused connection or a "not found" inside.
#[rustfmt::skip]
pub const SUBSYSTEMS: &[Row] = rows! {
    "run.busy" => Conflict {
        codes: "conversation_already_has_active_response 40001 40P01",
        clues: [Zhipu(1231)],
        phrases: "already running|already active|already processing|still running|while a run is active|\
            one message at a time|current turn|another request|deadlock|file is locked|active response|\
            wait for the previous|session is busy|正在运行|仍在运行|正在处理|正在生成|还在思考|上一条|进行中|请求结束|\
            重复提交|in progress|used by another process|winerror 32|ebusy|concurrent update",
        despite: [Status(400), Status(422)],
    } "Thread already has an active run";
    "runtime.sandbox" => Runtime {
        phrases: ". sandbox error|runtime disconnected|runtime system may|runtime initialization|runtime crashed|\
            docker daemon|no sandbox|process exited with code|process terminated by signal|process exited unexpectedly|\
            runtime is not ready|webcontainer|plugin runtime|沙箱|沙盒|. the server has shut down|\
            language server shut down|server shut down unexpectedly",
        terms: ["sandbox|container|kernel|容器|virtual machine", "cannot start|cannot initialize|cannot create|\
            error starting|not startable|not found|not running|not ready|no sandbox|failed|exited|crashed|died|stopped|\
            killed|unavailable|not available|disconnected|terminated|cannot connect|失败"],
        within: 5,
        in_tools: true,
    } "Container agent-1 has exited";
    "tool.arguments" => Tool {
        codes: "tool_error tool_failed",
        classes: "Tool ToolExecution ToolCall",
        phrases: "invalid arguments for tool|invalid input for tool|output schema|structured content|tool execution|\
            error executing tool|error calling tool|error running tool|tool call failed|tool failed|mcp tool|\
            . tool error|mcp error 32602|observed output of cmd|without a value for|tool returned|\
            command failed with exit|tool input|工具执行|调用工具",
        terms: ["tool|工具", "encountered a problem|invalid arguments|required parameter|raised|threw|执行失败|\
            调用失败"],
        in_tools: true,
    } "MCP error -32602: Invalid arguments for tool add";
    "input.schema" => Validation { phrases: "input validation error|validation error for|. validation error ." }
        "1 validation error for Chat\ntimeout\n  Field required";
    // MCP servers are mostly started by these launchers.
    "dependency.spawn" => Config / MissingDependency {
        terms: ["spawn", "enoent"],
        within: 4,
        veto_terms: "mcp|npx|uvx|uv|docker|node",
        veto_clues: [McpClient],
    } "spawn ffmpeg ENOENT";
    "mcp.connection" => Mcp {
        clues: [Spawn, McpClient],
        phrases: "mcp error|. mcp|. not connected .",
        terms: ["spawn", "enoent|eacces"],
        within: 4,
        veto_terms: "language model",
    } "spawn uvx ENOENT";
    "mcp.session" => Mcp { phrases: "session not found|not connected|server not initialized", needs_clues: [Rpc] }
        r#"{"jsonrpc": "2.0", "error": {"code": -32001, "message": "Session not found"}}"#;
    "retrieval.store" => Retrieval {
        classes: "Milvus",
        phrases: ". embedding error|. retriever error|. loader error|. splitter error|vector store|vector database|\
            cannot embed .|chroma|chromadb|milvus|pinecone|qdrant|weaviate|faiss|pgvector|lancedb|cannot get embedding|\
            cannot generate embedding|vector search|ivfflat|document processing|ingestion|vector dimension|\
            error embedding|向量|知识库|嵌入|检索|添加文档",
        terms: ["embeddings api|embedding model|embedding dimension|vector|collection|knowledge base|rerank",
            "dimension mismatch|does not match|mismatch|dim|dimensionality|cannot generate|cannot get|cannot create|\
            not loaded|already exists|failed|does not exist|not found"],
        veto_clues: [OrdinaryRefusal, Status(403)],
    } "Embedding dimension 384 does not match collection dimensionality 1536";
    "storage.duplicate" => Conflict {
        phrases: "unique constraint|duplicate key|duplicate entry|violates foreign key",
        retryable: false,
    } "UNIQUE constraint failed: users.email";
    "storage.busy" => Storage { phrases: "database is locked|too many connections|too many clients", retryable: true }
        "sqlite3.OperationalError: database is locked";
    "storage.database" => Storage {
        codes: "STATUS$ERROR_MEMORY",
        phrases: ". memory error .|. cache error|. store error|. storage error|. database error|save checkpoint|\
            load checkpoint|sqlite|sqlite3|indexeddb|no such table|no such column|from database|psycopg|sqlalchemy|\
            prisma|postgres|mysql|redis|mongodb|db .|constraint failed|foreign key|cannot save|read-only file system|\
            database server|database connection|数据库|保存失败|indexed database",
        veto_clues: [ClientFault],
    } "cache error: Connection refused";
    "setup.wrapped" => Config {
        phrases: ". config error",
        terms: ["config|configuration|settings|toml|yaml", "cannot parse|cannot load|error parsing"],
        within: 3,
    } "Failed to parse config file";
    "workflow.graph" => Workflow {
        phrases: ". prompt error|. graph error|. callback error|. workflow error|entry point|start node|node not found|\
            node id|no outgoing edge|conditional edge|unknown node|parallel execution|missing variable|input keys|\
            building component|sub node|input variable|flow run|flow stopped|cannot start flow|flow id|cycle detected|\
            工作流|节点",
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
        veto_terms: "environment|env",
    } "Run failed: Variable sys.files does not exist";
    "answer.misshapen" => LlmParse {
        terms: ["llm|model output|model response|model returned|ai response|模型输出|模型返回", "invalid|malformed|\
            does not match|truncated|不正确|无效|异常|截断|空"],
        within: 4,
    } "The model output did not match the schema";
    "answer.empty" => LlmParse {
        classes: "NoOutputGenerated EmptyResponseBody",
        phrases: "no choices|no output generated|did not return content|did not return a response|no response from|\
            no response received|no assistant message|unexpected api response|no parts|no candidates|no image found|\
            no images generated|no audio received|no answer|未返回|没有返回|空响应|响应中没有|未生成|no text|\
            no valid text",
        terms: ["response|reply|completion|answer|output|result|choices|candidates|响应|回复|返回|输出|结果", "empty|\
            blank|null value|为空"],
        within: 4,
        veto_terms: "net err|didn't send",
    } "The model returned an empty response";
};
