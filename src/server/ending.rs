//! The last event of a stream that broke off. One that merely stopped could pass for a finished answer.

use super::incident::Incident;
use super::{problem, text};
use crate::base::json::Json;
use crate::base::text::pieces;
use crate::base::to_json::{Object, Raw, to_json};
use crate::protocols::Event;
use crate::protocols::index::Index;
use crate::protocols::packets::{Framing, Packet};
use crate::protocols::table::Protocol;
use crate::protocols::tables::{COMMON, PROTOCOLS};
use std::sync::OnceLock;

/// A protocol shows in its first events.
const MAX_TELLING_EVENTS: usize = 8;

/// What a stream has shown so far.
#[derive(Default)]
pub struct Ending {
    pub protocol: Option<&'static Protocol>,
    events: usize,
    pub framing: Option<Framing>,
    recalled: Option<String>,
    /// Its last event was its end or a fatal error, so a break loses nothing.
    pub is_over: bool,
    /// It says where to go on, so its client reconnects after a break, but not after an error event.
    pub is_resumable: bool,
    /// Its protocol has promised an end, and no choice has finished since.
    awaits_end: bool,
}

/// The first protocol whose signature the event has.
fn protocol_of(event: Event) -> Option<&'static Protocol> {
    static INDEX: OnceLock<(Index, Vec<(&Protocol, &str)>)> = OnceLock::new();
    let (index, signs) = INDEX.get_or_init(|| {
        let (mut index, mut all) = (Index::default(), Vec::new());
        for protocol in PROTOCOLS {
            for sign in protocol.signature {
                index.add(sign.pattern, all.len());
                all.push((protocol, sign.pattern));
            }
        }
        (index, all)
    });
    let mut candidates = index.candidates(event).into_iter().map(|number| signs[number]);
    candidates.find(|(_, pattern)| event.find(pattern).is_some()).map(|(protocol, _)| protocol)
}

impl Ending {
    /// Learns the protocol from an event, from the request's body, or from headers as one object.
    pub fn recognise(&mut self, event: Event) {
        self.protocol = self.protocol.or_else(|| protocol_of(event));
        self.recall(event);
    }

    fn recall(&mut self, event: Event) {
        let found = self.protocol.into_iter().flat_map(|it| it.recalls).find_map(|sign| event.find(sign.pattern));
        if let Some(found) = found.filter(|found| !found.value.is_container() && found.value.source().len() <= 128) {
            self.recalled = Some(found.value.source().to_owned());
        }
    }

    /// `is_last` says that the event is an end or a fatal error.
    pub fn read(&mut self, packet: &Packet, is_last: bool, has_finish: bool) {
        let event = packet.event();
        self.is_resumable |= packet.has_id;
        if packet.name.is_empty() && packet.payload.is_empty() {
            return;
        }
        self.framing = self.framing.or(Some(packet.framing));
        self.events += 1;
        if self.events <= MAX_TELLING_EVENTS {
            self.recognise(event);
            let promises = self.protocol.map_or(&[][..], |it| it.promises_end);
            self.awaits_end |= promises.iter().any(|sign| event.find(sign.pattern).is_some());
        } else {
            self.recall(event);
        }
        self.awaits_end &= !has_finish;
        if is_last || event.payload.source() == "[DONE]" {
            self.is_over = true;
        } else if self.is_over {
            // An agent's stream may hold several answers.
            self.is_over = !PROTOCOLS.iter().flat_map(|it| it.starts).any(|sign| event.find(sign.pattern).is_some())
                && event.find("choices|candidates").is_none();
        }
    }

    /// Whether a clean close now would pass half an answer off as whole.
    pub fn is_unfinished(&self) -> bool {
        self.awaits_end && !self.is_over && !self.is_resumable
    }

    /// The name and the payload of an event that tells of `incident`.
    pub fn last_event(&self, incident: &Incident) -> (&'static str, String) {
        let last_event = &self.protocol.unwrap_or(&PROTOCOLS[COMMON]).last_event;
        let recalled = self.recalled.as_deref().unwrap_or("null");
        let mut parts = pieces(last_event.data, b'$');
        let mut data = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|it: char| it.is_ascii_lowercase());
            data += &match part.strip_suffix(rest).unwrap_or_default() {
                "message" => to_json(&incident.marked_message(true)),
                "code" => to_json(&incident.code()),
                "reference" => to_json(&incident.reference),
                "recalled" => recalled.to_owned(),
                "next" => to_json(&(Json::new(recalled).number().map_or(self.events as f64, |last| last + 1.0) as u32)),
                _ => to_json(&Object(&[
                    // Where the event has a message of its own, SDKs pass nothing but this one on.
                    ("message", &incident.marked_message(text::contains(last_event.data, "$message"))),
                    ("type", &incident.outward.kind.name()),
                    ("code", &incident.code()),
                    ("reference", &incident.reference),
                    ("cause", &problem::cause(incident).as_deref().map(Raw)),
                ])),
            };
            data += rest;
        }
        (last_event.name, data)
    }
}
