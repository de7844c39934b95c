//! Gathers the evidence of a frame that the protocols' tables call an error.

use super::{Clue, ErrorScope, Evidence, MAX_FRAME_BYTES, Place};
use crate::base::json::Json;
use crate::base::model::RunState;
use crate::base::text::{LINE, Text, trim};
use crate::base::words::words;
use crate::protocols::packets::{self, Framing};
use crate::protocols::{self, Event, Failure, Meaning};

/// What a frame holds.
#[derive(Default)]
pub struct Reading {
    /// Of its first error. It is boxed, so that an ordinary frame does not pay for moving it.
    pub evidence: Option<Box<Evidence>>,
    /// The last state that it announces.
    pub state: Option<RunState>,
}

pub fn read(frame: &str) -> Reading {
    if frame.len() > MAX_FRAME_BYTES {
        return Reading { evidence: Some(Evidence::too_large().into()), state: None };
    }
    let mut reading = Reading::default();
    let is_framed = packets::for_each(frame, &mut |packet| {
        let protocols::Reading { failure, state, .. } = protocols::read(packet.event());
        reading.state = state.or(reading.state);
        if let (None, Some(failure)) = (&reading.evidence, failure) {
            let mut evidence = evidence_of(failure, packet.framing);
            if state == Some(RunState::RateLimited) {
                evidence.add_clue(Clue::RateLimited);
            }
            reading.evidence = Some(evidence.into());
        }
    });
    if !is_framed && is_failed_step(frame) {
        let evidence = Evidence::gather(ErrorScope::App, &|evidence| evidence.read_text(frame, Place::at(0)));
        reading.evidence = Some(evidence.into());
    }
    reading
}

pub fn evidence_of(Failure { meaning, subject, .. }: Failure, framing: Framing) -> Evidence {
    let least =
        if matches!(framing, Framing::Sse | Framing::DataStream) { ErrorScope::Conversation } else { ErrorScope::App };
    let mut evidence = Evidence::gather(scope_of(meaning).max(least), &|evidence| {
        if subject.is_container() || subject.is_string() {
            evidence.read_sent(subject);
        } else {
            evidence.read_text(subject.source(), Place::at(0));
            evidence.is_relayed = true;
        }
    });
    if matches!(meaning, Meaning::SurvivableError | Meaning::FailedStep) {
        evidence.add_clue(Clue::Survivable);
    }
    evidence
}

fn scope_of(meaning: Meaning) -> ErrorScope {
    match meaning {
        Meaning::Error => ErrorScope::App,
        Meaning::FailedStep => ErrorScope::Tool,
        _ => ErrorScope::Conversation,
    }
}

pub struct Finding<'a> {
    /// The value to gather evidence from.
    pub error: Option<(Json<'a>, ErrorScope)>,
}

/// Looks for an error in a value that has no framing.
pub fn inspect(value: Json) -> Finding {
    Finding { error: protocols::read(Event::of(value)).failure.map(|it| (it.subject, scope_of(it.meaning))) }
}

/// OpenManus reports a step as plain text, and a failure by how that text begins.
pub fn is_failed_step(frame: &str) -> bool {
    let text = Text(trim(frame).as_bytes());
    let output = text.after(0, "observed output of cmd ").and_then(|at| text.next_line(text.skip(at, &LINE)));
    text.slice(output.unwrap_or(0), text.len()).starts_with(b"Error: ")
        || text.0.starts_with(b"Terminated: Reached max steps")
}

/// Bedrock's streams send `{"throttlingException": {…}}`.
pub(super) fn is_exception_key(key: &str) -> bool {
    key.len() > 9 && key.ends_with("Exception")
}

/// Whether this names a kind of frame rather than a kind of error.
pub(super) fn is_envelope_label(label: &str) -> bool {
    label.ends_with("Event")
        || words!("error run_error response.failed response.done response.incomplete tool-output-error next text tool")
            .contains(label)
}

pub(super) fn is_close(value: Json) -> bool {
    let is_close_code = value.get_number("code").is_some_and(|code| (1000.0..5000.0).contains(&code));
    is_close_code && (value.get("reason").is_some() || value.get("type").is_some_and(|it| it.label() == "close"))
}
