//! What a key's name says about its value.

use crate::sanitize::Sanitizer;
use crate::text::{DIGIT, LETTER, Set, Text};
use crate::words::{Word, WordMap, Words, next_word, word_map, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    /// The app named this key.
    Always,
    /// Anything but prose, however plain.
    Password,
    /// Anything but prose, a plain word or a small number.
    Token,
    /// The name is also used for harmless things.
    IfRandom,
    /// A scheme, then a credential.
    Authorization,
    Cookie,
    /// Hidden only as part of a connection string.
    Host,
}

macro_rules! last_words {
    ($($secrecy:ident $words:literal,)*) => {
        const LAST_WORDS: WordMap<Secrecy> = word_map! { $(Secrecy::$secrecy => $words,)* };
        const ALL_LAST_WORDS: &[&str] = &[$($words,)* TRAILERS];
    };
}

// By the last word of the name.
last_words! {
    Password "password passwords passwd pwd pass passphrase passcode secret secrets requirepass storepass keypass
        sshpass passwort kennwort senha pin otp cvv cvc mnemonic",
    Token "token apikey apikeys credential credentials jwt bearer pat dsn sessionid jsessionid phpsessid",
    IfRandom "key keys auth sig signature session sid code salt csrf xsrf hmac assertion verifier ticket appid appkey",
    Authorization "authorization authentication",
    Cookie "cookie cookies",
    Host "host hostname server source",
}

#[inline(always)]
const fn ending_slot(third_last: u8, second_last: u8, last: u8) -> usize {
    (third_last & 31) as usize * 29 + (second_last & 31) as usize * 53 + (last & 31) as usize
}

/// Whether a name that ends in three letters could matter. Most colons follow a word that does not.
static IS_KNOWN_ENDING: [bool; 2574] = {
    let mut table = [false; 2574];
    let mut row = 0;
    while row < ALL_LAST_WORDS.len() {
        let mut rest = ALL_LAST_WORDS[row].as_bytes();
        while let (&[.., third_last, second_last, last], after) = next_word(rest) {
            table[ending_slot(third_last, second_last, last)] = true;
            rest = after;
        }
        row += 1;
    }
    table
};

#[inline(always)]
pub fn is_harmless_ending(sanitizer: &Sanitizer, text: Text, end: usize) -> bool {
    matches!(*text.slice(end.wrapping_sub(3), end), [a, b, c] if LETTER.has(a) && LETTER.has(b) && LETTER.has(c)
        && !IS_KNOWN_ENDING[ending_slot(a, b, c)] && sanitizer.keys.is_empty())
}

/// `<word>_key` is certainly a credential.
const SECRET_KEYS: Words = words!(
    "api access secret private account shared subscription signing encryption master license auth client app admin service
    session consumer role functions storage hmac ssh"
);

/// `<word>_key`, `<word>_token` and `<word>_code` are no credentials.
const HARMLESS: Words = words!(
    "idempotency cache primary foreign partition sort public publishable object duplicate unique routing row hash range
    unexpected eos bos pad unk stop max min per page continuation cancellation error status exit first second"
);

/// These follow the word that matters, as in `password_confirmation`.
const TRAILERS: &str =
    "confirmation confirm hash digest value string str base data raw plain prod production live dev test";

/// Names that are written without a break, such as `PGPASSWORD` and `accesskey`, by their last letters.
const ENDINGS: [(usize, Secrecy, Words); 3] = [
    (5, Secrecy::Token, words!("token")),
    (6, Secrecy::Password, words!("ssword passwd secret")),
    (6, Secrecy::Token, words!("apikey esskey retkey atekey")),
];

/// The names of other scripts, which have no words to split.
const WIDE_NAMES: &[&str] =
    &["密码", "密碼", "口令", "密钥", "令牌", "パスワード", "トークン", "キー", "비밀번호", "ароль", "contraseña"];

/// The start of the last word of a name in snake, kebab or camel case.
fn last_word(text: Text, start: usize, end: usize) -> usize {
    static LOWER: Set = Set::of("").with_range(b'a', b'z');
    static UPPER: Set = Set::of("").with_range(b'A', b'Z');
    match text.trim_end(start, end, &LOWER) {
        at if at == end => text.trim_end(start, end, &UPPER),
        at => at - usize::from(at > start && UPPER.has(text.before(at))),
    }
}

pub fn is_harmless_qualifier(word: Word) -> bool {
    HARMLESS.has(word)
}

pub fn secrecy(sanitizer: &Sanitizer, text: Text, start: usize, end: usize) -> Option<Secrecy> {
    static JOINT: Set = DIGIT.with("_-. ");
    if !sanitizer.keys.is_empty() {
        // `user.tax_id` ends in the name `tax_id`.
        let mut starts = (start..end).filter(|&at| at == start || !LETTER.has(text.before(at)));
        if starts.any(|at| sanitizer.keys.contains(&text.word(at, end))) {
            return Some(Secrecy::Always);
        }
    }
    if !text.before(end).is_ascii() || !text.before(start).is_ascii() {
        let name = text.slice(0, end);
        if WIDE_NAMES.iter().any(|wide| name.ends_with(wide.as_bytes())) {
            return Some(Secrecy::Password);
        }
    }
    let mut end = text.trim_end(start, end, &JOINT);
    let mut last = last_word(text, start, end);
    let mut word = text.word(last, end);
    if last > start && words!(TRAILERS).has(word) {
        end = text.trim_end(start, last, &JOINT);
        last = last_word(text, start, end);
        word = text.word(last, end);
    }
    let by_word = LAST_WORDS.get(word);
    let by_ending = || ENDINGS.iter().find(|(length, _, words)| words.has(text.word(end - length, end)));
    let secrecy = by_word.or_else(|| (end - last > 6).then(by_ending)?.map(|(_, secrecy, _)| *secrecy))?;

    let qualifier_end = text.skip_back(last, &JOINT, 1);
    let qualifier = text.word(last_word(text, qualifier_end.saturating_sub(24), qualifier_end), qualifier_end);
    match secrecy {
        _ if HARMLESS.has(qualifier) && end - last < 6 => None,
        Secrecy::IfRandom if text.has(last, "key") && SECRET_KEYS.has(qualifier) => Some(Secrecy::Token),
        // In a URL this is OAuth's code; elsewhere it is an error's.
        Secrecy::IfRandom if text.has(last, "code") && !matches!(text.before(start), b'?' | b'&' | b'#') => {
            words!("auth authorization reset recovery verification device").has(qualifier).then_some(secrecy)
        }
        _ => Some(secrecy),
    }
}
