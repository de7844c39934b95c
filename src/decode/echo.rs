//! Tells an error's own words from what it quotes: a user's input, a model's answer, a query's values, source lines.

use crate::base::json::Json;
use crate::base::text::{ALNUM, BLANK, DIGIT, GRAPHIC, LETTER, LINE, NAME, QUOTE, Set, Text, part};
use crate::base::words::{Words, words};
use crate::sanitize::respaced;

/// After one of these and a colon or `=`, the rest of the line repeats the user's or the model's words.
const ECHO_LABELS: Words = words!(
    "input_value input arguments args prompt text value values output completion generation query sql bindings received got"
);

/// One of those is a label if it stands alone, or after one of these.
const LABEL_LEADS: Words = words!("invalid unknown unexpected unsupported bad with user raw original but");

/// In a complaint about parsing, all that follows one of these is the model's answer, however many lines it has.
const ANSWER_LABELS: Words = words!("text output completion generation answer reply content json");

/// A quotation after one of these is the error itself.
const QUOTING_WORDS: Words =
    words!("error erro exception message reason code type status failed details occurred limit");

/// The fields of a request to a model. That an error names one is evidence, in quotes or not.
const REQUEST_FIELDS: Words = words!(
    "messages assistant input inputs contents role system model tools functions tool_choice tool_calls tool_call_id tool_use tool_result
    tool_use_id encrypted_content prompt_cache_key
    thinking reasoning reasoning_effort reasoning_content signature image_url temperature top_p top_k max_tokens
    max_completion_tokens max_output_tokens response_format stream_options parallel_tool_calls enable_thinking api_key"
);

/// Whether `path`, such as `messages[0].role`, leads into a request to a model, or names its key.
pub fn is_request_field(path: &str) -> bool {
    static STEP: Set = ALNUM.with("_");
    let text = Text(path.as_bytes());
    let start = text.after_any(0, "$.|body.").unwrap_or(0);
    let is_known = REQUEST_FIELDS.has(text.word(start, text.skip(start, &STEP))) || path.ends_with("_API_KEY");
    path.len() < 96 && !path.contains(' ') && is_known
}

/// The end of the echo that a label just before `at` announces.
pub fn labelled_end(text: Text, at: usize) -> Option<usize> {
    let mark = text.skip_back(at, &BLANK, 2).checked_sub(1).filter(|&mark| matches!(text.at(mark), b':' | b'='))?;
    let start = text.skip_back(mark, &NAME, 16);
    let label = text.word(start, mark);
    // "Invalid params: …" goes on in the server's own words, but a database driver lists values so.
    let is_bound = text.has_any(start, "params:|parameters:") && matches!(text.before(start), b'[' | b'\n');
    let lead = start.saturating_sub(64);
    let is_answer = text.at(mark) == b':'
        && (ANSWER_LABELS.has(label)
            || text.has_before(mark, "llm response")
            || text.has_before(mark, "model response"))
        && ["parse", "parsing fail", "json"].iter().any(|it| text.find(lead, mark, it).is_some());
    if is_bound || is_answer {
        return Some(text.len());
    }
    if !ECHO_LABELS.has(label) {
        return None;
    }
    // "Failed to create completion: …" goes on with the cause.
    let ends_phrase = text.before(start) == b' ' && LETTER.has(text.before(start - 1));
    let is_data = text.at(mark) == b'=' || matches!(text.at(text.skip(at, &BLANK)), b'"' | b'\'' | b'`' | b'{' | b'[');
    let is_cause = words!("completion generation").has(label) && text.has_any(at, " {\"error\"| {'error'");
    let is_label = !ends_phrase || is_data && !is_cause || LABEL_LEADS.has(text.word_before(start));
    (is_label && start > 0 && text.before(start) != b'.').then(|| text.skip(at, &LINE))
}

/// The end of the quoted data that begins at `at`, if any does.
pub fn data_end(text: Text, at: usize) -> Option<usize> {
    match text.at(at) {
        b':' | b'=' => labelled_end(text, at + 1),
        // PostgreSQL's `Key (email)=(…)` and `Failing row contains (…)`
        b'(' if text.has_before(at, ")=") => Some(text.skip_to(at, b')', b'\n')),
        b'(' if text.has_before(at, "row contains ") => Some(text.skip(at, &LINE)),
        // Words in an example do not describe this error.
        b'(' if text.has(at, "(e.g.") => Some(text.skip_to(at, b')', b'\n')),
        b' ' if text.has_before(at, " in") || words!("table column").has(text.word_before(at + 1)) => {
            // A name such as `billing_accounts` is the app's data.
            let end = text.skip(at + 1, &NAME);
            (text.find(at, end, "_").is_some() && !REQUEST_FIELDS.has(text.word(at + 1, end))).then_some(end)
        }
        b'\n' => frame_end(text, at + 1),
        _ => None,
    }
}

/// The end of the stack frame at `line`, with the source and the locals that Python prints beneath it.
fn frame_end(text: Text, line: usize) -> Option<usize> {
    if !BLANK.has(text.at(line)) || !text.has_any(text.skip(line, &BLANK), "at |file \"") {
        return None;
    }
    let mut end = text.skip(line, &LINE);
    while let Some(next) = text.next_line(end).filter(|&next| text.has(next, "    ")) {
        end = text.skip(next, &LINE);
    }
    Some(end)
}

/// `source` without quoted data, quoted names and paths. Each URL is taken out too, and passed to `on_url`.
pub fn own_words(source: &str, on_url: &mut dyn FnMut(&str)) -> String {
    let source = &*respaced(source);
    let text = Text(source.as_bytes());
    let mut output = String::new();
    let (mut copied, mut at) = (0, 0);
    while at < text.len() {
        let echo_end = match text.at(at) {
            b':' if text.has(at, "://") => Some(address_end(text, at)),
            b'/' if text.before(at) == b' ' && LETTER.has(text.at(at + 1)) => Some(address_end(text, at)),
            b'{' if QUOTE.has(text.at(at + 1)) => Some(Json::at(source, at).1),
            quote if QUOTE.has(quote) && !ALNUM.has(text.before(at)) => quotation_end(source, at),
            _ => data_end(text, at),
        };
        let Some(end) = echo_end else {
            at += 1;
            continue;
        };
        if text.has_any(at, "://|/|'http|\"http") {
            on_url(part(source, at + usize::from(QUOTE.has(text.at(at))), end));
        }
        output.push_str(part(source, copied, at));
        output.push(' ');
        (copied, at) = (end, end.max(at + 1));
    }
    output + part(source, copied, source.len())
}

/// A mark that follows an address is the sentence's.
fn address_end(text: Text, start: usize) -> usize {
    let end = text.skip(start, &GRAPHIC);
    end - usize::from(matches!(text.before(end), b':' | b',' | b'.'))
}

fn quotation_end(source: &str, open: usize) -> Option<usize> {
    static STATUS_GAP: Set = BLANK.with("-:");
    let text = Text(source.as_bytes());
    // `NewConnectionError('…')`, `OperationalError(2003, "…")` and `400 "…"` quote the error itself.
    let is_argument = text.before(open) == b'(' && LETTER.has(text.before(open - 1)) || text.has_before(open, ", ");
    let follows_status = {
        let end = text.skip_back(open, &STATUS_GAP, 3);
        end - text.skip_back(end, &DIGIT, 4) == 3
    };
    let is_error =
        is_argument || follows_status || DIGIT.has(text.at(open + 1)) || QUOTING_WORDS.has(text.word_before(open));
    let is_opening =
        matches!(text.before(open), b' ' | b'(' | b'[' | b'=' | b':' | 0x80..) && GRAPHIC.has(text.at(open + 1));
    let close = || (open + 1..open + 256).find(|&at| text.at(at) == text.at(open) && !ALNUM.has(text.at(at + 1)));
    let close = (is_opening && !is_error).then(close)??;
    (!is_request_field(part(source, open + 1, close))).then_some(close + 1)
}
