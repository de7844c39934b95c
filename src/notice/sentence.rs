//! An error's own sentence, where it says more than the catalogue could. Only its shape is judged, so any language works.

use super::advice::Audience;
use crate::base::model::{Action, Defaults, Kind, Reader, Reason};
use crate::base::text::{NAME, SMALL, Text, part, trim};
use crate::base::words::{Words, words};
use crate::classify::Verdict;
use crate::decode::{Clue, ErrorScope, Evidence, as_status};
use crate::sanitize::{SafeText, Sanitizer};

/// A longer text is a log or an essay.
const MAX_CHARACTERS: usize = 300;

const MAX_LINES: usize = 4;

/// What programs print in every language, and people do not say.
const JARGON: Words = words!("errno undefined null nil nan int str bool dict tuple struct traceback stderr panic");

/// People say these too, but the catalogue's advice for the kind is better than a runtime's sentence that has one.
const TECHNICAL: Words = words!("json xml html http tcp dns sql fetch socket websocket payload param params args");

/// Whole sentences that frameworks send by default. They say less than the catalogue does.
const STOCK_SENTENCES: Words = words!(
    "bad-request invalid-request not-found resource-not-found too-many-requests too-many-requests-please-try-again-later
    rate-limit-exceeded rate-limited access-denied permission-denied payment-required validation-failed validation-error
    invalid-input request-failed request-timeout payload-too-large request-entity-too-large method-not-allowed
    internal-server-error something-went-wrong an-error-occurred an-unknown-error-occurred an-unexpected-error-occurred"
);

/// The sentence to show in place of the catalogue's message, if there is one.
pub fn own(evidence: &Evidence, verdict: &Verdict, audience: Audience, sanitizer: &Sanitizer) -> Option<SafeText> {
    let is_meant = evidence.is_exposed || is_apps_refusal(evidence, verdict, audience);
    if !is_meant && (audience == Audience::Customer || !verdict.is_faint) {
        return None;
    }
    // Where the catalogue has specific advice or a wait, only a longer sentence may replace it.
    let is_guess = !is_meant && verdict.kind != Kind::Unknown;
    let has_wait = evidence.wait_ms(None).is_some() && !evidence.is_exposed;
    let least_words = if has_wait || is_guess { 4 } else { 3 - usize::from(is_meant) };
    if evidence.scope == ErrorScope::Tool || evidence.has(Clue::Page) || evidence.has(Clue::Database) {
        return None;
    }
    // The whole message is sanitized, since a wrapper's words may be what marks a secret.
    let message = sanitizer.sanitize(evidence.message().filter(|it| it.len() <= 8 * MAX_CHARACTERS)?);
    let sentence = unwrapped(&message);
    let is_unfit = |word: &str| {
        evidence.status.is_some() && as_status(word) == evidence.status || is_guess && TECHNICAL.contains(word)
    };
    let is_shown = is_plain(sentence, least_words) && !words_of(sentence).any(is_unfit);
    is_shown.then(|| sanitizer.sanitize(sentence))
}

/// Whether the app's own server turned the request down, and so wrote the message for whoever made it.
fn is_apps_refusal(evidence: &Evidence, verdict: &Verdict, audience: Audience) -> bool {
    let is_refusal = evidence.status.is_some_and(|it| it < 500 && it != 401) && !evidence.has(Clue::WrappedStatus);
    let is_about_the_plan = verdict.kind == Kind::Quota;
    let is_for_operator = Defaults::of(verdict.kind, verdict.reason).reader == Reader::Operator && !is_about_the_plan;
    // The words of these are a framework's or a model's, whether or not it is named.
    let has_better_advice = verdict.kind == Kind::ContextLength
        || matches!(verdict.reason, Some(Reason::StalePage | Reason::BrokenHistory | Reason::UnsupportedInput));
    is_refusal
        && evidence.declared.is_none()
        && !(verdict.is_providers || is_for_operator || has_better_advice)
        && (evidence.has_status_field && !evidence.has(Clue::QuotedBody) || audience == Audience::Owner)
}

/// Whether an action still follows when the message is not the catalogue's.
pub fn supports(verdict: &Verdict, action: Action) -> bool {
    match action {
        Action::Retry => verdict.retryable,
        Action::Rephrase => verdict.kind == Kind::ContentPolicy,
        _ => !verdict.is_faint,
    }
}

/// `message` without what programs put around a sentence: `AppError: `, a code such as `E42: `, or an id in brackets.
fn unwrapped(message: &str) -> &str {
    let text = Text(message.as_bytes());
    let code_end = text.skip(0, &NAME);
    let is_code = text.slice(0, code_end).iter().any(|&it| it.is_ascii_digit() || it == b'_');
    let is_wrapper_end = |&at: &usize| {
        let is_status = as_status(part(message, at.saturating_sub(3), at)).is_some();
        let is_wrapper =
            is_status || is_code && at == code_end || text.has_before(at, "error") || text.has_before(at, "exception");
        is_wrapper && (text.has_any(at, ": |:\n| : | - ") || text.slice(at, at + 3) == b" | ")
    };
    // Models' SDKs put the status first.
    let has_status = as_status(part(message, 0, 3)).is_some() && text.at(3) == b' ' && !SMALL.has(text.at(4));
    let start = (0..text.len()).rfind(is_wrapper_end).map_or(if has_status { 4 } else { 0 }, |at| at + 2);
    // Within a sentence, square brackets are a redaction's.
    let opening = if text.before(text.len()) == b')' { " (" } else { ". [" };
    let aside = (start..text.len()).rfind(|&at| text.has_before(at + 1, opening));
    let aside = aside.filter(|&at| text.has_any(text.len() - 1, ")|]") && has_jargon(part(message, at, message.len())));
    trim(part(message, start, aside.unwrap_or(message.len())))
}

/// Whether this was written for people: it has enough words, and no JSON, class name, code or redaction.
pub fn is_plain(sentence: &str, least_words: usize) -> bool {
    let (mut characters, mut lines, mut half_words, mut has_small_word) = (0, 1, 0, false);
    let mut previous = ' ';
    for character in sentence.chars() {
        characters += 1;
        lines += usize::from(character == '\n');
        // Thai, Chinese and Japanese have no spaces, and about two characters to a word.
        let is_unspaced = matches!(character, '\u{e00}'..='\u{109f}' | '\u{3040}'..='\u{9fff}');
        let starts_word = matches!(previous, ' ' | '\n') && (character.is_ascii_alphabetic() || !character.is_ascii());
        half_words += if is_unspaced { 1 } else { 2 * usize::from(starts_word) };
        // A Name Such As This is a label, as the phrases of statuses are.
        has_small_word |= is_unspaced || starts_word && !character.is_ascii_uppercase();
        previous = character;
    }
    characters <= MAX_CHARACTERS
        && lines <= MAX_LINES
        && half_words >= 2 * least_words
        && has_small_word
        && !STOCK_SENTENCES.contains(sentence)
        && !has_jargon(sentence)
}

fn has_jargon(sentence: &str) -> bool {
    let text = Text(sentence.as_bytes());
    let is_syntax = |at| {
        text.at(at) < b' ' && !text.has_any(at, "\n|\r")
            || text.at(at) == b'|'
            || text.has_any(at, "{|}|[|]|<|>|\\|_|=|`|::|()| --| /")
    };
    (0..text.len()).any(is_syntax) || words_of(sentence).any(is_identifier)
}

fn words_of(sentence: &str) -> impl Iterator<Item = &str> {
    sentence.split(|it: char| it.is_ascii() && !it.is_ascii_alphanumeric() || it >= '\u{2000}')
}

/// `getUser`, `KeyError`, `ENOENT`, `0x80070005` or `a3f9c2e1`, but not `GitHub`, `iPhone`, `PDF` or `10MB`.
fn is_identifier(word: &str) -> bool {
    let bytes = word.as_bytes();
    let count = |is_so: fn(&u8) -> bool| bytes.iter().filter(|it| is_so(it)).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    let humps = bytes.windows(2).skip(1).filter(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase()).count();
    let is_class = ["Error", "Exception"].iter().any(|it| word.len() > it.len() && word.ends_with(it));
    let is_errno = word.starts_with('E') && capitals == word.len() && word.len() > 4 && word != "EMAIL";
    let is_id = digits >= 3 && word.len() >= 6 && digits + 2 < word.len() || digits >= 8;
    let is_camel_case = humps > usize::from(Text(bytes).at(0).is_ascii_uppercase());
    is_class || is_errno || is_id || is_camel_case || JARGON.contains(word)
}
