//! Gathers evidence from text, and unwraps the JSON, reprs and pages inside it.

use super::declaration::{Declaration, details_of};
use super::wait::{self, WaitSource};
use super::{Clue, END_OF_MESSAGE, ErrorScope, Evidence, Origin, Place, Role, echo, frame, html, log, role, status};
use crate::base::json::Json;
use crate::base::text::{ALNUM, CAPITAL, DIGIT, NAME, QUOTE, SMALL, SPACE, Set, Text, boundary, part, trim};
use crate::base::words::{Word, words};
use crate::protocols::packets;
use crate::sanitize::uncoloured;

/// Of a long text, this much of each end is searched. A traceback says what happened in its last line.
const SEARCHED_BYTES: usize = 4096;

/// Prose past this much, over all of an error's messages, is not kept.
const MAX_PROSE_BYTES: usize = 4 * SEARCHED_BYTES;

static SEPARATOR: Set = SPACE.with(".:-");

impl Evidence {
    pub(super) fn read_text(&mut self, source: &str, place: Place) {
        let plain = uncoloured(source);
        let mut source = trim(&plain);
        if source.is_empty() || !self.may_read(place.depth) {
            return;
        }
        if let Some((declaration, text)) = Declaration::of_message(source) {
            if !self.may_be_echoed {
                return self.read_declared(declaration, text, place);
            }
            source = text;
        }
        let is_multiline = Text(source.as_bytes()).skip_to(0, b'\n', b'\r') < source.len();
        if is_multiline && source.starts_with("Observed output of cmd") {
            self.scope = ErrorScope::Tool;
        }
        let entry = is_multiline.then(|| log::failing_entry(source)).flatten();
        self.unwrap(entry.unwrap_or(source), place);
    }

    /// The text before a marker is the app's own message, or a notice's wording with any details in brackets.
    fn read_declared(&mut self, declaration: Declaration, text: &str, place: Place) {
        if let Some(own) = &declaration.own {
            self.add_code(&own.code, Origin::Field);
        }
        let is_own = self.declared.get_or_insert(declaration).own.is_some();
        if is_own {
            return;
        }
        let details = details_of(text);
        self.offer_message(place, details.unwrap_or_default());
        self.read_prose(part(text, 0, boundary(text, SEARCHED_BYTES).min(text.len() - details.map_or(0, str::len))));
    }

    fn unwrap(&mut self, source: &str, place: Place) {
        let text = Text(source.as_bytes());
        let head = text.until(SEARCHED_BYTES);
        if text.has_any(0, "data: {|event: ") && !text.ends_line("data: {".len()) {
            packets::for_each(source, &mut |packet| self.read_enclosed(Json::new(&packet.payload), place.depth + 1));
        } else if text.at(0) != b'{' && is_page_parsed_as_json(head) {
            self.add_clue(Clue::PageAsJson);
            // A browser's complaint says nothing more, but Go's comes after what the server was doing.
            if head.find(0, head.len(), "looking for").is_some() {
                self.offer_message(place, source);
            }
        } else if let Some((start, envelope, end)) = envelope(source) {
            let before = part(source, 0, text.trim_end(0, start, &SEPARATOR));
            self.read_sentences(before, place);
            if !before.is_empty() {
                self.add_clue(Clue::QuotedBody);
            }
            // An SDK puts at most the status before a response's body.
            let was_echoed = self.may_be_echoed;
            self.may_be_echoed |= self.status.is_some() && before.bytes().last().is_some_and(|it| !DIGIT.has(it));
            self.read_enclosed(envelope, place.depth + 1);
            self.may_be_echoed = was_echoed;
            self.read_prose(part(source, end, boundary(source, end + SEARCHED_BYTES)));
        } else if let Some(start) = escaped_json(head) {
            self.read_sentences(part(source, 0, start), place);
            self.read_value(Json::new(&["\"", part(source, start, source.len())].concat()), place.depth + 1);
        } else if let Some(start) = html::page_start(head) {
            self.read_sentences(part(source, 0, text.trim_end(0, start, &SEPARATOR)), place);
            self.read_page(part(source, start, boundary(source, start + 16 * SEARCHED_BYTES)), place.depth + 1);
        } else if text.has_any(0, "\"|[\"") && Json::at(source, 0).1 == source.len() {
            self.read_value(Json::new(source), place.depth + 1);
        } else if text.has_any(0, "{\"|{'|{\n|{\r|{}|[{|[]") {
            // An object with one unknown field may be a wrapper.
            let mut fields = Json::new(source).entries();
            let is_error = |it: &Json| it.get("error").or(it.get("message")).is_some();
            let wrapped = fields.next().map(|(_, inner)| inner).filter(|it| is_error(it) && fields.next().is_none());
            self.read_value(wrapped.unwrap_or(Json::new(source)), place.depth + 1);
        } else {
            self.read_sentences(source, place);
        }
    }

    fn read_sentences(&mut self, source: &str, place: Place) {
        self.offer_message(place, log::from_failure(source));
        self.is_relayed |=
            Text(source.as_bytes()).find(0, SEARCHED_BYTES, "traceback (most recent call last)").is_some();
        let own_words = echo::own_words(source, &mut |url| self.read_url(url));
        let middle = boundary(&own_words, SEARCHED_BYTES);
        let tail = boundary(&own_words, own_words.len().saturating_sub(SEARCHED_BYTES).max(middle));
        self.read_own_words(part(&own_words, 0, middle));
        self.read_own_words(part(&own_words, tail, own_words.len()));
    }

    fn read_page(&mut self, page: &str, depth: usize) {
        self.add_clue(Clue::Page);
        if let Some(code) = html::element_text(page, "<code>") {
            self.add_code(&code, Origin::Field);
        }
        let mut lines =
            ["<message", "<title", "<pre", "<h1", "<p"].iter().filter_map(|opening| html::element_text(page, opening));
        // Express titles every page "Error". Cloudflare puts the site's name first.
        if let Some(line) = lines.find(|line| line != "Error") {
            let text = Text(line.as_bytes());
            let bar = (0..line.len()).find(|&at| text.at(at) == b'|' && DIGIT.has(text.at(at + 2)));
            self.read_sentences(part(&line, bar.map_or(0, |at| at + 2), line.len()), Place::at(depth));
        }
    }

    /// Reads words that are evidence, but no message to show.
    pub(super) fn read_prose(&mut self, source: &str) {
        let own_words = echo::own_words(&uncoloured(source), &mut |url| self.read_url(url));
        self.read_own_words(part(&own_words, 0, boundary(&own_words, SEARCHED_BYTES)));
    }

    fn read_own_words(&mut self, words: &str) {
        if words.is_empty() || self.prose.len() > MAX_PROSE_BYTES {
            return;
        }
        self.offer_wait(WaitSource::Prose, wait::in_prose(Text(words.as_bytes())));
        self.read_prefixes(words);
        self.read_names_and_statuses(words);
        self.prose.push_str(words);
        self.prose.extend(['\n', END_OF_MESSAGE.into()]);
    }

    /// Wrappers name themselves before a colon, as in `vector store error: …`. A short message may be a code.
    fn read_prefixes(&mut self, source: &str) {
        static PREFIX: Set = ALNUM.with(" _-.$");
        static ORDINAL: Set = DIGIT.with(" \r\n");
        let text = Text(source.as_bytes());
        let mut start = 0;
        for _ in 0..8 {
            start = text.skip(start, &ORDINAL);
            let end = text.until(start + 64).skip(start, &PREFIX);
            let is_whole = end == text.len() && (start < 5 || text.has_before(start, "error: "));
            if text.at(end) != b':' && !is_whole {
                return;
            }
            let prefix = part(source, start, text.trim_end(start, end, &SEPARATOR));
            let is_code = !prefix.bytes().any(|it| it == b' ') && prefix.bytes().any(|it| matches!(it, b'_' | b'$'));
            self.add_code(prefix, if is_code { Origin::Message } else { Origin::Incidental });
            if let Some(name) = prefix.strip_suffix(" error").filter(|_| !is_whole && prefix.len() < 24) {
                self.add_code_as(&snake_case(name), Origin::Incidental, true);
            }
            start = end + 1;
        }
    }

    fn read_names_and_statuses(&mut self, source: &str) {
        static IDENTIFIER: Set = ALNUM.with("_$");
        let text = Text(source.as_bytes());
        let mut end = 0;
        while let Some(start) = (end..text.len()).find(|&at| IDENTIFIER.has(text.at(at))) {
            end = text.skip(start, &IDENTIFIER);
            let word = part(source, start, end);
            if word.len() == 5 && text.find(start.saturating_sub(11), start, "sqlstate").is_some() {
                self.add_code(word, Origin::Message);
            } else if DIGIT.has(text.at(start)) {
                self.read_number(source, start, end);
            } else if text.has(start, "unauthorized") && word.len() == 12 {
                self.note_refused_login(text, start);
            } else if text.has(start, "auth/") {
                // Firebase's codes
                end = text.skip(end + 1, &NAME);
                self.add_code(part(source, start, end), Origin::Message);
            } else if word == "localhost" {
                self.add_clue(Clue::Loopback);
            } else if word.len() > 3 {
                let has_humps = text.any(start + 1, end, &CAPITAL);
                let is_class = has_humps && (text.has_before(end, "error") || text.has_before(end, "exception"));
                let is_name =
                    has_humps && text.any(start, end, &SMALL) && matches!(text.at(end), b':' | b'\n' | b'\r' | 0);
                let is_constant = !word.bytes().any(|byte| byte.is_ascii_lowercase())
                    && (text.at(start) == b'E' || word.contains('_'));
                let is_bracketed = matches!((text.before(start), text.at(end)), (b'[', b']') | (b'(', b')'));
                let is_labelled = text.before(start) != b'_' && words!("code type").has(text.word_before(start));
                if is_class || is_name || is_constant || is_bracketed || is_labelled {
                    self.add_code_as(word, Origin::Message, is_class || is_constant && text.at(start) == b'E');
                }
            }
        }
    }

    fn read_number(&mut self, source: &str, start: usize, end: usize) {
        let (text, digits) = (Text(source.as_bytes()), part(source, start, end));
        if text.before(start) == b'-' && digits.len() == 5 {
            self.add_clue(Clue::JsonRpc(-(text.number(start, end) as i32)));
            self.add_code(digits, Origin::Incidental);
        } else if text.has(start, "127.0.0.1") || text.has_before(end, "::1") {
            self.add_clue(Clue::Loopback);
        } else if digits == "11434" || digits == "1234" && self.has(Clue::Loopback) {
            self.add_clue(Clue::LocalModelPort);
        } else if digits.len() == 3 && status::is_status(text, start, end) {
            if digits == "401" {
                self.note_refused_login(text, start);
            }
            self.add_clue(Clue::StatusInWords);
            self.read_status(digits);
        }
    }

    /// Without a status of its own, only an HTTP client's sentence shows that a 401 answered the app's own request.
    fn note_refused_login(&mut self, text: Text, start: usize) {
        if !(self.has_status_field || status::is_clients_sentence(text, start)) {
            self.add_clue(Clue::PassedOn);
        }
    }
}

fn snake_case(words: &str) -> String {
    words.chars().map(|it| if it == ' ' { '_' } else { it.to_ascii_lowercase() }).collect()
}

/// The parser's complaint about a proxy's page, in V8's, Safari's, Firefox's and Go's words.
fn is_page_parsed_as_json(text: Text) -> bool {
    ["token '<'", "token < ", "json.parse: unexpected character at line 1 column 1 ", "character '<'", "character'<'"]
        .iter()
        .any(|it| text.find(0, 192, it).is_some())
}

/// The first JSON or repr in `source` that has an error's fields and is not quoted data, with its start and end.
fn envelope(source: &str) -> Option<(usize, Json<'_>, usize)> {
    let text = Text(source.as_bytes());
    let mut at = if text.skip_to(0, b'{', b'{') < text.len() { 0 } else { text.len() };
    while at < text.len() {
        if text.at(at) != b'{' || !opens_object(text, at) {
            at = echo::data_end(text, at).unwrap_or(0).max(at + 1);
            continue;
        }
        let unpadded = text.skip_back(at, &SPACE, 16);
        let start = if text.before(unpadded) == b'[' { unpadded - 1 } else { at };
        let (value, end) = Json::at(source, start);
        if is_error_like(value, start == 0) {
            return Some((start, value, end));
        }
        at = end.max(at + 1);
    }
    None
}

/// Where JSON begins that a debug print has escaped, as in `Status(400, "{\"error\": …}")` or `Body: '{\"error\": …}'`.
fn escaped_json(text: Text) -> Option<usize> {
    let brace = text.skip_to(0, b'{', b'{');
    (text.has(brace, "{\\\"") && [", \"", "body: '"].iter().any(|it| text.has_before(brace, it))).then_some(brace)
}

/// JSON and Python quote their keys. Node prints an object without, as in `{ code: 'x' }`.
fn opens_object(text: Text, brace: usize) -> bool {
    let key = text.until(brace + 64).skip(brace + 1, &SPACE);
    QUOTE.has(text.at(key)) || text.has_any(text.until(key + 32).skip(key, &NAME), ": '|: \"|:'|:\"|: { |:\n")
}

fn is_error_like(value: Json, is_whole: bool) -> bool {
    let is_telling = |(key, _): (Json, Json)| match role(Word::of(key.label().as_bytes())) {
        Some(Role::Message | Role::Code) => true,
        role => is_whole && role.is_some() || key.label() == "errors",
    };
    let has_telling_field = |object: Json| object.entries().any(is_telling);
    has_telling_field(value)
        || value.is_array() && value.entries().take(16).any(|(_, item)| has_telling_field(item))
        || frame::inspect(value).error.is_some()
}
