//! Credentials on a command line.

use super::harmless::is_common;
use super::judge::{KeyValueSyntax::Argument, hide_value};
use super::keys::{MAX_KEY, Secrecy, secrecy};
use super::prelude::*;
use super::values::{Value, is_digits, is_identifier, looks_random};

/// `--password …`, `mysql -p…` and `curl -u name:…`
pub fn flag(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let end = text.until(at + MAX_KEY).skip(at, &NAME);
    if text.at(at + 1) == b'p'
        && GRAPHIC.has(text.at(at + 2))
        && follows_command(text, at, words!("mysql mysqldump mysqladmin mariadb 7z"))
    {
        return hide_value(text, Secrecy::Password, Argument, at + 2);
    }
    // Java prints a list without quotes, and Rust without commas. A manual sets the explanation off by several spaces.
    let closed = end + usize::from(text.has(end, "\" \""));
    let value_at = text.after_any(closed, " |, ").filter(|&value_at| !matches!(text.at(value_at), b'-' | b' '))?;
    let is_listed = text.at(end) == b',';
    (!is_listed || text.has_before(at, ", ")).then(|| flag_value(context, at, end, value_at))?
}

pub fn flag_value(context: &Context, start: usize, end: usize, value_at: usize) -> Option<Redaction> {
    let text = context.text;
    let value = Value::at(text, value_at).filter(|value| text.at(value.start) != b'-')?;
    let commands = match text.slice(start, end) {
        b"-u" | b"-U" | b"--user" | b"--proxy-user" | b"--auth" => {
            static USER: Set = DOTTED_NAME.with("@\\");
            let colon = text.until(value.start + MAX_KEY).skip(value.start, &USER);
            let password = Value::new(text, colon + 1, value.quote);
            // `docker run -u 1000:1000` names a group.
            let is_password = !is_digits(text.slice(value.start, colon)) || colon == value.start;
            return password
                .hide_if(text, matches!(text.at(colon), b':' | b'%') && is_password && !text.has(colon, "://"));
        }
        b"-p" => words!("sshpass login mongo mongosh mongodump mongorestore cqlsh"),
        b"-P" => words!("sqlcmd bcp mosquitto_pub mosquitto_sub zip unzip ssh-keygen"),
        b"-N" => words!("ssh-keygen"),
        b"-a" => words!("redis-cli valkey-cli"),
        b"-k" | b"-K" => words!("openssl"),
        b"-w" => words!("ldapsearch ldapmodify"),
        // These are switches, and take no value.
        _ if text.has_any(start, "--no-|--ask-|--change-") => return None,
        // "--password is required" names the flag and gives no value.
        _ => {
            let secrecy = secrecy(&context.choices, text, start, end)?;
            return (!is_explanation(text, value)).then(|| hide_value(text, secrecy, Argument, value_at))?;
        }
    };
    // Other programs mean a port or a folder by the same letters, which do not look random.
    let sample = value.sample(text);
    let is_random = text.any(value.start, value.end, &SMALL)
        && looks_random(sample, 8)
        && !is_identifier(sample)
        && !sample.iter().any(|byte| b"-_./:=".contains(byte));
    (is_random || !sample.is_empty() && follows_command(text, start, commands))
        .then(|| hide_value(text, Secrecy::Password, Argument, value_at))?
}

/// Whether a sentence goes on here, as in "--password instead".
fn is_explanation(text: Text, value: Value) -> bool {
    const WORDS: Words =
        words!("flag option argument parameter instead when requires needs expects takes para pour und et y");
    let goes_on = text.at(value.end) == b' ' && text.at(value.end + 1) != b'-';
    value.quote == 0 && (WORDS.contains(value.sample(text)) || goes_on && is_common(value.sample(text)))
}

pub fn follows_command(text: Text, at: usize, commands: Words) -> bool {
    let line = text.skip_back(at, &LINE, 160);
    // A long list has a line for each argument.
    let is_listed = text.before(text.skip_back(line, &SPACE, 64)) == b',';
    text.has_word(if is_listed { at.saturating_sub(192) } else { line }, at, &NAME, commands)
}
