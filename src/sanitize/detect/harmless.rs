//! The only things that stay under a secret's name: placeholders, and the complaints of validators and shells.

use super::prelude::*;
use super::values::{Value, is_plain_word, value_end};
use crate::sanitize::view::View;

/// What programs print in place of a value.
const LITERALS: &str = "true false null none nil undefined yes no empty unset missing required optional invalid expired \
    incorrect wrong failed mismatch redacted hidden filtered masked string str int bytes object include omit same-origin \
    bearer basic enoent eacces";

/// What a template calls the value that belongs in its place, as in `<token>` and `YOUR_API_KEY`.
const BLANKS: Words =
    words!("password passwd pw secret token key value redacted filtered hidden masked nil here array object");

/// A complaint has one of these words,
const FAULTS: Words = words!(
    "must should cannot can't requires required invalid valid missing expected incorrect wrong failed error unable unknown denied
    expired unbound readonly set found configured provided defined allowed permitted match such characters length least
    blank empty short shorter long longer bad small weak common taken enter choose too needs contain
    muss darf ungültig erforderlich zeichen kurz debe obligatorio obligatoria requerido corta caracteres
    doit obligatoire requis invalide caractères court deve obrigatório obrigatória inválida inválido curta"
);

/// and a second one, or one of these.
const COMMON: Words = words!(
    "a an the this that is are was be has have may does do not no and or of to for in at with please
    password passwords token key field value input string variable parameter command permission access size min max than
    format type cast ensure path
    das dieses ist nicht zu el la este esta es demasiado le ce cette est trop é muito"
);

/// Scripts that do not part their words with spaces, or inflect them, are searched for these.
const FAULT_STEMS: &str = "必|不|无|错|请|少|ません|ください|니다|세요|долж|обязат|не |يجب|مطلوب|غير";

/// `null`, `****`, `%s`, `${TOKEN}`, `<password>`, `your-api-key`, `OPENAI_API_KEY`
pub fn is_placeholder(text: Text, start: usize, end: usize) -> bool {
    static MASK: Set = Set::of("*xX.");
    static FORMAT: Set = DIGIT.with("$.*l");
    static WRAPPER: Set = Set::of("$%<>[]{}() ");
    static WORDS: Set = LETTER.with("_-. ");
    let is_braced = text.has_any(start, "${|{{") && (text.before(end) == b'}' || text.at(end) == b'}');
    let (text, length) = (text.until(end), end.saturating_sub(start));
    let name = text.skip(start, &WRAPPER);
    let name_end = text.trim_end(name, end, &WRAPPER);
    let is_name = text.skip(name, &WORDS) >= name_end;
    let is_wrapped = name > start || matches!(text.before(start), b'[' | b'{') || text.has(start, "your");
    length == 0
        || length >= 3 && text.skip(start, &MASK) == end
        || text.at(start) == b'%' && text.skip(start + 1, &FORMAT) + 1 == end && LETTER.has(text.before(end))
        || is_name && is_braced
        || is_name && is_wrapped && BLANKS.has(text.word(text.trim_end(name, name_end, &LETTER), name_end))
        || is_name && length > 8 && text.has_exactly(end - 8, b"_API_KEY")
        // Compare the text too: a hash collision would leak a secret.
        || length < 12
            && words!(LITERALS).has(text.word(start, end))
            && LITERALS.as_bytes().split(|&byte| byte == b' ').any(|it| it.eq_ignore_ascii_case(text.slice(start, end)))
}

/// `--password=PASS   sets it`, and `--password PASSWORD` in a line of usage
pub fn is_in_manual(text: Text, value: Value) -> bool {
    let option = text.skip_back(value.start.saturating_sub(1), &NAME, 32);
    let is_heading = || !value.has(text, &SMALL) && !value.has(text, &DIGIT) && !text.ends_line(value.end);
    let is_own_name = || text.word(option, value.start) == text.word(value.start, value.end);
    text.at(option) == b'-' && (text.has(value.end, "  ") || is_own_name()) && is_heading()
}

/// Whether this is a word that sentences are made of.
pub fn is_common(word: &[u8]) -> bool {
    is_plain_word(word) && (COMMON.contains(word) || FAULTS.contains(word))
}

/// Whether this is a common word, or ends as English words do: `the password is mandatory`.
pub fn is_english(word: &[u8]) -> bool {
    const ENDINGS: Words = words!("ed ly ry ct ve es rs ts ns ce ing ion ent ble ase");
    let has_ending = |length| ENDINGS.contains(&word[word.len().saturating_sub(length)..]);
    is_common(word) || is_plain_word(word) && (has_ending(2) || has_ending(3))
}

/// `must be 8 characters`, `unbound variable`, `TOO_SHORT`. Without quotes, a first word that is not known may be the
/// secret that the rest complains about.
pub fn is_complaint(text: Text, value: Value) -> bool {
    static WORD: Set = LETTER.with("'").with_range(0x80, 0xff);
    static CLAUSE: Set = LINE.without(",;={}\"");
    let end = if value.quote == 0 { text.until(value.start + 96).skip(value.start, &CLAUSE) } else { value.end };
    let clause = Text(text.slice(value.start, end));
    let first_end = clause.skip(0, &WORD);
    if clause.has(first_end, "\\u") {
        let whole = |it: &View| Value { start: 0, end: it.bytes.len(), quote: b'"' };
        return View::decoded(clause).is_some_and(|it| is_complaint(Text(&it.bytes), whole(&it)));
    }
    if clause.at(clause.skip(0, &DIGIT)) >= 0xd0 {
        return (0..clause.len()).any(|at| clause.has_any(at, FAULT_STEMS));
    }
    // `TOO_SHORT` is a complaint, and `wrong-password` a password.
    let is_code = clause.has(0, "too_") || clause.at(first_end) == b'_' && !clause.any(0, clause.len(), &SMALL);
    if first_end == 0 || !matches!(clause.at(first_end), b' ' | b':') && (!is_code || value.has(text, &DIGIT)) {
        return false;
    }
    let (mut at, mut faults, mut others) = (0, 0, 0);
    while at < clause.len() {
        let end = clause.skip(at, &WORD);
        faults += usize::from(FAULTS.has(clause.word(at, end)));
        others += usize::from(COMMON.has(clause.word(at, end)));
        if value.quote == 0 && faults + others == 0 {
            return false;
        }
        at = end + 1;
    }
    // Mongoose names the field first.
    faults > 0 && faults + others > 1 || clause.has(0, "path `")
}

/// Whether a list or an object is empty, or holds complaints and no other text but their labels.
pub fn holds_complaints(text: Text, start: usize, end: usize) -> bool {
    static UNQUOTED: Set = LINE.with("\r\n").without("\"'");
    let text = text.until(end);
    let (mut at, mut has_complaint) = (text.skip(start, &UNQUOTED), !text.any(start, end, &ALNUM));
    while QUOTE.has(text.at(at)) {
        let (item, label) = (Value::new(text, at + 1, text.at(at)), text.word_before(at));
        let item_end = value_end(text, item.start, item.quote);
        if words!("message msg").has(label) || is_complaint(text, item) || item.is_placeholder(text) {
            has_complaint |= text.at(item_end) == item.quote && text.at(item_end + 1) != b':';
        } else if text.at(item_end + 1) != b':' && !words!("code type kind name path param location").has(label) {
            return false;
        }
        at = text.skip(item_end + 1, &UNQUOTED);
    }
    has_complaint
}
