//! The rule for JSON that is no known protocol's error. It leaves byte for byte, but that credentials and stack traces
//! are hidden, at any depth, in the texts that tell of a failure:
//!
//! - under a key that means an error, such as `err` or `last_error`;
//! - in the `message` beside such a key;
//! - in the message and the outcome of an object that says that it failed, such as `{"status": "error", "data": …}`.
//!
//! A failed tool's words are sanitized in full. The scanner reads each byte once, skips any framing, and can stop
//! between two tokens, so a document of any size streams through it.

use super::Settings;
use super::keys::{Key, key_named};
use super::text::opens_as_error;
use crate::Rule;
use crate::base::json::Json;
use crate::base::text::Text;
use crate::base::to_json::to_json;
use crate::base::words::words;
use crate::protocols::pattern::{is_filled, is_one_of};
use std::borrow::Cow;
use std::ops::Range;

/// The sanitizer is given no longer text, since its memory grows with the text and WebAssembly's never shrinks.
pub const MAX_TEXT_BYTES: usize = 512 << 10;

/// No credential is shorter, with its quotes.
const MIN_TEXT_BYTES: usize = 6;

/// Containers that are deeper count as part of the one around them.
const MAX_CONTAINERS: usize = 128;

/// JSON in a string in JSON in a string is read, and so on up to this many times.
const MAX_LAYERS: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    #[default]
    Nothing,
    /// Credentials and stack traces.
    Credentials,
    Everything,
}

#[derive(Clone, Default)]
struct Container {
    is_object: bool,
    expects_key: bool,
    /// The key of the entry under way. An array's is the one that it stands under.
    key: Key,
    key_range: Range<usize>,
    /// How much to hide in it, because of the keys that it is nested under.
    inherited: Strength,
    /// Where its texts begin in [`Scanner::texts`].
    first_text: usize,
    has_error: bool,
    has_failed: Option<bool>,
    is_tool: bool,
    is_media: bool,
}

struct Candidate {
    range: Range<usize>,
    key_range: Range<usize>,
    /// The key that it stands under, in the innermost container that is still open.
    under: Key,
    strength: Strength,
    /// It is left alone even if an enclosing object says that it failed.
    is_spared: bool,
}

pub struct Scanner {
    /// The first is outside all JSON.
    open: Vec<Container>,
    deeper: usize,
    texts: Vec<Candidate>,
    /// It stopped inside a string that is too long to hold, and whether that is left out.
    long_string: Option<bool>,
    layer: usize,
    /// Where an object opens that the protocols' tables call a failure, and whether it is a step's.
    pub failure: Option<(usize, bool)>,
    /// The `keeps` of the event's protocol.
    pub keeps: &'static str,
}

/// One whole value, with at least this much hidden in all its texts.
pub fn hide<'a>(settings: &Settings, json: &'a str, least: Strength) -> Cow<'a, str> {
    Scanner::new(least).hide(settings, json)
}

impl Scanner {
    pub fn new(least: Strength) -> Self {
        let open = vec![Container { inherited: least, ..Container::default() }];
        Self { open, deeper: 0, texts: Vec::new(), long_string: None, layer: 0, failure: None, keeps: "" }
    }

    pub fn hide<'a>(&mut self, settings: &Settings, json: &'a str) -> Cow<'a, str> {
        let mut output = Vec::new();
        self.push(settings, json.as_bytes(), true, &mut output);
        if output == json.as_bytes() { json.into() } else { String::from_utf8(output).unwrap_or_default().into() }
    }

    /// Adds what may leave to `output`, and returns how many bytes that stands for. The rest are an unfinished string,
    /// and must come again with the next ones. After the last bytes the scanner is as new.
    pub fn push(&mut self, settings: &Settings, bytes: &[u8], is_last: bool, output: &mut Vec<u8>) -> usize {
        let (mut at, mut copied) = (0, 0);
        if let Some(is_left_out) = self.long_string {
            let (end, is_closed) = string_end(bytes, 0, b'"');
            (at, copied) = (end, if is_left_out { end } else { 0 });
            self.long_string = self.long_string.filter(|_| !is_closed);
        }
        let mut end = if self.long_string.is_some() { at } else { bytes.len() };
        while at < end {
            match bytes[at] {
                // Python prints its dicts so.
                quote @ (b'"' | b'\'') if quote == b'"' || self.open.len() > 1 && is_last => {
                    let (string_end, is_closed) = string_end(bytes, at + 1, quote);
                    if !is_closed && !is_last && string_end - at <= MAX_TEXT_BYTES {
                        end = at;
                        break;
                    } else if !is_closed && !is_last {
                        (end, self.long_string) = (string_end, Some(false));
                    }
                    self.read_string(bytes, at..string_end);
                    at = string_end - 1;
                }
                byte @ (b'{' | b'[') => self.enter(byte == b'{', at),
                b'}' | b']' => self.leave(bytes),
                b',' => self.innermost().expects_key = self.innermost().is_object,
                b':' => self.innermost().expects_key = false,
                b't' | b'f' if Text(bytes).has_any(at, "true|false") => self.read_flag(bytes[at] == b't'),
                b'4'..=b'6' if !Text(bytes).before(at).is_ascii_digit() => self.read_number(Text(bytes), at),
                _ => {}
            }
            at += 1;
        }
        // These texts are sent now, so judge them by what has been read of their containers so far.
        (1..self.open.len()).rev().for_each(|depth| self.settle(depth, bytes));
        for text in &self.texts {
            if let Some(safe) = self.safe_text(settings, bytes, text) {
                output.extend_from_slice(&bytes[copied..text.range.start]);
                output.extend_from_slice(safe.as_bytes());
                copied = text.range.end;
                self.long_string = self.long_string.map(|_| copied == end);
            }
        }
        output.extend_from_slice(&bytes[copied..end]);
        self.texts.clear();
        self.open.iter_mut().for_each(|it| (it.first_text, it.key_range) = (0, 0..0));
        if is_last {
            self.open.truncate(1);
            (self.deeper, self.long_string, self.failure, self.keeps) = (0, None, None, "");
        }
        end
    }

    fn innermost(&mut self) -> &mut Container {
        let last = self.open.len() - 1;
        &mut self.open[last]
    }

    fn enter(&mut self, is_object: bool, at: usize) {
        if self.open.len() >= MAX_CONTAINERS {
            // Keys this deep are not tracked, so hide credentials in all of it.
            (self.deeper, self.innermost().inherited) =
                (self.deeper + 1, self.innermost().inherited.max(Strength::Credentials));
            return;
        }
        let (failure, first_text) = (self.failure.filter(|&(start, _)| start == at), self.texts.len());
        let around = self.innermost();
        let container = Container {
            is_object,
            expects_key: is_object,
            key: if is_object { Key::Data } else { around.key },
            inherited: around.demand(),
            first_text,
            has_failed: failure.map(|_| true),
            is_tool: failure.is_some_and(|(_, is_step)| is_step),
            ..Container::default()
        };
        self.open.push(container);
    }

    fn leave(&mut self, bytes: &[u8]) {
        if self.deeper > 0 {
            self.deeper -= 1;
        } else if self.open.len() > 1 {
            self.settle(self.open.len() - 1, bytes);
            self.open.pop();
        }
    }

    /// Applies what a container says of itself to its texts, and hands them to the container around it.
    fn settle(&mut self, depth: usize, bytes: &[u8]) {
        let [.., around, container] = &mut self.open[..=depth] else { return };
        let texts = &mut self.texts[container.first_text..];
        // Most frameworks have no flag for a failed tool.
        let reads_as_failure = || {
            let outcome = texts.iter().find(|text| text.under == Key::Outcome && !text.is_spared);
            outcome.is_some_and(|text| opens_as_error(&bytes[text.range.start + 1..text.range.end]))
        };
        let has_failed =
            container.has_failed.unwrap_or_else(|| container.is_tool && (container.has_error || reads_as_failure()));
        let strength = if container.is_tool && has_failed { Strength::Everything } else { Strength::Credentials };
        for text in texts.iter_mut() {
            let tells_of_it = match text.under {
                Key::Error | Key::Message => has_failed || container.has_error,
                Key::Outcome => has_failed && !container.is_media,
                _ => false,
            };
            if tells_of_it && !text.is_spared {
                text.strength = text.strength.max(strength);
            }
            text.strength = text.strength.min(match around.key {
                Key::Kept => Strength::Nothing,
                Key::Given if around.is_tool => Strength::Credentials,
                _ => Strength::Everything,
            });
            text.is_spared |= container.is_media || matches!(around.key, Key::Given | Key::Kept);
            text.under = around.key;
        }
        around.has_error |= around.key == Key::Error && around.is_object && !texts.is_empty();
        // A2A's `status` is an object.
        if around.key == Key::Label && has_failed {
            around.has_failed = Some(true);
        }
    }

    fn read_flag(&mut self, flag: bool) {
        let container = self.innermost();
        match container.key {
            Key::ErrorFlag => (container.has_failed, container.is_tool) = (Some(flag), true),
            Key::SuccessFlag if !flag => container.has_failed = Some(true),
            Key::Error => container.has_error |= flag,
            _ => {}
        }
    }

    /// A failing HTTP status, or one of pino's two highest levels.
    fn read_number(&mut self, text: Text, start: usize) {
        let number = text.number(start, text.after_digits(start).unwrap_or(start));
        let container = self.innermost();
        if container.key == Key::Label && matches!(number, 50 | 60 | 400..600) {
            container.has_error = true;
        }
    }

    fn read_string(&mut self, bytes: &[u8], range: Range<usize>) {
        let (is_outside, keeps) = (self.open.len() == 1, self.keeps);
        let container = self.innermost();
        let content = Text(Text(bytes).slice(range.start + 1, range.end - 1));
        if container.expects_key {
            let is_kept = !keeps.is_empty() && std::str::from_utf8(content.0).is_ok_and(|name| is_one_of(keeps, name));
            (container.key, container.key_range) = (if is_kept { Key::Kept } else { key_named(content.0) }, range);
            container.is_tool |= container.key == Key::ToolId;
            // An error's fields may be named for what it is about.
            let (range, strength) = (container.key_range.clone(), container.inherited.min(Strength::Credentials));
            if strength > Strength::Nothing {
                self.texts.push(Candidate { range, key_range: 0..0, under: Key::Data, strength, is_spared: true });
            }
            return;
        }
        // `["error", {…}]`
        if !container.is_object && content.0 == b"error" {
            container.key = Key::Error;
        }
        match container.key {
            Key::Label if content.len() < 64 && !content.0.contains(&b' ') => container.read_label(content),
            Key::Error if container.is_object => {
                container.has_error |=
                    std::str::from_utf8(&bytes[range.clone()]).is_ok_and(|it| is_filled(Json::new(it)));
            }
            _ => {}
        }
        let (under, strength) = (container.key, container.demand());
        if range.len() >= MIN_TEXT_BYTES && (!is_outside || strength > Strength::Nothing) {
            let key_range = container.key_range.clone();
            let is_spared = matches!(under, Key::Label | Key::ToolId | Key::Given);
            self.texts.push(Candidate { range, key_range, under, strength, is_spared });
        }
    }

    /// What takes the place of a string, if anything must.
    fn safe_text(&self, settings: &Settings, bytes: &[u8], text: &Candidate) -> Option<String> {
        let source = &bytes[text.range.clone()];
        let is_json = matches!(source, [_, b'{' | b'[', ..])
            && Text(source).has_any(1, "{\\\"|{\\n|{ |[{|[\\n")
            && self.layer < MAX_LAYERS;
        if source.len() > MAX_TEXT_BYTES {
            return (text.strength > Strength::Nothing).then(|| to_json(&Rule::TooLarge.placeholder()));
        } else if text.strength == Strength::Nothing && !is_json {
            return None;
        }
        let source = String::from_utf8_lossy(source);
        let content = Json::new(&source).string()?;
        let sanitizer =
            if text.strength == Strength::Everything { &settings.own.sanitizer } else { &settings.credentials };
        let key = String::from_utf8_lossy(&bytes[text.key_range.clone()]);
        // A validator's complaint about a password has spaces, or letters that no token has.
        let is_secret = || {
            content.bytes().all(|byte| byte.is_ascii_graphic())
                && sanitizer.is_secret_key(Json::new(&key).label())
                && !sanitizer.redactions(&["{", &key, ":", &source, "}"].concat()).is_empty()
        };
        let safe = if text.strength == Strength::Nothing {
            Self { layer: self.layer + 1, ..Self::new(Strength::Nothing) }.hide(settings, &content)
        } else if is_secret() {
            Rule::Credential.placeholder().into()
        } else if let Some(masked) =
            (text.strength == Strength::Everything).then(|| settings.masked(&content)).flatten()
        {
            masked.into()
        } else {
            String::from(sanitizer.sanitize(&content)).into()
        };
        // A text with nothing to hide keeps its escapes: a model's history must not change.
        (safe != content).then(|| to_json(&&*safe))
    }
}

impl Container {
    /// For the texts under the key under way.
    fn demand(&self) -> Strength {
        self.inherited.max(match self.key {
            Key::Error => Strength::Credentials,
            Key::Trace => Strength::Everything,
            _ => Strength::Nothing,
        })
    }

    fn read_label(&mut self, label: Text) {
        let ends_with = |ending: &str| label.has_before(label.len(), ending);
        // LangChain's `on_tool_error` and its kin, and the `mcp_call` of OpenAI's Responses
        self.is_tool |= label.has_any(0, "tool|on_tool") || ends_with("_call");
        self.is_media |= words!("image image_url audio").contains(label.0);
        if ["error", "failed", "failure", "exception", "rejected", "fatal"].into_iter().any(ends_with)
            && !label.has(0, "no_")
        {
            self.has_failed = Some(true);
        } else if label.0 == b"success" {
            self.has_failed = self.has_failed.or(Some(false));
        }
    }
}

/// The end of a string whose content goes on at `from`, and whether it ends there. JSON's have no line break, so a
/// stray quote ends with its line.
fn string_end(bytes: &[u8], from: usize, quote: u8) -> (usize, bool) {
    let text = Text(bytes);
    let mut at = from;
    loop {
        let mark = text.skip_to(at, quote, b'\\');
        let line_end = text.until(mark).skip_to(at, b'\n', b'\r');
        match bytes.get(mark) {
            _ if line_end < mark => return (line_end, true),
            Some(&byte) if byte == quote => return (mark + 1, true),
            Some(_) if mark + 1 < bytes.len() => at = mark + 2,
            _ => return (mark, false),
        }
    }
}
