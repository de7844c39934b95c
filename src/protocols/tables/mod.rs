//! One table for each protocol. To add one, write its file and list it here.

mod a2a;
mod ag_ui;
mod ai_sdk;
mod anthropic;
mod bedrock;
mod cohere;
pub mod common;
mod gemini;
mod langgraph;
mod mcp;
mod mistral;
mod ollama;
mod openai_chat;
mod openai_realtime;
mod openai_responses;
mod openhands;

use super::table::Protocol;

/// In order of precedence. A framework comes before the providers, since its data may hold their events.
pub const PROTOCOLS: &[Protocol] = &[
    langgraph::PROTOCOL,
    ag_ui::PROTOCOL,
    ai_sdk::PROTOCOL,
    a2a::PROTOCOL,
    mcp::PROTOCOL,
    openhands::PROTOCOL,
    cohere::PROTOCOL,
    mistral::PROTOCOL,
    openai_realtime::PROTOCOL,
    openai_responses::PROTOCOL,
    anthropic::PROTOCOL,
    gemini::PROTOCOL,
    bedrock::PROTOCOL,
    openai_chat::PROTOCOL,
    ollama::PROTOCOL,
    common::PROTOCOL,
];

/// The place of the table for marks that belong to no protocol.
pub const COMMON: usize = PROTOCOLS.len() - 1;
