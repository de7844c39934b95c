//! What is wrong with a request to a model: its history, its files, its settings.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "history.tool-calls" => Validation / BrokenHistory {
        phrases: "no tool output found|no tool call found|tool call id|tool_use_id|toolresult block|\
            previous response with id|previous_response_id",
        terms: ["tool_call|tool_use|tool_result|function call|function response|role tool|tool message|\
            reasoning item", "preceding|previous|followed|immediately|corresponding|matching|without|\
            must be a response|same number|equal|duplicate|unique|not found|cannot find|not blank|not empty|non empty"],
        within: 12,
    } "tool_use ids were found without tool_result blocks immediately after";
    "history.thinking" => Validation / BrokenHistory {
        phrases: "thought signature|encrypted content could not|required following item|item with id|low surrogate",
        terms: ["thinking|reasoning_content|redacted_thinking", "signature|passed back|missing|modified|must start|\
            must include|expected"],
        veto_terms: "unknown field",
        veto_clues: [OrdinaryRefusal],
    } "Invalid signature in thinking block";
    "history.roles" => Validation / BrokenHistory {
        phrases: "must alternate|alternate between|unexpected role|invalid role|invalid message role|role of the user|\
            assistant prefill|message prefill|no user query|final position|content or tool_calls|\
            must start with a user|must end with a user",
        terms: ["first message|last message|final message|last role|conversation must|system message|最后一条", "user|\
            assistant|role|beginning"],
        veto_clues: [OrdinaryRefusal],
    } "The last message must be from the user";
    "history.empty-content" => Validation / BrokenHistory {
        terms: ["messages must be|content blocks must be|contents parts must", "non empty|not empty"],
        within: 2,
        veto_clues: [OrdinaryRefusal, FieldIssue],
    } "Response error: all messages must have non-empty content";
    "history.empty" => Validation / BrokenHistory {
        phrases: "at least one message|no messages provided|invalid messages|contents is not specified|\
            messages is required|messages参数",
        terms: ["message|content|parts|text|assistant|消息", "empty|blank|whitespace|got null|不能为空"],
        within: 7,
        needs_clues: [Provider, QuotedBody, Status(400)],
        veto_terms: "response|reply|returned",
        veto_clues: [OrdinaryRefusal, FieldIssue],
    } "400 The content of an assistant message is empty";

    "attachment.media" => Validation / BadAttachment {
        phrases: "eof marker|is not a PDF|cannot identify image|error processing image",
        terms: ["image|image_url|picture|photo|pdf|audio|video|attachment|mime type|media type|图片|图像|附件",
            (TOO_MUCH, UNSUPPORTED, INVALID, "too small|maximum of|corrupt|cannot process|cannot decode|cannot read|\
            cannot load|cannot download|cannot open|does not match|parse error|empty|encrypted|too short|\
            password protected|while downloading|损坏|无法识别|解析失败|格式错误")],
        within: 6,
        veto_terms: "docker|container|audio buffer",
        veto_clues: [Status(415)],
    } "image exceeds 5 MB maximum";
    "attachment.file" => Validation / BadAttachment {
        phrases: "file type is not allowed|invalid file type|invalid file format|document is empty|file is empty|\
            cannot load document|content is empty|no text could be extracted|cannot extract text|cannot parse file|\
            cannot parse document|文件解析失败|文件格式|文件类型|文件大小|file could not be read|too many files",
        terms: ["file|file type|document|upload|文件|文档", (TOO_MUCH, UNSUPPORTED, "corrupt|password protected|损坏")],
        within: 5,
        veto_terms: "open files",
    } "The file is too large";

    "parameter.tools" => Validation / UnsupportedParameter {
        terms: ["tools|functions|function name|tool name|schema", "invalid|too long|must be unique|\
            does not match pattern|too many|maximum"],
        within: 4,
        needs_clues: [Provider, Status(400)],
        veto_terms: "input|arguments|output|call",
        veto_clues: [OrdinaryRefusal, ServerFault],
    } "OpenAI: Invalid 'tools[3].function.name': string does not match pattern";
    "parameter.invalid" => Validation / UnsupportedParameter {
        phrases: "does not match pattern|unknown field|unknown name|additional properties|supported values|\
            valid values|extra_forbidden|function_declarations",
        terms: ["parameter|param|参数", (INVALID, "missing|错误")],
        within: 5,
        needs_clues: [Provider, Zhipu(1210)],
        veto_terms: "internal error algo|messages",
        veto_clues: [Rpc, FieldIssue],
    } "DeepSeek: the parameter n is not valid";
};
