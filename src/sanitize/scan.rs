//! The one pass over a text. It stops at words and punctuation, and asks the detectors that could begin there.
//!
//! Time stays linear because the pass resumes after each finding, and a detector that finds nothing has looked
//! only through a bounded window, or at a run that no other attempt of its own will read again.

use super::detect::{accounts, credentials, network, paths, personal, private_keys, sql, stacks, tokens, urls};
use super::rule::{Redaction, RuleGroup, RuleGroup::*};
use super::{Sanitizer, push};
use crate::text::{ALNUM, DIGIT, Set, Text};
use crate::words::{count, next_word};

pub struct Scan<'a> {
    pub text: Text<'a>,
    pub sanitizer: &'a Sanitizer,
    pub found: Vec<Redaction>,
    /// The end of the last run that was judged to be no path.
    pub no_path_until: usize,
}

/// Looks at one position. A finding may begin before it or after it, but ends after it.
pub type Detector = fn(&mut Scan, usize) -> Option<Redaction>;

/// Words that may begin something, by their first three bytes in any case. `␣` is a space. The first finding wins.
#[rustfmt::skip]
const LEADS: &[(&str, RuleGroup, Detector)] = &[
    (tokens::PREFIXES, Tokens, tokens::at_prefix),
    ("at␣", Stacks, stacks::at_frame),
    ("file", Stacks, stacks::python_frame),
    ("traceback goroutine stack", Stacks, stacks::heading),
    ("jdbc", Urls, urls::jdbc),
    ("bearer basic", Credentials, credentials::after_scheme),
    ("password passphrase token key secret apikey credential auth identified", Credentials, credentials::in_prose),
    ("account org project subscription tenant workspace", Network, accounts::after_name),
    ("arn:", Network, accounts::in_arn),
    ("ip-", Network, network::address_name),
    ("select insert update delete merge replace with create alter drop grant", Sql, sql::statement),
    ("params bindings args key failing duplicate near", Sql, sql::values),
];

/// Punctuation that may be part of something. The first finding wins.
#[rustfmt::skip]
const MARKS: &[(&str, RuleGroup, Detector)] = &[
    ("\n", Stacks, stacks::line),
    ("@", Stacks, stacks::browser_frame),
    ("#", Stacks, stacks::php_frame),
    (":", Urls, urls::at_scheme),
    (":", Network, network::at_colon),
    (":", Tokens, tokens::at_colon),
    (":", Stacks, stacks::location),
    (":", Paths, paths::at_colon),
    (":=", Credentials, credentials::assignment),
    (",", Credentials, credentials::pair),
    (">", Credentials, credentials::element),
    ("-", Tokens, private_keys::at_armour),
    ("-", Credentials, credentials::flag),
    ("${", Tokens, tokens::password_hash),
    ("/", Paths, paths::at_slash),
    ("\\", Paths, paths::at_backslash),
    ("@", Urls, urls::bare_login),
    ("@", Personal, personal::email),
    (".", Network, network::host),
];

/// Words that begin with a digit and are long enough to matter.
const NUMBERS: &[(RuleGroup, Detector)] =
    &[(Network, network::ipv4), (Personal, personal::card), (Network, accounts::aws_number)];

/// A word this long may hold a token that is glued to other text.
const LONG_WORD: usize = 20;

const LEAD_SLOTS: usize = 1024;

const fn lead_slot(first: u8, second: u8, third: u8) -> usize {
    (u32::from_le_bytes([first | 0x20, second | 0x20, third | 0x20, 0]).wrapping_mul(0x9e37_79b1) >> 22) as usize
}

/// For each slot, one bit for every row of `LEADS` that has a word there. Detectors check the word themselves.
static ROWS_BY_LEAD: [u16; LEAD_SLOTS] = {
    let mut table = [0; LEAD_SLOTS];
    let mut row = 0;
    while row < LEADS.len() {
        let (mut left, mut rest) = (count(LEADS[row].0), LEADS[row].0.as_bytes());
        while left > 0 {
            let (word, after) = next_word(rest);
            table[lead_slot(word[0], word[1], if word[2].is_ascii() { word[2] } else { b' ' })] |= 1 << row;
            (left, rest) = (left - 1, after);
        }
        row += 1;
    }
    table
};

/// For each byte, one bit for every row of `MARKS` that names it.
static ROWS_BY_MARK: [u32; 128] = {
    let mut table = [0; 128];
    let mut row = 0;
    while row < MARKS.len() {
        let mut marks = MARKS[row].0.as_bytes();
        while let [mark, rest @ ..] = marks {
            table[*mark as usize] |= 1 << row;
            marks = rest;
        }
        row += 1;
    }
    table
};

/// The rows without their words, so that the words are not shipped.
const fn detectors<const N: usize>(rows: &[(&str, RuleGroup, Detector)]) -> [(RuleGroup, Detector); N] {
    let mut detectors = [(rows[0].1, rows[0].2); N];
    let mut row = 0;
    while row < N {
        detectors[row] = (rows[row].1, rows[row].2);
        row += 1;
    }
    detectors
}

static LEAD_DETECTORS: [(RuleGroup, Detector); LEADS.len()] = detectors(LEADS);
static MARK_DETECTORS: [(RuleGroup, Detector); MARKS.len()] = detectors(MARKS);

/// Whether a token's prefix may begin at `at`.
pub fn may_be_token(text: Text, at: usize) -> bool {
    ROWS_BY_LEAD[lead_slot(text.at(at), text.at(at + 1), text.at(at + 2))] & 1 != 0
}

pub fn scan(sanitizer: &Sanitizer, text: Text) -> Vec<Redaction> {
    static WORD: &Set = &ALNUM;
    let mut scan = Scan { text, sanitizer, found: Vec::new(), no_path_until: 0 };
    let bytes = text.0;
    let mut at = 0;
    while at < bytes.len() {
        let (start, byte) = (at, bytes[at]);
        at += 1;
        let found = if WORD.has(byte) {
            while at < bytes.len() && WORD.has(bytes[at]) {
                at += 1;
            }
            let rows = ROWS_BY_LEAD[lead_slot(byte, text.at(start + 1), text.at(start + 2))];
            if rows == 0 && !DIGIT.has(byte) && at - start < LONG_WORD {
                continue;
            }
            scan.word(start, at, rows)
        } else {
            match ROWS_BY_MARK.get(usize::from(byte)) {
                Some(&rows) if rows != 0 => scan.ask(&MARK_DETECTORS, rows, start),
                _ => continue,
            }
        };
        if let Some(found) = found {
            at = at.max(found.end);
            push(&mut scan.found, found);
        }
    }
    scan.found
}

impl Scan<'_> {
    fn word(&mut self, start: usize, end: usize, rows: u16) -> Option<Redaction> {
        let mut found = self.ask(&LEAD_DETECTORS, rows.into(), start);
        if found.is_none() && DIGIT.has(self.text.at(start)) && (end - start >= 4 || self.text.at(end) == b'.') {
            found = self.ask(NUMBERS, (1 << NUMBERS.len()) - 1, start);
        }
        if found.is_none() && end - start >= LONG_WORD && self.sanitizer.is_on(Tokens) {
            found = tokens::in_long_word(self.text, start, end);
        }
        found
    }

    fn ask(&mut self, detectors: &[(RuleGroup, Detector)], mut rows: u32, at: usize) -> Option<Redaction> {
        while let Some(&(group, detector)) = detectors.get(rows.trailing_zeros() as usize) {
            if self.sanitizer.is_on(group)
                && let Some(found) = detector(self, at)
            {
                return Some(found);
            }
            rows &= rows - 1;
        }
        None
    }
}
