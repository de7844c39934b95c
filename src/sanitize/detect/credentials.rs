//! Credentials that their context gives away: assignments, headers, flags, elements and sentences.

use super::keys::{Secrecy, is_harmless_ending, is_harmless_qualifier, secrecy};
use super::network::connection_host;
use super::tokens;
use super::values::{Value, is_plain_word, is_stand_in, line_end, looks_random, value_end};
use crate::sanitize::rule::{Redaction, Rule, RuleGroup, placeholder_end};
use crate::sanitize::scan::Scan;
use crate::text::{ALNUM, BLANK, DIGIT, DOTTED_NAME, GRAPHIC, LETTER, LINE, NAME, QUOTE, SPACE, Set, Text};
use crate::words::{Words, words};

/// The words that announce a credential in a sentence.
pub const NAMES: &str =
    "password passphrase passwd identified token tokens key keys secret apikey credential credentials auth";

const MAX_KEY: usize = 64;

/// How a value is tied to its key. The tighter the tie, the less the value has to prove.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// `key=value`, `--key value`, `<key>value`
    Assigned,
    /// `"key": value`, or a YAML line. The value may be a validation message.
    Field,
    /// `Invalid key: value`. The value is usually the rest of the sentence.
    Sentence,
}

/// `key=value`, `key: value` and `key => value`, with or without quotes.
pub fn assignment(scan: &mut Scan, at: usize) -> Option<Redaction> {
    static CLOSING: Set = QUOTE.with("]");
    static WORD_END: Set = ALNUM.with("]");
    let text = scan.text;
    let unpadded = text.skip_back(at, &BLANK, 32);
    let key_end = text.skip_back(unpadded, &CLOSING, 2);
    if is_harmless_ending(scan.sanitizer, text, key_end) {
        return None;
    }
    let key_start = text.skip_back(key_end, &DOTTED_NAME, MAX_KEY);
    let is_placeholder = placeholder_end(text, key_start.wrapping_sub(1)).is_some();
    if is_placeholder || key_end - key_start < 2 && text.before(key_end).is_ascii() {
        return None;
    }
    let secrecy =
        secrecy(scan.sanitizer, text, key_start, key_end).or_else(|| named_earlier(scan, key_start, key_end))?;
    let value_at = text.after_any(at, "=>|:=|==").unwrap_or(at + 1);
    let opens_line = text.is_line_start(text.skip_back(key_start, &BLANK, 32));
    let is_word = key_end == unpadded
        && text.skip(key_start, &LETTER) == key_end
        && is_plain_word(text.slice(key_start, key_end));
    let tie = match text.at(at) {
        b'=' if value_at == at + 1 => Tie::Assigned,
        _ if is_word && !opens_line && WORD_END.has(text.before(key_start.saturating_sub(1))) => Tie::Sentence,
        _ => Tie::Field,
    };
    if secrecy == Secrecy::Host {
        return (tie == Tie::Assigned).then(|| connection_host(scan, key_end, value_at))?;
    }
    if let Some(block) = yaml_block(text, key_start, value_at).filter(|_| secrecy != Secrecy::IfRandom) {
        return Some(block);
    }
    let found = hide_value(text, secrecy, tie, value_at)?;
    // A passphrase that has its line to itself needs no quotes.
    if opens_line && secrecy == Secrecy::Password && text.at(found.end) == b' ' {
        static WORDS: Set = LETTER.with(" ");
        let phrase_end = text.until(found.end + 80).skip(found.end, &WORDS);
        if is_plain_word(text.slice(found.start, phrase_end)) && text.is_line_end(phrase_end) {
            return Rule::Credential.hides(found.start, line_end(text, found.end));
        }
    }
    Some(found)
}

/// `name: DB_PASSWORD, value: …` and `<add key="ApiKey" value="…">`
fn named_earlier(scan: &Scan, key_start: usize, key_end: usize) -> Option<Secrecy> {
    static GAP: Set = SPACE.with("\"',");
    let text = scan.text;
    if key_end - key_start != 5 || !text.has(key_start, "value") {
        return None;
    }
    let name_end = text.skip_back(key_start, &GAP, 32);
    let name_start = text.skip_back(name_end, &DOTTED_NAME, MAX_KEY);
    words!("name key").has(text.word_before(name_start)).then(|| secrecy(scan.sanitizer, text, name_start, name_end))?
}

/// `key: |`, then lines that are indented further than the key.
fn yaml_block(text: Text, key_start: usize, value_at: usize) -> Option<Redaction> {
    let mut end =
        Some(value_at + 2).filter(|_| text.at(value_at) == b' ' && matches!(text.at(value_at + 1), b'|' | b'>'))?;
    end += usize::from(text.at(end) == b'-');
    let indent = key_start - text.skip_back(key_start, &BLANK, 64);
    let start = text.skip(text.next_line(end)?, &BLANK);
    while let Some(line) = text.next_line(end).filter(|&line| text.skip(line, &BLANK) - line > indent) {
        end = text.skip(line, &LINE);
    }
    Rule::Credential.hides(start, end)
}

fn hide_value(text: Text, secrecy: Secrecy, tie: Tie, at: usize) -> Option<Redaction> {
    let value = Value::at(text, at)?;
    let sample = value.sample(text);
    let is_prose = || tie != Tie::Assigned && value.is_prose(text);
    let is_count = || sample.len() < 6 && Text(sample).skip(0, &DIGIT) == sample.len();
    let is_secret = match secrecy {
        Secrecy::Authorization => return authorization(text, value),
        Secrecy::Cookie => return cookies(text, value),
        Secrecy::Host => false,
        Secrecy::Always => true,
        _ if text.has_any(value.start, "bearer |basic ") => return authorization(text, value),
        _ if is_stand_in(sample) => false,
        Secrecy::Password => {
            let is_clause = tie == Tie::Sentence
                && is_plain_word(sample)
                && sample.len() < 10
                && value.quote == 0
                && text.at(value.start + sample.len()) == b' ';
            !is_prose()
                && !is_clause
                && (sample.len() > 3 || !is_count())
                && (tie != Tie::Sentence || sample.len() >= 6)
        }
        Secrecy::Token if tie == Tie::Sentence => looks_random(sample, 8) || sample.len() >= 8 && is_digits(sample),
        Secrecy::Token => sample.len() >= 4 && !is_count() && !is_prose(),
        Secrecy::IfRandom => looks_random(sample, 16) && !is_file_name(sample),
    };
    value.hide_if(text, is_secret)
}

fn is_digits(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_digit)
}

/// An object store's key, such as `exports/2026/q3.csv`.
fn is_file_name(value: &[u8]) -> bool {
    let text = Text(value);
    text.before(text.skip_back(value.len(), &ALNUM, 7)) == b'.'
}

/// Keeps the scheme, which explains the error, and hides what follows it.
fn authorization(text: Text, value: Value) -> Option<Redaction> {
    let scheme_end = text.until(value.start + 24).skip(value.start, &NAME);
    let scheme = text.word(value.start, scheme_end);
    if text.at(scheme_end) == b' ' && words!("digest oauth hawk signature aws4-hmac-sha256").has(scheme) {
        return parameter_list(text, scheme_end + 1, b',');
    }
    let schemes =
        words!("bearer basic token bot apikey key negotiate ntlm sharedkey aws dpop ssws jwt splunk klaviyo-api-key");
    if text.at(scheme_end) == b' ' && schemes.has(scheme) {
        let credential = Value::at(text, scheme_end)?;
        let sample = credential.sample(text);
        let is_word = is_stand_in(sample) || credential.is_prose(text) || sample.len() < 7 && is_plain_word(sample);
        return credential.hide_if(text, !is_word);
    }
    let last = if text.at(scheme_end) == b' ' && !looks_random(value.sample(text), 8) {
        Value::at(text, scheme_end)?
    } else {
        value
    };
    last.hide_if(text, looks_random(last.sample(text), 8))
}

fn cookies(text: Text, value: Value) -> Option<Redaction> {
    let whole = || value.hide_if(text, looks_random(value.sample(text), 16));
    parameter_list(text, value.start, b';').or_else(whole)
}

/// `a=1; b="2"`
fn parameter_list(text: Text, start: usize, separator: u8) -> Option<Redaction> {
    static PARAMETER_NAME: Set = DOTTED_NAME.with("%$");
    static COOKIE: Set = GRAPHIC.without("\"'\\;,<]})");
    static PARAMETER: Set = COOKIE.with(";");
    let (mut at, mut end) = (start, start);
    loop {
        let equals = text.until(at + MAX_KEY).skip(at, &PARAMETER_NAME);
        if equals == at || text.at(equals) != b'=' {
            return Rule::Credential.hides(start, end);
        }
        end = match text.at(equals + 1) {
            b'"' if COOKIE.has(text.at(equals + 2)) => (value_end(text, equals + 2, b'"') + 1).min(text.len()),
            _ => placeholder_end(text, equals + 1)
                .unwrap_or_else(|| text.skip(equals + 1, if separator == b';' { &COOKIE } else { &PARAMETER })),
        };
        if text.at(end) != separator {
            return Rule::Credential.hides(start, end);
        }
        at = text.skip(end + 1, &BLANK);
    }
}

/// `Bearer …` and `Basic …` anywhere.
pub fn after_scheme(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let value = Value::at(text, text.after_any(at, "bearer |basic ")?)?;
    value.hide_if(text, looks_random(value.sample(text), 10))
}

/// `('x-api-key', '…')` and `['--password', '…']`
pub fn pair(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let quote = text.before(at);
    let key_start = text.skip_back(at - 1, &NAME, MAX_KEY);
    if text.before(key_start) != quote {
        return None;
    }
    if text.at(key_start) == b'-' {
        return flag_value(scan, key_start, at - 1, at + 1);
    }
    // A list of field names looks the same, and so does an object's next key.
    let secrecy = secrecy(scan.sanitizer, text, key_start, at - 1)?;
    let value = Value::at(text, at + 1).filter(|value| value.quote == quote)?;
    let sample = value.sample(text);
    let is_value = looks_random(sample, 8) || matches!(secrecy, Secrecy::Authorization | Secrecy::Cookie);
    (is_value && text.at(value.start + sample.len() + 1) != b':')
        .then(|| hide_value(text, secrecy, Tie::Field, at + 1))?
}

/// `SecretString("…")` and `setPassword('…')`
pub fn call(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let secrecy = secrecy(scan.sanitizer, text, text.skip_back(at, &NAME, MAX_KEY), at)?;
    let value = Value::at(text, at + 1).filter(|_| matches!(secrecy, Secrecy::Password | Secrecy::Token))?;
    // `getSecret("db-login")` names one.
    value.hide_if(text, looks_random(value.sample(text), 8))
}

/// `<Password>…</Password>`
pub fn element(scan: &mut Scan, at: usize) -> Option<Redaction> {
    static TAG: Set = LINE.without("<>");
    static QUALIFIED: Set = DOTTED_NAME.with(":");
    static CONTENT: Set = LINE.without("<");
    let text = scan.text;
    let name_start = text.skip_back(at, &TAG, 200);
    if text.before(name_start) != b'<' {
        return None;
    }
    let secrecy = secrecy(scan.sanitizer, text, name_start, text.skip(name_start, &QUALIFIED))?;
    let (start, end) = match text.after(at + 1, "<![cdata[") {
        Some(start) => (start, text.find(start, start + 256, "]]>")?),
        None => {
            let start = text.skip(at + 1, &SPACE);
            Some((start, text.skip(start, &CONTENT))).filter(|&(_, end)| text.has(text.skip(end, &SPACE), "</"))?
        }
    };
    let content = text.slice(start, end);
    let is_secret = match secrecy {
        Secrecy::Host => false,
        Secrecy::IfRandom => looks_random(content, 16) && !is_file_name(content),
        _ => !is_stand_in(content),
    };
    is_secret.then(|| Rule::Credential.hides(start, end))?
}

/// `--password …`, `mysql -p…` and `curl -u name:…`
pub fn flag(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let end = text.until(at + MAX_KEY).skip(at, &NAME);
    if text.at(at + 1) == b'p'
        && GRAPHIC.has(text.at(at + 2))
        && follows_command(text, at, words!("mysql mysqldump mysqladmin mariadb 7z"))
    {
        return hide_value(text, Secrecy::Password, Tie::Assigned, at + 2);
    }
    (text.at(end) == b' ' && text.at(end + 1) != b'-').then(|| flag_value(scan, at, end, end))?
}

fn flag_value(scan: &Scan, start: usize, end: usize, value_at: usize) -> Option<Redaction> {
    let text = scan.text;
    let commands = match text.slice(start, end) {
        b"-u" | b"-U" | b"--user" | b"--proxy-user" | b"--auth" => {
            static USER: Set = DOTTED_NAME.with("@\\");
            let login = Value::at(text, value_at)?;
            let colon = text.until(login.start + MAX_KEY).skip(login.start, &USER);
            let password = Value::new(text, colon + 1, login.quote);
            // `docker run -u 1000:1000` names a group.
            let is_password = !is_digits(text.slice(login.start, colon)) || colon == login.start;
            return password.hide_if(text, text.at(colon) == b':' && is_password);
        }
        b"-p" => words!("sshpass login mongo mongosh mongodump mongorestore cqlsh"),
        b"-P" => words!("sqlcmd bcp mosquitto_pub mosquitto_sub zip unzip"),
        b"-a" => words!("redis-cli valkey-cli"),
        b"-w" => words!("ldapsearch ldapmodify"),
        // "--password is required" names the flag and gives no value.
        _ => {
            return hide_value(text, secrecy(scan.sanitizer, text, start, end)?, Tie::Field, value_at).filter(
                |found| {
                    !words!("flag option argument parameter instead when requires needs expects takes")
                        .has(text.word(found.start, found.end))
                },
            );
        }
    };
    follows_command(text, start, commands).then(|| hide_value(text, Secrecy::Password, Tie::Assigned, value_at))?
}

pub fn follows_command(text: Text, at: usize, commands: Words) -> bool {
    text.slice(text.skip_back(at, &LINE, 160), at).split(|byte| !NAME.has(*byte)).any(|word| commands.contains(word))
}

/// `the API key provided: …`, `with password '…'`, `IDENTIFIED BY '…'`
pub fn in_prose(scan: &mut Scan, at: usize) -> Option<Redaction> {
    const PASSWORDS: Words = words!("password passphrase passwd identified");
    const FILLERS: Words = words!("is was of by provided given received used supplied value hash token has field");
    static GAP: Set = BLANK.with(":=()[,");
    let text = scan.text;
    let name_end = text.skip(at, &ALNUM);
    if !matches!(text.at(name_end), b' ' | b'\'' | b'"') {
        return None;
    }
    let name = text.word(at, name_end);
    let is_password = PASSWORDS.has(name);
    // Redis clients print `{ name: 'auth', args: [ '…' ] }`.
    let mut next = text.after_any(name_end, "', args|\",\"args\"").unwrap_or(name_end);
    let is_command = next > name_end;
    if !words!(NAMES).has(name) || text.at(next) != b' ' && !is_command || is_harmless_qualifier(text.word_before(at)) {
        return None;
    }
    for _ in 0..4 {
        next = text.until(next + 8).skip(next, &GAP);
        if text.before(next) == b'[' && placeholder_end(text, next - 1).is_some() {
            return None;
        }
        let word_end = text.until(next + 12).skip(next, &ALNUM);
        if GAP.has(text.at(word_end)) && FILLERS.has(text.word(next, word_end)) {
            next = word_end;
            continue;
        }
        let value = Value::at(text, next)?;
        let sample = value.sample(text);
        if is_command && value.quote != 0 {
            // With a user name, the password is the second argument.
            let second = text.after(value.start + sample.len() + 1, ",").and_then(|at| Value::at(text, at));
            return second.filter(|it| it.quote != 0).unwrap_or(value).hide_if(text, true);
        }
        if scan.sanitizer.is_on(RuleGroup::Tokens)
            && let Some(token) = tokens::at_prefix(scan, value.start).filter(|it| it.end >= value.start + sample.len())
        {
            return Some(token);
        }
        let is_secret = match value.quote {
            _ if is_stand_in(sample) || sample.contains(&b'=') && !sample.ends_with(b"=") => false,
            0 if is_password => {
                let is_given =
                    words!("with using").has(text.word_before(at)) && sample.len() >= 10 && !value.is_prose(text);
                is_given || looks_random(sample, 8)
            }
            _ if is_password => !value.is_prose(text),
            _ => looks_random(sample, 16) && !is_file_name(sample),
        };
        return value.hide_if(text, is_secret);
    }
    None
}
