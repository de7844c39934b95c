//! The decisions of the npm package's dispatcher.

use super::engine::Engine;
use super::input::Input;
use super::results::{JsNotice, to_js};
use crate::base::json::Json;
use crate::base::model::{Action, Channel, Kind, RunState};
use crate::base::to_json::to_json;
use crate::decode::{ErrorScope, frame};
use crate::dispatch::route::{self, Arrival};
use crate::notice::Notice;
use crate::notice::advice::Topic;
use crate::notice::explain::ExplainContext;
use crate::sanitize::stack::{StackFrame, own_frames};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// The most characters of a report's excerpt.
const EXCERPT_LENGTH: usize = 2000;

/// What a frame turned out to be.
#[wasm_bindgen]
pub enum Found {
    Nothing,
    /// `announcedState` gives it.
    State,
    /// `Engine.route` takes it from here.
    Error,
}

#[wasm_bindgen]
impl Input {
    /// Reads the frame in the buffer, and keeps what it finds for the next call.
    #[wasm_bindgen(js_name = readFrame)]
    pub fn read_frame(&mut self, length: usize) -> Found {
        let reading = frame::read(self.text(length));
        let found = match (&reading.evidence, reading.state) {
            (Some(_), _) => Found::Error,
            (None, Some(_)) => Found::State,
            (None, None) => return Found::Nothing,
        };
        self.reading = reading;
        found
    }

    #[wasm_bindgen(js_name = announcedState)]
    pub fn announced_state(&self) -> Option<String> {
        self.reading.state.map(|state| state.name().to_owned())
    }

    /// The same for a flattened value that is known to be an error.
    #[wasm_bindgen(js_name = readError)]
    pub fn read_error(&mut self, length: usize) {
        self.reading = frame::Reading::default();
        self.reading.evidence = Some(self.evidence(length).into());
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Routed<'a> {
    state: &'a str,
    notice: JsNotice<'a>,
    topic: Option<&'a str>,
    is_redundant: bool,
    msg_id: &'a str,
    source: &'a str,
    /// As JSON.
    metadata: String,
    stack: Vec<StackFrame>,
    excerpt: Option<&'a str>,
}

#[wasm_bindgen]
impl Engine {
    /// Routes the error that `input` has just read. `js/dispatch/route.ts` has the types of the JSON and of the result.
    pub fn route(&self, input: &mut Input, length: usize, call: &str, context: &str) -> JsValue {
        let (call, context, sanitizer) = (Json::new(call), Json::new(context), &self.0.sanitizer);
        let reading = std::mem::take(&mut input.reading);
        let evidence = reading.evidence.unwrap_or_default();
        let current = RunState::from_name(&call.get_text("state")).unwrap_or(RunState::Idle);
        let mut arrival = match &*call.get_text("via") {
            "task" => Arrival::Task,
            "replay" => Arrival::Replay,
            via => Channel::from_name(via).map_or(Arrival::Frame { announced: reading.state }, Arrival::Shown),
        };
        let mut notice = if let Some(words) = call.get("words") {
            let notice = in_own_words(self, words);
            arrival = Arrival::Shown(notice.channel);
            notice
        } else {
            let (date_ms, is_past) = (Some(js_sys::Date::now()), arrival == Arrival::Replay);
            self.0.notice(&evidence, ExplainContext { date_ms, is_past, ..ExplainContext::of(input.text(length)) })
        };
        let state = route::route(&mut notice, &evidence, arrival, current);
        let msg_id = context.get_text("msgId");
        let is_cut = notice.details.as_ref().is_some_and(|details| details.ends_with("..."));
        let excerpt = evidence.message().filter(|_| is_cut).and_then(|text| sanitizer.excerpt(text, EXCERPT_LENGTH));
        to_js(&Routed {
            state: state.name(),
            notice: JsNotice(&notice),
            topic: notice.topic.name(),
            is_redundant: route::is_redundant(&notice, &evidence, arrival, current),
            msg_id: &sanitizer.sanitize(if msg_id.is_empty() { &evidence.msg_id } else { &msg_id }),
            source: &sanitizer.sanitize(&context.get_text("source")),
            metadata: to_json(&sanitizer.scrub("", context.get("metadata").unwrap_or(Json::new("{}")))),
            stack: own_frames(sanitizer, &call.get_text("stack")),
            excerpt: excerpt.as_deref(),
        })
    }
}

/// The notice of `dispatcher.show`.
fn in_own_words(engine: &Engine, words: Json) -> Notice {
    let kind = Kind::from_name(&words.get_text("kind"));
    let usual = engine.0.advice(kind.unwrap_or(Kind::Unknown), Topic::Kind, ErrorScope::App, None);
    let own = |name: &str| Some(words.get_text(name).into_owned()).filter(|text| !text.is_empty());
    Notice {
        title: own("title").unwrap_or(usual.title),
        message: own("message").unwrap_or(usual.message),
        // Without a kind, nothing says that trying again would help.
        action: Action::from_name(&words.get_text("action")).or(kind.and(usual.action)),
        channel: Channel::from_name(&words.get_text("channel")).unwrap_or(usual.channel),
        topic: Topic::AppsOwn,
        ..usual
    }
}
