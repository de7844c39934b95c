//! Unwraps an error, whatever it came in, into evidence. What the evidence means is left to `classify`.
//!
//! There is no parser for any vendor. `frame` says whether a frame is an error, by structure alone; `fields` and
//! `prose` gather from the places that carry evidence, and never read those that echo the user or the model.

mod clue;
mod code;
mod declaration;
mod echo;
mod fields;
pub mod frame;
mod headers;
mod html;
mod log;
mod prose;
mod status;
pub mod wait;

pub use clue::Clue;
pub use code::{Code, Origin};
pub use declaration::Declaration;
pub use fields::{Role, role};

use crate::base::json::Json;
use crate::base::model::{Defaults, Kind, is_same_name};
use crate::base::text::Text;
use wait::WaitSource;

/// Longer frames are refused unread.
pub const MAX_FRAME_BYTES: usize = 32 << 20;

/// Bounds the work on one error: fields and nested texts past this many are not read.
const MAX_PARTS: usize = 512;

/// Codes past this many are not kept.
const MAX_CODES: usize = 128;

/// A wait this long is for an allowance to renew, not for a burst to pass.
const LONG_WAIT_MS: u32 = 3_600_000;

/// In [`Evidence::prose`]. A message has line breaks of its own.
pub const END_OF_MESSAGE: u8 = 0;

/// Where an error happened.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum ErrorScope {
    #[default]
    App,
    Conversation,
    /// In a tool's result. The run goes on.
    Tool,
}

/// How much a text says among the fields of one object, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prominence {
    /// One name, such as `service_offline`.
    Code,
    Summary,
    Error,
    Message,
}

/// Where a text stands. Of two messages, the one in the greater place is the better to show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    depth: usize,
    prominence: Prominence,
}

impl Place {
    const fn at(depth: usize) -> Self {
        Self { depth, prominence: Prominence::Error }
    }
}

/// Raw facts about one error. Nothing here is safe to show, so it has no `Debug` and no `Serialize`.
#[derive(Default)]
pub struct Evidence {
    pub scope: ErrorScope,
    /// Outermost first.
    pub codes: Vec<Code>,
    clues: Vec<Clue>,
    /// The error's own words, without what it quotes. Each message ends in [`END_OF_MESSAGE`].
    pub prose: String,
    /// The innermost readable message.
    message: Option<(Place, String)>,
    /// The outermost HTTP error status.
    pub status: Option<u16>,
    inner_status: Option<u16>,
    wait: Option<(WaitSource, u32)>,
    /// A header's time that came without a `Date` to measure it from, in milliseconds since 1970.
    wait_until: Option<(WaitSource, f64)>,
    pub request_id: Option<String>,
    /// The chat message that the error belongs to.
    pub msg_id: String,
    /// The verdict of a softland on the server.
    pub declared: Option<Declaration>,
    /// The app meant the message for its users.
    pub is_exposed: bool,
    /// The JSON object whose values fill the words of an app's own error.
    pub params: String,
    /// A field gave the status, so it is no status of another service that a message passes on.
    pub has_status_field: bool,
    /// It came in a server's frame or traceback.
    is_relayed: bool,
    /// What is being read stands where a server may have echoed it, so it declares nothing, and its codes are
    /// only words.
    may_be_echoed: bool,
    parts: usize,
}

impl Evidence {
    /// Reads a value that is known to be an error.
    pub fn of_value(value: Json) -> Self {
        if let Some(text) = value.string() {
            return Self::of_text(&text);
        }
        let found = frame::inspect(value).error;
        Self::gather(found.map_or(ErrorScope::App, |(_, scope)| scope), &|evidence| match found {
            Some((error, _)) if !fields::is_thrown(value) => evidence.read_sent(error),
            _ if value.is_container() => evidence.read_value(value, 0),
            _ => evidence.read_status(value.source()),
        })
    }

    /// Reads a text that is known to be an error.
    pub fn of_text(text: &str) -> Self {
        let as_prose = || Self::gather(ErrorScope::App, &|evidence| evidence.read_text(text, Place::at(0)));
        frame::read(text).evidence.map_or_else(as_prose, |evidence| *evidence)
    }

    pub fn too_large() -> Self {
        let mut evidence = Self { clues: vec![Clue::TooLarge], ..Self::default() };
        evidence.add_code("input_too_large", Origin::Field);
        evidence.offer_message(Place::at(0), crate::sanitize::Rule::TooLarge.placeholder());
        evidence
    }

    /// Whether a marker is in its place shows only once all is read. If it is not, all is read again without it.
    fn gather(scope: ErrorScope, read: &dyn Fn(&mut Self)) -> Self {
        let mut evidence = Self { scope, ..Self::default() };
        read(&mut evidence);
        let is_in_place = |it: &Declaration| {
            let is_costly = matches!(it.kind, Kind::SessionExpired | Kind::Cancelled);
            it.is_confirmed || evidence.status.is_none() && (!is_costly || it.reference.is_some())
        };
        let is_in_tool = evidence.scope == ErrorScope::Tool;
        if let Some(doubted) = evidence.declared.take_if(|it| is_in_tool || !is_in_place(it)) {
            evidence = Self { scope, may_be_echoed: true, ..Self::default() };
            read(&mut evidence);
            // To hold a retry back costs little, so that much is believed.
            if !is_in_tool && !doubted.retryable.unwrap_or(Defaults::of(doubted.kind, doubted.reason).retryable) {
                evidence.add_clue(Clue::NoRetry);
            }
        }
        if let Some(declared) = &mut evidence.declared {
            evidence.request_id = declared.reference.take().or(evidence.request_id);
            let wait_ms = declared.wait_ms;
            evidence.offer_wait(WaitSource::Header, wait_ms);
        }
        evidence
    }

    /// Reads the error in a frame.
    fn read_sent(&mut self, error: Json) {
        self.read_value(error, 0);
        self.is_relayed |= !fields::is_thrown(error) && !self.has(Clue::Closed) && !self.has(Clue::BrowserEvent);
    }

    pub fn clues(&self) -> Vec<Clue> {
        let mut clues = self.clues.clone();
        if let Some(status) = self.telling_status() {
            clues.extend([
                Clue::Status(status.into()),
                if status < 500 { Clue::ClientFault } else { Clue::ServerFault },
            ]);
        }
        if self.telling_status() != self.status {
            clues.push(Clue::WrappedStatus);
        }
        match self.wait {
            Some((_, LONG_WAIT_MS..)) => clues.push(Clue::LongWait),
            Some(_) => clues.push(Clue::ShortWait),
            None => {}
        }
        clues
    }

    /// Servers wrap another's failure in a plain 400 or 500, so a status inside one of those tells more.
    pub fn telling_status(&self) -> Option<u16> {
        self.inner_status.filter(|_| matches!(self.status, Some(400 | 500))).or(self.status)
    }

    pub fn has(&self, clue: Clue) -> bool {
        self.clues.contains(&clue)
    }

    /// The innermost code that is `wanted` in one of its forms.
    pub fn find_code(&self, wanted: &str) -> Option<&Code> {
        self.codes.iter().rfind(|code| code.forms().iter().any(|form| is_same_name(form, wanted)))
    }

    fn has_code(&self, code: &str) -> bool {
        self.find_code(code).is_some()
    }

    /// A graph that stops to ask a person raises an error value, though nothing has failed.
    pub fn is_interrupt(&self) -> bool {
        self.has_code("GraphInterrupt") || self.has_code("NodeInterrupt") || self.prose.starts_with("graph interrupted")
    }

    /// A tool failed, a socket closed, or a realtime session refused one event. None of these ends the run.
    pub fn spares_the_run(&self) -> bool {
        self.scope == ErrorScope::Tool
            || self.has(Clue::Closed)
            || self.has(Clue::Realtime)
            || self.has(Clue::Survivable)
    }

    /// OpenHands has given up on a rate limit, and will not go on by itself.
    pub fn has_stopped_retrying(&self) -> bool {
        self.has_code("AGENT_RATE_LIMITED_STOPPED_MESSAGE")
    }

    /// Whether it shows that it happened on a server.
    pub fn is_remote(&self) -> bool {
        self.is_relayed || self.status.is_some() || self.declared.is_some()
    }

    pub fn message(&self) -> Option<&str> {
        self.message.as_ref().map(|(_, message)| message.as_str())
    }

    /// How long the server asked to wait, and whether that is surely meant: it is in a header, or it is long. A daily
    /// cap's body may carry a short delay that would not help.
    pub fn wait_ms(&self, now_ms: Option<f64>) -> Option<(u32, bool)> {
        let dated = self.wait_until.zip(now_ms).map(|((source, until), now_ms)| (source, wait::round(until - now_ms)));
        let (source, wait_ms) = dated.filter(|dated| self.wait.is_none_or(|it| dated.0 < it.0)).or(self.wait)?;
        Some((wait_ms, source <= WaitSource::Header || wait_ms >= LONG_WAIT_MS))
    }

    /// Counts one more part, and says whether it may be read.
    fn may_read(&mut self, depth: usize) -> bool {
        self.parts += 1;
        self.parts <= MAX_PARTS && depth < crate::base::json::MAX_DEPTH
    }

    fn add_clue(&mut self, clue: Clue) {
        if !self.has(clue) {
            self.clues.push(clue);
        }
    }

    fn add_code(&mut self, spelling: &str, origin: Origin) {
        self.add_code_as(spelling, origin, origin != Origin::Incidental);
    }

    fn add_code_as(&mut self, spelling: &str, origin: Origin, is_name: bool) {
        if (1..=128).contains(&spelling.len()) && self.codes.len() < MAX_CODES {
            let origin = if self.may_be_echoed && origin == Origin::Field { Origin::Message } else { origin };
            let mut code = Code { spelling: spelling.to_owned(), origin, is_name };
            // `Error` and `type: "error"` name nothing.
            code.is_name &= !matches!(code.forms(), [.., ""]);
            self.codes.push(code);
        }
    }

    /// Takes three digits from 400 to 599 as an HTTP status.
    fn read_status(&mut self, digits: &str) {
        if let Some(status) = as_status(digits) {
            self.status = self.status.or(Some(status));
            if status != 500 && (status != 400 || self.inner_status.is_none()) {
                self.inner_status = Some(status);
            }
            self.add_code(digits, Origin::Incidental);
        }
    }

    fn offer_message(&mut self, place: Place, message: &str) {
        if self.message.as_ref().is_some_and(|(best, _)| place <= *best) {
            return;
        }
        let text = Text(message.as_bytes());
        // OpenHands repeats a status id as its message.
        let is_id = message.contains('$') && !text.0.iter().any(u8::is_ascii_lowercase);
        let is_readable = text.0.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
            && text.find(0, text.len(), "[object object]").is_none()
            && !matches!(message, "[circular]" | "[binary]");
        if is_readable && !is_id {
            self.message = Some((place, message.to_owned()));
        }
    }

    fn offer_wait(&mut self, source: WaitSource, wait_ms: Option<u32>) {
        if let Some(wait_ms) = wait_ms
            && self.wait.is_none_or(|(best, _)| source < best)
        {
            self.wait = Some((source, wait_ms));
        }
    }
}

pub fn as_status(digits: &str) -> Option<u16> {
    let text = Text(digits.as_bytes());
    let number = (text.after_digits(0) == Some(3) && digits.len() == 3).then(|| text.number(0, 3))?;
    (400..600).contains(&number).then_some(number as u16)
}
