//! What is wrong with a request to a model: its history, its files, its settings.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const UNREADABLE: &str = "corrupt|damaged|password protected|cannot decode|parsing failed|损坏|解析失败";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "history.tool-calls" => Validation / BrokenHistory {
        phrases: "no tool output found|no tool call was found|tool call id|tool_use_id|previous response with id",
        terms: ["tool_call|tool_use|tool_result|function call|tool message",
            "preceding|previous|followed|immediately|corresponding|matching|without|duplicate|unique|not found|\
            cannot find|not blank|not empty"],
        within: 12,
    } "tool_use ids were found without tool_result blocks immediately after";
    "history.thinking" => Validation / BrokenHistory {
        phrases: "thought signature|encrypted_content|item with id|required following item|low surrogate",
        terms: ["thinking|reasoning_content", "signature|passed back|missing|modified|must start|expected"],
        veto_clues: [OrdinaryRefusal],
    } "Invalid signature in thinking block";
    "history.roles" => Validation / BrokenHistory {
        phrases: "must alternate|alternate between|role of the user|assistant prefill|final position|\
            content or tool_calls|must start with a user",
        terms: ["first message|last message|final message|system message", "user|assistant|role"],
        veto_clues: [OrdinaryRefusal],
    } "The last message must be from the user";
    "history.empty-content" => Validation / BrokenHistory {
        terms: ["messages must be|content blocks must be|contents parts must", "not empty"],
        within: 2,
        veto_clues: [OrdinaryRefusal, FieldIssue],
    } "Response error: all messages must have non-empty content";
    "history.empty" => Validation / BrokenHistory {
        phrases: "at least one message|invalid messages|contents is not specified|messages参数",
        terms: ["message|content|parts|text|assistant|消息", "empty|blank|whitespace|不能为空"],
        within: 7,
        needs_clues: [Provider, QuotedBody, Status(400)],
        veto_terms: "response",
        veto_clues: [OrdinaryRefusal, FieldIssue],
    } "400 The content of an assistant message is empty";

    "attachment.media" => Validation / BadAttachment {
        phrases: "eof marker|cannot identify image|data-uri",
        terms: [MEDIA, (TOO_MUCH, UNSUPPORTED, INVALID, UNREADABLE, "too many|too small|too short|maximum of|at most|\
            cannot process|cannot read|cannot load|cannot download|cannot open|does not match|parse error|empty|\
            encrypted|格式错误")],
        within: 6,
        veto_clues: [Status(415)],
    } "image exceeds 5 MB maximum";
    "attachment.file" => Validation / BadAttachment {
        phrases: "file is not allowed|file type is not allowed|file type is not permitted|invalid file type|\
            invalid file format|too many files|file is empty|document is empty|content is empty|cannot load document|\
            cannot extract text|no text could be extracted|file could not be read,|file could not be opened|文件格式|\
            文件类型",
        terms: [(FILE, other::FILE), (TOO_MUCH, UNSUPPORTED, UNREADABLE, "maximum size|tamaño máximo|tamanho máximo")],
        within: 5,
    } "The file is too large";

    "parameter.tools" => Validation / UnsupportedParameter {
        terms: ["tools|functions|function name|tool name|schema", "invalid|too long|must be unique|\
            does not match pattern|too many|maximum"],
        within: 4,
        needs_clues: [Provider, Status(400)],
        veto_clues: [OrdinaryRefusal, ServerFault],
    } "OpenAI: Invalid 'tools[3].function.name': string does not match pattern";
    "parameter.invalid" => Validation / UnsupportedParameter {
        phrases: "does not match pattern|unknown field|unknown name|additional properties",
        terms: ["parameter|param|参数", (INVALID, "missing|错误")],
        within: 5,
        needs_clues: [Provider, Zhipu(1210)],
        veto_terms: "internal error|messages",
        veto_clues: [Rpc, FieldIssue],
    } "DeepSeek: the parameter n is not valid";
};
