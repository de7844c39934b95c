//! E-mail addresses, phone numbers and payment cards.

use super::prelude::*;

pub fn email(context: &mut Context, at: usize) -> Option<Redaction> {
    static DOMAIN: Set = DOTTED_NAME.with_range(0x80, 0xdf);
    static TRAILING: Set = Set::of(".-_");
    let text = context.text;
    let end = text.trim_end(at + 1, text.skip(at + 1, &DOMAIN), &TRAILING);
    let last_label = (at + 1..end).rfind(|&dot| text.at(dot) == b'.')? + 1;
    let is_domain = end - last_label >= 2
        && !text.any(last_label, end, &DIGIT)
        // `logo@2x.png` and `react@18.x.latest` are no addresses.
        && !words!("png jpg jpeg gif svg webp js css json tgz beta alpha rc canary latest").has(text.word(last_label, end));
    let start = local_part_start(text, at);
    let is_public = text.has_any(start, "git@|bug-|bugs@") || text.has_any(at, "@lists.|@googlegroups.com");
    (is_domain && start < at && !is_public).then(|| Rule::Email.hides(start, end))?
}

/// Alphabets are part of a name. CJK text runs up to an address without a space, and is not.
fn local_part_start(text: Text, end: usize) -> usize {
    static LOCAL: Set = DOTTED_NAME.with("+%").with_range(0x80, 0xdf);
    let at = text.skip(text.skip_back(end, &LOCAL, usize::MAX), &CONTINUATION);
    // `o'brien`
    if text.has_any(at.wrapping_sub(2), "o'|d'") {
        return text.skip_back(at - 2, &DOTTED_NAME, 64);
    }
    // The `n` of an escaped line break is not the name's first letter.
    at + usize::from(text.has_any(at.wrapping_sub(1), "\\n|\\t"))
}

/// An international number. Without its `+`, nothing tells a phone number from an id.
pub fn phone(context: &mut Context, plus: usize) -> Option<Redaction> {
    static GAP: Set = Set::of(" -()");
    let text = context.text;
    let (mut at, mut end, mut digits) = (plus + 1, plus, 0);
    while digits < 12
        && let Some(group_end) = text.after_digits(at)
    {
        (digits, end) = (digits + group_end - at, group_end);
        at = text.until(end + 2).skip(end, &GAP);
    }
    Rule::Phone
        .hides(plus, end)
        .filter(|_| (10..=15).contains(&digits) && text.at(plus + 1) != b'0' && !LETTER.has(text.at(end)))
}

pub fn card(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    if matches!(text.before(at), b'.' | b'-' | b'_') && ALNUM.has(text.before(at - 1)) {
        return None;
    }
    let mut digits = [0; 19];
    let (mut count, mut group) = (0, at);
    loop {
        let end = text.after_digits(group).filter(|&end| !LETTER.has(text.at(end)))?;
        digits.get_mut(count..count + end - group)?.copy_from_slice(text.slice(group, end));
        count += end - group;
        if is_card_number(&digits[..count]) {
            return Rule::Card.hides(at, end);
        }
        if !(4..=6).contains(&(end - group)) || !matches!(text.at(end), b' ' | b'-') {
            return None;
        }
        group = end + 1;
    }
}

/// One long number in ten passes the Luhn check by chance, so the issuer's prefix and length must fit too.
fn is_card_number(digits: &[u8]) -> bool {
    let is_issued = matches!(
        (Text(digits).number(0, 2), digits.len()),
        (22..=27 | 35 | 40..=55 | 60 | 62 | 64 | 65, 16) | (34 | 37, 15) | (30 | 36 | 38, 14) | (62, 19)
    );
    let weigh = |(index, digit): (usize, &u8)| match u32::from(digit & 15) {
        digit if index % 2 == 0 => digit,
        digit => digit * 2 % 10 + digit / 5,
    };
    is_issued && digits.iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
}
