//! HTTP statuses in prose, where the same numbers are also ids, counts and columns.

use crate::base::text::{ALNUM, BLANK, LETTER, SMALL, Set, Text};
use crate::base::words::{Words, words};

/// A status follows one of these.
const STATUS_WORDS: Words = words!(
    "status code statuscode http error httperror clienterror servererror apierror response returned responded with
    erreur statut fehler fehlercode erro errore estado fout fel hata"
);

/// The same for words that are not ASCII letters.
const STATUS_MARKS: &str = "ódigo|失败|码|状态|出错|错误|エラー|コード|오류|코드|шибка|код|خطأ|http/1.1\"|http/1.1";

/// All that HTTP clients say before the status of a response that they were given.
const CLIENT_WORDS: Words = words!(
    "request failed fetch with status code http error unexpected server client response the a of responded returned
    does not indicate success failure for get post put patch delete uncaught in promise websocket handshake to load resource"
);

/// Whether the three digits in `start..end` are a status.
pub fn is_status(text: Text, start: usize, end: usize) -> bool {
    static GAP: Set = BLANK.with(":：");
    let is_longer = matches!(text.at(end), b'.' | b',' | b'-') && ALNUM.has(text.at(end + 1));
    let noun_end = text.skip(end + 1, &SMALL);
    let is_amount = text.has_any(end, " token| char| byte| ms| second| item| request| file| row| line")
        || text.before(noun_end) == b's' && text.has_any(noun_end, " could| were| have| failed")
        // Chinese, Japanese and Korean put what is counted straight after its number.
        || start <= 1 && matches!(text.at(end), 0xe4..=0xed) && !text.has_any(end, "错误|오류|에러");
    let gap = text.skip_back(start, &GAP, 4);
    let is_announced = start <= 1
        || text.has_before(start, ":\n") && text.at(end) == b' '
        || text.has_before(start, "error ")
        || STATUS_WORDS.has(text.word_before(start))
        || (gap.saturating_sub(10)..gap).any(|at| text.after_any(at, STATUS_MARKS).is_some_and(|it| it >= gap));
    let is_bracketed = matches!((text.before(start), text.at(end)), (b'[', b']') | (b'<', b'>'))
        && !ALNUM.has(text.before(start - 1))
        || text.has_before(start, " (") && (text.has_any(end, "):|).|)。") || end + 1 == text.len())
        || text.has_before(start, ": (") && text.has(end, ") ");
    let is_named = text.before(start) != b'-' && text.has_any(
        end,
        " bad | unauthorized| payment| forbidden| not found| too many| internal| service| gateway| status code| client error| server error| error",
    );
    // "Request failed: 500". In any language, one of the commonest statuses may end a message so.
    let has_colon = text.has_any(gap, ": |：| : ");
    let ends_message = text.ends_line(end) || text.has(end, " {");
    let is_verdict = has_colon && text.find(start.saturating_sub(64), start, "failed").is_some()
        || (has_colon || text.has_before(start, "。"))
            && ends_message
            && text.has_any(start, "403|404|429|502|503|504");
    (is_announced || is_bracketed || is_named || is_verdict) && !is_longer && !is_amount
}

/// Whether the `401` or `Unauthorized` at `start` stands in a sentence that an HTTP client writes, such as "Request
/// failed with status code 401", and not in one that passes it on, such as "Weather API: 401 Unauthorized".
pub fn is_clients_sentence(text: Text, start: usize) -> bool {
    const REACH: usize = 96;
    let mut at = 0;
    while at < start && start <= REACH {
        let end = text.skip(at, &LETTER);
        let is_class = text.has_before(end, "error") || text.has_before(end, "exception");
        if end > at && !is_class && !CLIENT_WORDS.has(text.word(at, end)) {
            return false;
        }
        at = end + 1;
    }
    let is_bare_number = start == 0 && text.at(3) == b' ' && LETTER.has(text.at(4));
    let names_its_source = text.has_any(start + 3, " from | when | while | al | ao | bei| lors | при ");
    start <= REACH
        && !names_its_source
        && (!is_bare_number || text.has_any(4, "unauth|status|client|error|authorization"))
}
