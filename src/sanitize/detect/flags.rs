//! Credentials on a command line.

use super::credentials::{MAX_KEY, Tie, hide_value, is_digits};
use super::keys::{Secrecy, secrecy};
use super::values::Value;
use crate::sanitize::rule::Redaction;
use crate::sanitize::scan::Scan;
use crate::text::{DOTTED_NAME, GRAPHIC, LINE, NAME, Set, Text};
use crate::words::{Words, words};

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

pub fn flag_value(scan: &Scan, start: usize, end: usize, value_at: usize) -> Option<Redaction> {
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
