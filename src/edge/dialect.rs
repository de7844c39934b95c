//! Which protocol a stream speaks, so that an error at its end can be one that its client accepts.

use crate::base::json::Json;
use crate::base::text::Text;
use crate::base::words::{Words, words};
use crate::protocols::packets::{self, Packet};

/// A protocol shows in its first events, and only their start is read.
const MAX_EVENTS: u32 = 8;
const MAX_EVENT_BYTES: usize = 2 << 10;

const UI_MESSAGE_TYPES: Words = words!("start-step text-start reasoning-start tool-input-start tool-input-available");
const AG_UI_TYPES: Words =
    words!("RUN_STARTED STEP_STARTED TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT TEXT_MESSAGE_CHUNK");
const LANGGRAPH_EVENTS: Words = words!("metadata values updates messages tasks debug checkpoints events custom data");

#[derive(Clone, PartialEq, Debug)]
pub enum Dialect {
    /// OpenAI's chat, Anthropic's, and whatever is not known.
    Common,
    /// The AI SDK's, from its version 5.
    UiMessages,
    /// The AI SDK's, before.
    DataStream,
    AgUi,
    /// OpenAI's.
    Responses {
        next_sequence_number: u32,
    },
    LangGraph,
    Ollama,
    /// MCP and A2A. `id` is the call's, as JSON.
    JsonRpc {
        id: Option<String>,
    },
}

pub struct Listener {
    pub dialect: Dialect,
    events: u32,
}

impl Listener {
    /// Knows what the names of the request's and the response's headers tell.
    pub fn new(headers: &[String]) -> Self {
        let dialect = headers.iter().find_map(|name| match name.as_str() {
            "x-vercel-ai-ui-message-stream" => Some(Dialect::UiMessages),
            "x-vercel-ai-data-stream" => Some(Dialect::DataStream),
            "mcp-session-id" | "mcp-protocol-version" => Some(Dialect::JsonRpc { id: None }),
            _ => None,
        });
        Self { dialect: dialect.unwrap_or(Dialect::Common), events: 0 }
    }

    pub fn hear(&mut self, event: &[u8]) {
        let has_more_to_learn = match self.dialect {
            Dialect::Common => self.events < MAX_EVENTS,
            Dialect::Responses { .. } | Dialect::JsonRpc { id: None } => true,
            _ => false,
        };
        if !has_more_to_learn {
            return;
        }
        let start = Text(event).slice(0, MAX_EVENT_BYTES).utf8_chunks().next().map_or("", |chunk| chunk.valid());
        if is_data_stream(Text(event)) {
            self.dialect = Dialect::DataStream;
        }
        packets::for_each(start, &mut |packet| {
            self.events = self.events.saturating_add(1);
            if let Some(dialect) = self.dialect_of(&packet) {
                self.dialect = dialect;
            }
        });
    }

    fn dialect_of(&self, packet: &Packet) -> Option<Dialect> {
        let value = Json::new(&packet.payload);
        let kind = value.get("type").map_or("", Json::label);
        // LangGraph's `messages/partial` and `updates|subgraph`
        let name = packet.name.split(['/', '|']).next().unwrap_or_default();
        let is_bare_start =
            || value.entries().all(|(key, _)| words!("type messageId messageMetadata").contains(key.label()));
        Some(if value.get("jsonrpc").is_some() {
            // A request of the server's has an id of its own. MCP's SDKs use a call's id as its progress token.
            let progress_token = value.get("params").and_then(|params| params.get("progressToken"));
            let id = if value.get("method").is_some() { progress_token } else { value.get("id") };
            Dialect::JsonRpc { id: id.map(|id| id.source().to_owned()) }
        } else if kind.starts_with("response.") {
            let last = value.get_number("sequence_number").map(|number| (number as u32).saturating_add(1));
            Dialect::Responses { next_sequence_number: last.unwrap_or(self.events) }
        } else if self.dialect != Dialect::Common {
            return None;
        } else if LANGGRAPH_EVENTS.contains(name) {
            Dialect::LangGraph
        } else if AG_UI_TYPES.contains(kind) && !kind.bytes().any(|byte| byte.is_ascii_lowercase()) {
            Dialect::AgUi
        } else if UI_MESSAGE_TYPES.contains(kind) && kind.contains('-')
            || kind == "text-delta" && value.get("delta").is_some()
            || kind.starts_with("data-")
            || kind == "start" && is_bare_start()
        {
            Dialect::UiMessages
        } else if value.get("done").is_some() && value.get("model").is_some() {
            Dialect::Ollama
        } else {
            return None;
        })
    }
}

/// `0:"Hello"` or `f:{"messageId":…}`
pub fn is_data_stream(line: Text) -> bool {
    matches!(
        line.0,
        [b'0' | b'3' | b'g', b':', b'"', ..] | [b'2' | b'8', b':', b'[', ..] | [b'9' | b'a'..=b'k', b':', b'{', ..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_dialect_by_its_first_events() {
        for (event, dialect) in [
            (r#"data: {"type":"start","messageId":"a"}"#, Dialect::UiMessages),
            (r#"data: {"type":"start","chat":"a"}"#, Dialect::Common),
            (r#"f:{"messageId":"a"}"#, Dialect::DataStream),
            (r#"data: {"type":"RUN_STARTED"}"#, Dialect::AgUi),
            (
                r#"data: {"type":"response.created","sequence_number":4}"#,
                Dialect::Responses { next_sequence_number: 5 },
            ),
            ("event: updates|inner\ndata: {}", Dialect::LangGraph),
            (r#"{"model":"a","done":false}"#, Dialect::Ollama),
            (r#"data: {"jsonrpc":"2.0","id":"a","result":{}}"#, Dialect::JsonRpc { id: Some(r#""a""#.into()) }),
            (r#"data: {"jsonrpc":"2.0","id":1,"method":"ping"}"#, Dialect::JsonRpc { id: None }),
            ("event: message_start\ndata: {\"type\":\"message_start\"}", Dialect::Common),
        ] {
            let mut listener = Listener::new(&[]);
            [": ping\n", event, "data: {}\n\n"].iter().for_each(|event| listener.hear(event.as_bytes()));
            assert_eq!(listener.dialect, dialect, "{event}");
        }
    }
}
