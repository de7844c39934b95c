//! What a key's name says about its value.

use super::prelude::*;
use crate::sanitize::context::Choices;

/// No key's name is longer.
pub const MAX_KEY: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Secrecy {
    /// The app named this key.
    Always,
    /// Any value, even of several words.
    Password,
    /// Any value but a small number.
    Token,
    /// The name is also used for harmless things.
    IfRandom,
    /// A scheme, then a credential.
    Authorization,
    Cookie,
    /// Hidden only as part of a connection string.
    Host,
}

macro_rules! names {
    ($($secrecy:ident $words:literal $phrases:literal,)*) => {
        #[cfg(test)]
        const NAMES: &[(Secrecy, &str)] = &[$((Secrecy::$secrecy, concat!($words, " ", $phrases)),)*];
        const LAST_WORDS: WordMap<Secrecy> = word_map! { $(Secrecy::$secrecy => $words,)* };
        const PHRASES: &[(Secrecy, &str)] = &[$((Secrecy::$secrecy, $phrases),)*];
        /// Most colons follow a word that ends like no name.
        static IS_KNOWN_ENDING: [bool; SLOTS] = endings(&[$($words, $phrases,)* TRAILERS]);
        static IS_PHRASE_ENDING: [bool; SLOTS] = endings(&[$($phrases,)*]);
    };
}

// By the last word of a name; then by how it ends, where that is several words or not ASCII, with `_` for a space.
names! {
    Password "password passwords passwd pwd pw pass passphrase passcode secret secrets requirepass storepass keypass
        sshpass passwort kennwort senha wachtwoord pin otp cvv cvc mnemonic"
        "密码 密碼 口令 パスワード 暗証番号 비밀번호 ароль АРОЛЬ contraseña contraseÑa contrasena mot_de_passe
        كلمة_المرور كلمة_السر",
    Token "token apikey apikeys credential credentials creds jwt bearer pat dsn sessionid jsessionid phpsessid jeton"
        "密钥 秘钥 金鑰 令牌 トークン apiキー api_キー 토큰 окен api-schlüssel clé_api clé_d'api ave_de_api ave_api مفتاح_api",
    IfRandom "key keys auth authentication login sig signature session sid code salt csrf xsrf hmac assertion verifier ticket appid
        appkey clave chave"
        "キー schlüssel clé ключ مفتاح",
    Authorization "authorization" "",
    Cookie "cookie cookies" "",
    Host "host hostname server source" "",
}

static JOINT: Set = DIGIT.with("_-. ");

const SLOTS: usize = 4096;

#[inline(always)]
const fn ending_slot(third_last: u8, second_last: u8, last: u8) -> usize {
    ((third_last & 31) as usize * 1031 + (second_last & 31) as usize * 97 + (last & 31) as usize) % SLOTS
}

#[inline(always)]
fn slot_before(text: Text, end: usize) -> usize {
    ending_slot(text.peek(end.wrapping_sub(3)), text.peek(end.wrapping_sub(2)), text.peek(end.wrapping_sub(1)))
}

/// A sieve that lets through what ends in the same three bytes as one of `names`.
const fn endings(names: &[&str]) -> [bool; SLOTS] {
    let mut table = [false; SLOTS];
    let mut names = Listed::new(names);
    while let Some((_, name)) = names.next() {
        let mut any = 0;
        while any < 32 {
            match *name {
                [.., third_last, second_last, last] => table[ending_slot(third_last, second_last, last)] = true,
                [second_last, last] => table[ending_slot(any, second_last, last)] = true,
                _ => panic!("a name has at least two letters"),
            }
            any += 1;
        }
    }
    table
}

pub fn is_harmless_ending(choices: &Choices, text: Text, end: usize) -> bool {
    let end = if JOINT.has(text.peek(end.wrapping_sub(1))) { text.skip_back(end, &JOINT, 8) } else { end };
    !IS_KNOWN_ENDING[slot_before(text, end)] && choices.keys.is_empty()
}

/// `<word>_key` is certainly a credential.
const SECRET_KEYS: Words = words!(
    "api access secret private account shared subscription signing encryption master license auth client app admin service
    session consumer role functions storage hmac ssh"
);

/// `<word>_key`, `<word>_token` and `<word>_code` are no credentials.
pub const HARMLESS: Words = words!(
    "idempotency cache primary foreign partition sort public publishable object duplicate unique routing row hash range
    unexpected eos bos pad unk stop max min per page continuation cancellation error status exit first second"
);

/// These follow the word that matters, as in `password_confirmation`.
const TRAILERS: &str =
    "confirmation confirm hash digest value string str base data raw plain prod production live dev test";

/// Names that are written without a break, such as `PGPASSWORD` and `accesskey`, by their last letters.
const ENDINGS: [(usize, Secrecy, Words); 4] = [
    (4, Secrecy::Password, words!("pass")),
    (5, Secrecy::Token, words!("token")),
    (6, Secrecy::Password, words!("ssword asword passwd secret")),
    (6, Secrecy::Token, words!("apikey esskey retkey atekey")),
];

/// The start of the last word of a name in snake, kebab or camel case.
fn last_word(text: Text, start: usize, end: usize) -> usize {
    match text.trim_end(start, end, &SMALL) {
        at if at == end => text.trim_end(start, end, &CAPITAL),
        at => at - usize::from(at > start && CAPITAL.has(text.before(at))),
    }
}

/// What the name in `start..end` says of its value.
pub fn secrecy(choices: &Choices, text: Text, start: usize, end: usize) -> Option<Secrecy> {
    if !choices.keys.is_empty() && is_apps_key(choices, text, end) {
        return Some(Secrecy::Always);
    }
    (!is_harmless_ending(choices, text, end))
        .then(|| by_last_word(text, start, end).or_else(|| by_phrase(text, end)))?
}

/// `user.tax_id` ends in the name `tax_id`.
fn is_apps_key(choices: &Choices, text: Text, end: usize) -> bool {
    let mut starts = (end.saturating_sub(MAX_KEY)..end).filter(|&at| !LETTER.has(text.before(at)));
    starts.any(|at| choices.keys.iter().any(|key| folded(text.slice(at, end)).eq(key.iter().copied())))
}

fn by_phrase(text: Text, end: usize) -> Option<Secrecy> {
    if !IS_PHRASE_ENDING[slot_before(text, end)] {
        return None;
    }
    let is_same = |(wanted, byte): (u8, &u8)| wanted == byte.to_ascii_lowercase() || wanted == b'_' && *byte == b' ';
    let ends_in = |phrase: &[u8]| {
        phrase.len() <= end && phrase.iter().copied().zip(text.slice(end - phrase.len(), end)).all(is_same)
    };
    PHRASES
        .iter()
        .find(|(_, phrases)| phrases.as_bytes().split(u8::is_ascii_whitespace).any(|it| !it.is_empty() && ends_in(it)))
        .map(|(secrecy, _)| *secrecy)
}

fn by_last_word(text: Text, start: usize, end: usize) -> Option<Secrecy> {
    let mut end = text.trim_end(start, end, &JOINT);
    let mut last = last_word(text, start, end);
    let mut word = text.word(last, end);
    if last > start && words!(TRAILERS).has(word) {
        end = text.trim_end(start, last, &JOINT);
        last = last_word(text, start, end);
        word = text.word(last, end);
    }
    let by_ending = || ENDINGS.iter().find(|(length, _, words)| words.has(text.word(end - length, end)));
    let secrecy = LAST_WORDS.get(word).or_else(|| (end - last > 6).then(by_ending)?.map(|(_, secrecy, _)| *secrecy))?;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_gets_the_secrecy_of_its_row() {
        for (expected, names) in NAMES {
            for name in names.split_whitespace() {
                let text = format!("?{}", name.replace('_', " "));
                let start = Text(text.as_bytes()).skip_back(text.len(), &LETTER, MAX_KEY);
                assert_eq!(
                    secrecy(&Choices::default(), Text(text.as_bytes()), start, text.len()),
                    Some(*expected),
                    "{name}"
                );
            }
        }
    }
}
