//! Which of the rows that an error touches decides: a vendor's code, the innermost first, or else the first row that
//! fires. A row counts only where its author can be believed.

use super::index::{Touches, rows_of};
use super::row::Row;
use super::rules::Table;
use super::{Finding, Unauthorized};
use crate::base::model::Kind;
use crate::decode::{Clue, Code, ErrorScope, Evidence, Origin};

/// One error, held against every row.
pub struct RuleMatcher<'a> {
    evidence: &'a Evidence,
    clues: Vec<Clue>,
    /// By its codes and its sentences. A code is read as a sentence too, so one that no row lists still tells.
    said: Touches,
    /// By those and by the words in the names of its classes, which are mostly wrappers' and say little.
    hinted: Touches,
}

impl<'a> RuleMatcher<'a> {
    pub fn of(evidence: &'a Evidence) -> Self {
        let mut said = Touches::of_codes(&evidence.codes);
        said.read(&evidence.prose);
        said.read(&as_sentences(
            evidence.codes.iter().filter(|code| code.origin != Origin::Incidental && !code.is_class()),
        ));
        let mut hinted = said.clone();
        hinted.read(&as_sentences(evidence.codes.iter().filter(|code| code.is_class())));
        let mut matcher = Self { evidence, clues: evidence.clues(), said, hinted };
        if matcher.first_in(Table::Providers, &matcher.hinted).is_some() {
            matcher.clues.push(Clue::Provider);
        }
        if evidence.status.is_some_and(is_refusal) && matcher.first_in(Table::Topics, &matcher.hinted).is_none() {
            matcher.clues.push(Clue::OrdinaryRefusal);
        }
        matcher
    }

    pub fn is_providers(&self) -> bool {
        self.clues.contains(&Clue::Provider)
    }

    pub fn is_lasting(&self) -> bool {
        self.first_in(Table::Lasting, &self.said).is_some()
    }

    pub fn decide(&self, unauthorized: Option<Unauthorized>) -> Finding<'a> {
        let by_rows =
            |touches| self.first_in(Table::Causes, touches).or_else(|| self.first_in(Table::Statuses, touches));
        let found = self.by_code().or_else(|| by_rows(&self.said)).or_else(|| by_rows(&self.hinted));
        let found = found.or_else(|| self.first_in(Table::Vague, &self.hinted));
        let finding = match found {
            Some(finding) => self.settle_login(finding, unauthorized),
            None if self.evidence.scope == ErrorScope::Tool => Finding::new(Kind::Tool, "tool.result"),
            None => Finding::new(Kind::Unknown, "unknown"),
        };
        if self.is_lasting() { Finding { retryable: Some(false), ..finding } } else { finding }
    }

    /// The words beside a code may still give its kind a reason.
    fn by_code(&self) -> Option<Finding<'a>> {
        let fired =
            rows_of(Table::Codes).filter_map(|(number, row)| Some((number, self.fire(number, row, &self.said)?)));
        let (_, finding) = fired.max_by_key(|(number, _)| (self.said.get(*number).code, std::cmp::Reverse(*number)))?;
        let mut finer = rows_of(Table::Causes).filter(|(_, row)| row.kind == finding.kind && row.reason.is_some());
        let finer =
            finding.reason.is_none().then(|| finer.find_map(|(number, row)| self.fire(number, row, &self.said)));
        Some(match finer.flatten() {
            Some(finer) => Finding { code: finding.code, ..finer },
            None => finding,
        })
    }

    /// Signing the user out is the costliest mistake, so a failed login is looked at twice.
    fn settle_login(&self, finding: Finding<'a>, unauthorized: Option<Unauthorized>) -> Finding<'a> {
        let is_about_a_key = finding.kind == Kind::ProviderAuth && self.evidence.status == Some(401);
        let owner = match (finding.kind, unauthorized) {
            (Kind::SessionExpired, Some(Unauthorized::App)) => None,
            (_, Some(Unauthorized::App)) if is_about_a_key && self.evidence.scope != ErrorScope::Tool => {
                Some(Finding::new(Kind::SessionExpired, "app.unauthorized"))
            }
            (Kind::SessionExpired, Some(Unauthorized::Provider)) => self
                .first_in(Table::Owners, &self.hinted)
                .filter(|owner| owner.kind == Kind::GitAuth)
                .or(Some(Finding::new(Kind::ProviderAuth, "app.unauthorized"))),
            (Kind::SessionExpired, None) => self.first_in(Table::Owners, &self.hinted),
            _ => None,
        };
        match owner.filter(|owner| owner.kind != finding.kind) {
            Some(owner) => Finding { code: finding.code, ..owner },
            None => finding,
        }
    }

    fn first_in(&self, table: Table, touches: &Touches) -> Option<Finding<'a>> {
        rows_of(table).find_map(|(number, row)| self.fire(number, row, touches))
    }

    fn fire(&self, number: usize, row: &Row, touches: &Touches) -> Option<Finding<'a>> {
        let touch = touches.get(number);
        let has_any = |clues: &[Clue]| clues.iter().any(|clue| self.clues.contains(clue));
        let code = touch.code.and_then(|place| self.evidence.codes.get(usize::from(place)));
        let has_clue = has_any(row.clues);
        if !(touch.is_said || code.is_some() || has_clue) {
            return None;
        }
        let has_context = (row.beside.is_empty() || self.hinted.get(number).is_beside)
            && (row.given.is_empty() || has_any(row.given))
            && !touch.is_vetoed
            && !has_any(row.without);
        let status = self.evidence.telling_status();
        let is_by_words = !has_clue && code.is_none_or(|code| code.origin != Origin::Field);
        let is_contradicted =
            is_by_words && status.is_some_and(|it| contradicts(it, row.kind) && !row.despite.contains(&it));
        let is_heard = has_context && !is_contradicted && self.may_say(row);
        // A refusal is retried only if more than words say that it will pass.
        let has_wait = || self.evidence.wait_ms(None).is_some_and(|(_, is_meant)| is_meant);
        let retryable =
            if is_by_words && status.is_some_and(is_refusal) && !has_wait() { Some(false) } else { row.retryable };
        is_heard.then_some(Finding {
            kind: row.kind,
            reason: row.reason,
            rule: row.id,
            retryable,
            code,
            is_faint: is_by_words && row.id.starts_with("faint"),
        })
    }

    /// A cancel is not shown, so a server that answers with another status is never taken for one.
    fn may_say(&self, row: &Row) -> bool {
        (row.in_tools || self.evidence.scope != ErrorScope::Tool)
            && (row.kind != Kind::Cancelled || matches!(self.evidence.status, None | Some(499)))
    }
}

/// A 4xx that says the same request will fail again.
fn is_refusal(status: u16) -> bool {
    status < 500 && !matches!(status, 408 | 409 | 423 | 424 | 425 | 429 | 498 | 499)
}

/// Whether words of this kind would contradict the status, rather than refine it.
fn contradicts(status: u16, kind: Kind) -> bool {
    use Kind::*;
    match (status, kind) {
        (_, Unknown) => !matches!(status, 400 | 422),
        (_, SessionExpired) => !matches!(status, 401 | 403 | 419 | 440),
        (401 | 402 | 429, Validation | Storage | Retrieval | Workflow | LlmParse)
        | (429, Network | Timeout | ServerError) => true,
        (409 | 423, Network | Timeout | Unavailable | ServerError) | (502..=504, Network) => true,
        _ => is_refusal(status) && kind.is_retryable(),
    }
}

/// `RateLimit.userQuota` and `rate_limit_user_quota` both become "Rate Limit user Quota."
fn as_sentences<'a>(codes: impl Iterator<Item = &'a Code>) -> String {
    let mut sentences = String::new();
    for code in codes {
        let bytes = code.spelling.as_bytes();
        for (at, character) in code.spelling.char_indices() {
            let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
            if character.is_ascii_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
                sentences.push(' ');
            }
            sentences.push(if character.is_ascii_punctuation() { ' ' } else { character });
        }
        sentences.push('\n');
    }
    sentences
}
