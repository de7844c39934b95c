//! Credentials that a sentence announces.

use super::harmless::{is_complaint, is_english};
use super::judge::login;
use super::keys::{HARMLESS, Secrecy, secrecy};
use super::prelude::*;
use super::values::{Value, is_digits, is_file_name, is_identifier, looks_random};

const PASSWORDS: &str = "password passphrase passwd requirepass identified passwort kennwort passe contrase senha";

/// The words that announce a credential in a sentence. The pass sees `contraseña` as far as its `ñ`.
pub const NAMES: &str =
    "password passphrase passwd pass requirepass identified passwort kennwort passe contrase senha token tokens key keys
    secret apikey credential credentials creds auth";

static GAP: Set = BLANK.with(":=()[,");

/// `the API key provided: …`, `with password '…'`, `IDENTIFIED BY '…'`
pub fn after_name(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let name_end = text.skip(at, &ALNUM);
    if !matches!(text.at(name_end), b' ' | b'\t' | b'/' | 0xc3) {
        return None;
    }
    let name = text.word(at, name_end);
    if text.at(name_end) == b'/' && text.has(at, "password/") {
        // A link that resets one
        let value = Value::new(text, name_end + 1, 0);
        return value.hide_if(text, looks_random(value.sample(text), 20));
    }
    let gap = text.after_any(name_end, " |\t|ña ").filter(|_| words!(NAMES).has(name))?;
    let value = announced(text, gap)?;
    if HARMLESS.has(text.word_before(at)) {
        return context.spare(at);
    }
    let (sample, is_login) = (value.sample(text), text.has(at, "cred"));
    let is_setting = || (text.before(at) == b'_' || text.has(at, "pass")) && !text.any(at, name_end, &SMALL);
    let is_password = words!(PASSWORDS).has(name) || is_setting();
    let is_secret = match value.quote {
        _ if is_login && text.has(value.end, " / ") => return login(text, value, Secrecy::IfRandom),
        // An assignment, and a line break that is percent-encoded, are read elsewhere.
        _ if sample.contains(&b'=') && !sample.ends_with(b"=") || Text(sample).position(0, b"%0A").is_some() => false,
        0 if is_password => {
            let is_given = text.has_before(value.start, "password is ") && !value.opens_clause(text)
                || sample.len() >= 10 && words!("with using").has(text.word_before(at));
            sample.len() >= 6 && (value.has(text, &DIGIT) || looks_random(sample, 8) || is_given && !is_english(sample))
        }
        _ if is_password => !is_complaint(text, value),
        _ => looks_random(sample, if is_login { 8 } else { 16 }) && !is_file_name(sample),
    };
    value.hide_if(text, is_secret && !value.is_placeholder(text))
}

/// The value after a name and any words that lead up to it.
fn announced(text: Text, mut at: usize) -> Option<Value> {
    const FILLERS: Words = words!(
        "- is was are of by provided given received used supplied value hash token has field ist lautet est es é
        incorrect incorrecta incorreta invalid invalide inválida ungültig falsch"
    );
    static WORD: Set = ALNUM.with("-").with_range(0x80, 0xff);
    for _ in 0..4 {
        at = text.until(at + 8).skip(at, &GAP);
        if text.before(at) == b'[' && placeholder_end(text, at - 1).is_some() {
            return None;
        }
        let word_end = text.until(at + 12).skip(at, &WORD);
        let word = text.word(at, word_end);
        if word_end == at || !GAP.has(text.at(word_end)) || !FILLERS.has(word) {
            return Value::at(text, at);
        }
        at = word_end;
    }
    None
}

/// `密码是…`, `パスワードは …` and `كلمة المرور …`, where text that is not ASCII ends at `at`.
pub fn after_wide_name(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let verb = if text.has_any(at.wrapping_sub(5), " هي| هو") { 5 } else { 3 };
    let has_verb = verb == 5 || text.has_any(at.wrapping_sub(3), "是|为|為|は|が|는|은");
    // "Wrong" and "invalid" follow the name in Chinese.
    let name_end =
        at - if has_verb { verb } else { 6 * usize::from(text.has_any(at.wrapping_sub(6), "错误|无效")) };
    let secrecy = secrecy(&context.choices, text, name_end, name_end)?;
    // A quote that closes the name opens no value.
    let value = announced(text, at).filter(|_| !text.has_any(at, "\":|':|\"=|'="))?;
    let sample = value.sample(text);
    let is_secret = match secrecy {
        Secrecy::Password if has_verb || value.quote != 0 => {
            sample.len() >= 6 && sample.is_ascii() && !is_complaint(text, value)
        }
        Secrecy::Password => {
            looks_random(sample, 8) && !is_identifier(sample) || sample.len() >= 6 && is_digits(sample)
        }
        _ => looks_random(sample, 16) && !is_file_name(sample),
    };
    value.hide_if(text, is_secret && !value.is_placeholder(text))
}
