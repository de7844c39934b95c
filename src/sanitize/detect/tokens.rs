//! Credentials that their shape gives away.

use super::prefixes::{BASE64, Body, FORMS, INDEX, Part};
use super::prelude::*;
use super::values::{class_changes, looks_random};

/// Fewer characters than this give nothing away.
pub const MIN_BODY: usize = 8;

pub fn at_prefix(context: &mut Context, at: usize) -> Option<Redaction> {
    token(context.text, at, false)
}

/// Inside a word, where it `is_glued`, a prefix turns up by chance, and the body must prove more.
fn token(text: Text, at: usize, is_glued: bool) -> Option<Redaction> {
    Rule::Token.hides(at, INDEX.find(text, at, |prefix| body_end(text, at, prefix, is_glued))?)
}

fn body_end(text: Text, at: usize, (length, kind): (usize, Body), is_glued: bool) -> Option<usize> {
    static DOT: Set = Set::of(".");
    static DOTTED: Set = DOTTED_NAME.with("=");
    static CHAIN: Set = BASE64.with(".");
    let start = at + length;
    let set = match kind {
        Body::Dotted => &DOTTED,
        Body::Chain => &CHAIN,
        Body::Base64 => &BASE64,
        Body::Capitals | Body::Long => &ALNUM,
        Body::Any | Body::Random | Body::Mixed => &NAME,
    };
    if is_glued && matches!(kind, Body::Long | Body::Mixed | Body::Chain) {
        return None;
    }
    let judged = if kind == Body::Capitals { 18 } else { 64 };
    let body = Text(text.slice(start, text.until(start + judged).skip(start, set)));
    let run = body.skip(0, &ALNUM);
    let has = |set: &Set| body.any(0, body.len(), set);
    let fits = match kind {
        _ if body.len() < MIN_BODY => false,
        Body::Any | Body::Dotted | Body::Base64 if is_glued => body.len() >= 20 && length > 3,
        // `napi_create_string` and `SG.Settings` are names.
        Body::Any | Body::Dotted | Body::Base64 => run >= 10 || class_changes(body.0) > 0,
        Body::Capitals => (10..=17).contains(&body.len()) && !has(&SMALL),
        Body::Random if is_glued => run >= 32 && class_changes(body.0) >= 8,
        Body::Random => run >= 28 || looks_random(body.0, 10),
        Body::Long => run >= 26 && class_changes(body.0) >= 6,
        Body::Chain => body.len() >= 56 && has(&DOT) && class_changes(body.0) >= 12,
        Body::Mixed => body.len() >= 28 && has(&SMALL) && has(&CAPITAL) && class_changes(body.0) >= 6,
    };
    let end = fits.then(|| text.trim_end(start, text.skip(start + body.len(), set), &DOT))?;
    Some(if kind == Body::Capitals { paired_secret_end(text, end) } else { end })
}

/// An AWS secret has no shape but its length, and often follows its key id.
fn paired_secret_end(text: Text, id_end: usize) -> usize {
    static GAP: Set = SPACE.with("\"',:");
    let start = text.until(id_end + 6).skip(id_end, &GAP);
    if text.until(start + 41).skip(start, &BASE64) == start + 40 { start + 40 } else { id_end }
}

/// A token that begins inside a long word, or just before it.
pub fn in_long_word(context: &mut Context, start: usize) -> Option<Redaction> {
    let text = context.text;
    let end = text.skip(start, &ALNUM);
    let mut at = text.skip_back(start, &NAME, 24);
    while at + MIN_BODY < end {
        if let Some(found) = INDEX.may_begin(text.eight(at)).then(|| token(text, at, true)).flatten() {
            return Some(found).filter(|found| found.end >= end);
        }
        at += 1;
    }
    None
}

/// Microsoft Entra marks a client secret with `Q~`, after its first four characters.
pub fn entra_secret(context: &mut Context, tilde: usize) -> Option<Redaction> {
    static SECRET: Set = DOTTED_NAME.with("~");
    let text = context.text;
    let start = text.skip_back(tilde, &SECRET, 5);
    let end = DIGIT.has(text.before(tilde - 1)).then(|| text.skip(tilde, &SECRET))?;
    Rule::Token.hides(start, end).filter(|_| end - tilde > MIN_BODY)
}

/// A token with no prefix to speak of, by the parts that it is made of.
pub fn by_form(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let length = text.until(at + 96).skip(at, &ALNUM) - at;
    let mut forms = FORMS.iter().filter(|form| form.first_word.contains(&length));
    Rule::Token.hides(at, forms.find_map(|form| form_end(text, at, form.parts))?)
}

fn form_end(text: Text, start: usize, parts: &[Part]) -> Option<usize> {
    let end = parts.iter().try_fold(start, |at, part| match *part {
        Part::After(mark) => {
            (text.has_before(at, mark) && !DOTTED_NAME.has(text.before(at - mark.len()))).then_some(at)
        }
        Part::Exactly(mark) => text.has_exactly(at, mark.as_bytes()).then_some(at + mark.len()),
        Part::Run(set, fewest, most) => Some(text.until(at + most).skip(at, set)).filter(|end| end - at >= fewest),
    })?;
    (!ALNUM.has(text.at(end)) && class_changes(text.slice(start, end)) >= 6).then_some(end)
}

/// Telegram's `<bot id>:AA…`, and Werkzeug's `pbkdf2:sha256:…$salt$hash`.
pub fn at_colon(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    if text.at(at + 1) == b'A' && text.at(at + 2) == b'A' {
        let (start, end) = (text.skip_back(at, &DIGIT, 12), text.skip(at + 1, &NAME));
        return (at - start >= 6 && end - at > MIN_BODY).then(|| Rule::Token.hides(start, end))?;
    }
    let is_hash = matches!(text.before(at), b'2' | b't') && text.has_any(at.checked_sub(6)?, "pbkdf2:|scrypt:");
    is_hash.then(|| hash(text, at - 6, at))?
}

/// Modular crypt (`$2b$…`), Django (`pbkdf2_sha256$…`), PostgreSQL (`SCRAM-SHA-256$…`) and LDAP (`{SSHA}…`) hashes.
pub fn password_hash(context: &mut Context, at: usize) -> Option<Redaction> {
    const CRYPT: &str = "$2a$|$2b$|$2x$|$2y$|$argon2|$scrypt$|$pbkdf2|$apr1$|$1$|$5$|$6$|$7$|$y$|$p$";
    let text = context.text;
    if text.at(at) == b'{' {
        return text.has_any(at, "{ssha|{sha}").then(|| hash(text, at, at + 6))?;
    }
    let start = text.skip_back(at, &NAME, 16);
    if text.has_any(start, "pbkdf2_sha|scram-sha-|bcrypt_sha|argon2$") {
        return hash(text, start, at);
    }
    text.has_any(at, CRYPT).then(|| hash(text, at, at))?
}

fn hash(text: Text, start: usize, body: usize) -> Option<Redaction> {
    static HASH: Set = BASE64.with(".$,:}");
    static TRAILING: Set = Set::of(",:}");
    let end = text.trim_end(body, text.skip(body, &HASH), &TRAILING);
    (end - body >= 16).then(|| Rule::PasswordHash.hides(start, end))?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sanitize::examples::fill;

    fn assert_hidden(token: &str, id: &str) {
        assert_eq!(crate::sanitize(&format!("sent {token} today")).as_str(), "sent [secret] today", "{id}: {token}");
    }

    #[test]
    fn every_prefix_fires_on_its_rows_example_and_decides_it() {
        for row in super::super::prefixes::ROWS {
            for prefix in row.prefixes.split_whitespace() {
                let token = prefix.to_owned() + &fill(row.example);
                let text = Text(token.as_bytes());
                let own = INDEX.find(text, 0, |it| (it == (prefix.len(), row.body)).then_some(it));
                assert_eq!(own.and_then(|it| body_end(text, 0, it, false)), Some(token.len()), "{prefix}");
                assert_hidden(&token, row.id);
            }
        }
    }

    #[test]
    fn every_form_fires_on_its_example_and_decides_it() {
        for form in FORMS {
            let token = fill(form.example);
            let start = if let Part::After(mark) = form.parts[0] { mark.len() } else { 0 };
            assert_eq!(form_end(Text(token.as_bytes()), start, form.parts), Some(token.len()), "{}", form.id);
            assert_eq!(crate::sanitize(&token).as_str(), format!("{}[secret]", &token[..start]), "{}", form.id);
        }
    }
}
