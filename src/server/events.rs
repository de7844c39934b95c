//! Makes one whole event safe. Its framing reaches the client as it was.

use super::Settings;
use super::answer::without_cut_word;
use super::data::{MAX_TEXT_BYTES, Scanner, Strength};
use super::ending::Ending;
use super::incident::{Incident, Origin};
use super::keys;
use super::rewrite::Rewriter;
use super::text::{self, offset};
use crate::base::json::Json;
use crate::base::text::{boundary, part};
use crate::decode::{Evidence, frame};
use crate::protocols::packets::{Framing, Packet, sse_lines};
use crate::protocols::tables::{COMMON, PROTOCOLS, common};
use crate::protocols::{self, Event, Failure, Meaning};
use crate::{Kind, Notice};

/// Where events come from, which says how much their shapes may be trusted.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Stream,
    /// A plain text can report a failed step.
    Socket,
    /// A JSON body that the app made. It is an error only if it shows its protocol.
    OwnDocument,
}

pub struct Events {
    pub source: Source,
    pub scanner: Scanner,
    pub ending: Ending,
    /// Each with the event as it came.
    pub incidents: Vec<(String, Incident)>,
    has_failed: bool,
}

impl Events {
    pub fn new(source: Source, ending: Ending) -> Self {
        Self { source, scanner: Scanner::new(Strength::Nothing), ending, incidents: Vec::new(), has_failed: false }
    }

    pub fn push(&mut self, settings: &Settings, bytes: &[u8], output: &mut Vec<u8>) {
        if bytes.is_empty() {
            return;
        }
        // Clients read past a byte that is no UTF-8, so it must not hide an error.
        let event = std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
        let Some(packet) = Packet::of(&event) else { return self.push_text(settings, &event, bytes, output) };
        let reading = protocols::read(packet.event());
        let failure = reading.failure.filter(|failure| self.is_known(failure, &packet));
        let is_fatal = failure.is_some_and(|it| matches!(it.meaning, Meaning::Error | Meaning::RunError));
        self.ending.read(&packet, reading.is_end || is_fatal, reading.has_finish);

        let place = |it: Failure| Some((offset(it.subject.source(), &event)?, it.meaning == Meaning::FailedStep));
        // A failed finish or a list of errors says nothing of the answer beside it. A lone `detail` in a body is a remark.
        let is_partial =
            |it: &Failure| it.meaning != Meaning::FailedStep && Event::of(it.subject).find(common::LISTED).is_some();
        let marked = reading.failure.filter(|it| it.meaning != Meaning::FailedFinish && !is_partial(it));
        let marked = marked.filter(|_| failure.is_some() || self.source != Source::OwnDocument);
        self.scanner.failure = marked.and_then(place).filter(|_| event.len() == bytes.len());

        let mut payload = None;
        if let Some(failure) = failure.filter(|it| it.meaning != Meaning::FailedFinish || !self.has_failed) {
            let incident = self.incident(settings, failure, packet.framing);
            self.has_failed |= failure.meaning != Meaning::FailedStep;
            if !matches!(failure.meaning, Meaning::FailedStep | Meaning::FailedFinish) {
                let protocol = &PROTOCOLS[failure.protocol];
                (self.scanner.keeps, self.scanner.failure) = (protocol.keeps, None);
                payload = Some(Rewriter::new(settings, &incident, protocol, &packet.payload).rewrite(failure.subject));
            }
            self.incidents.push((event.to_string(), incident));
        }
        let is_named_so = marked.is_some_and(|it| !it.subject.is_container());
        if payload.is_none() && (is_named_so || text::opens_as_error(packet.payload.as_bytes())) {
            payload = Some(settings.credentials.sanitize(&packet.payload).into()).filter(|it| *it != packet.payload);
        }
        if payload.is_none() && reading.failure.is_none() && !keys::may_tell_of_failure(bytes) {
            return output.extend_from_slice(bytes);
        }
        let reframed = payload.map(|payload| reframe(&event, &packet, &payload));
        self.scanner.push(settings, reframed.as_ref().map_or(bytes, String::as_bytes), true, output);
    }

    fn push_text(&mut self, settings: &Settings, event: &str, bytes: &[u8], output: &mut Vec<u8>) {
        if self.source == Source::Socket && frame::is_failed_step(event) {
            let incident = settings.incident(&Evidence::of_text(event), event, Origin::Upstream);
            self.incidents.push((event.to_owned(), incident));
            text::hide(&settings.own.sanitizer, bytes, output);
        } else if text::opens_as_error(bytes) {
            text::hide(&settings.credentials, bytes, output);
        } else {
            self.scanner.push(settings, bytes, true, output);
        }
    }

    /// A field named `error` in other data is no reason to change it.
    fn is_known(&self, failure: &Failure, packet: &Packet) -> bool {
        let has = |pattern: &str| packet.event().find(pattern).is_some();
        match self.source {
            Source::OwnDocument => {
                PROTOCOLS.iter().flat_map(|it| it.signature).any(|it| has(it.pattern)) && failure.protocol != COMMON
            }
            _ => failure.protocol != COMMON || has(common::DECLARED),
        }
    }

    fn incident(&self, settings: &Settings, failure: Failure, framing: Framing) -> Incident {
        // An error may stand after a megabyte of answer.
        let subject = failure.subject.get("error").filter(|_| failure.subject.source().len() > MAX_TEXT_BYTES);
        let source = subject.unwrap_or(failure.subject).source();
        let end = boundary(source, MAX_TEXT_BYTES);
        let source = if end < source.len() { without_cut_word(part(source, 0, end)) } else { source };
        let evidence = frame::evidence_of(Failure { subject: Json::new(source), ..failure }, framing);
        let mut incident = settings.incident(&evidence, source, settings.origin_of_events());
        // The client is still reading, so mere words such as "context canceled" do not show that it asked to stop.
        let Notice { kind, code, is_apps_own, .. } = &incident.notice;
        if *kind == Kind::Cancelled && code.is_none() && !is_apps_own && evidence.declared.is_none() {
            settings.blame_server(&mut incident, true);
        }
        incident
    }
}

/// `event` with another payload. Its comments, unknown fields and further arguments go, since they may say more.
fn reframe(event: &str, packet: &Packet, payload: &str) -> String {
    if packet.framing != Framing::Sse {
        let Some(start) = offset(&packet.payload, event) else { return event.to_owned() };
        let rest = part(event, start + packet.payload.len(), event.len());
        let rest = if packet.framing == Framing::SocketIo && rest.contains(']') { "]" } else { rest };
        return [part(event, 0, start), payload, rest].concat();
    }
    let mut output = String::new();
    let mut payload = Some(payload);
    for line in sse_lines(event) {
        if line.is_data() {
            let start = offset(line.value, line.source).unwrap_or(line.source.len());
            let (prefix, line_end) =
                (part(line.source, 0, start), part(line.source, start + line.value.len(), line.source.len()));
            let separator = [if line_end.is_empty() { "\n" } else { line_end }, prefix].concat();
            output.extend(
                payload.take().map(|payload| [prefix, &text::replace(payload, "\n", &separator), line_end].concat()),
            );
        } else if matches!(line.field, "event" | "id" | "retry") || line.source.trim_ascii().is_empty() {
            output.push_str(line.source);
        }
    }
    output
}
