//! Which of the rows that an error matches decides: a vendor's code, the innermost first, or else the first row that
//! fires. Some rows do not count for a tool's output, or against the error's status.

use super::index::{INDEX, RowMatches};
use super::pack::{Head, Rule};
use super::rules::{SIGNS, Table};
use super::{Finding, Unauthorized};
use crate::base::model::{Defaults, Kind};
use crate::decode::{Clue, Code, ErrorScope, Evidence, Origin};

/// Matches one error against every row.
pub struct RuleMatcher<'a> {
    evidence: &'a Evidence,
    clues: Vec<Clue>,
    /// By its codes and its sentences. A code is read as a sentence too, so one that no row lists still tells.
    said: RowMatches,
    /// By those and by the words in the names of its classes, which are mostly wrappers' and say little.
    hinted: RowMatches,
}

impl<'a> RuleMatcher<'a> {
    pub fn of(evidence: &'a Evidence) -> Self {
        let mut said = RowMatches::of_codes(&evidence.codes);
        said.read(&evidence.prose);
        said.read(&as_sentences(evidence, false));
        let mut hinted = said.clone();
        hinted.read(&as_sentences(evidence, true));
        let mut matcher = Self { evidence, clues: evidence.clues(), said, hinted };
        for (table, clue) in SIGNS {
            if matcher.first_in(table, &matcher.hinted).is_some() {
                matcher.clues.push(clue);
            }
        }
        if evidence.status.is_some_and(is_refusal) && !matcher.has(Clue::AboutModels) {
            matcher.clues.push(Clue::OrdinaryRefusal);
            if matches!(evidence.status, Some(400 | 422)) {
                matcher.clues.push(Clue::FormRefusal);
            }
        }
        matcher
    }

    pub fn has(&self, clue: Clue) -> bool {
        self.clues.contains(&clue)
    }

    /// Whether it shows that a retry cannot work, whatever its kind.
    pub fn is_lasting(&self) -> bool {
        self.has(Clue::Duplicate) || matches!(self.evidence.telling_status(), Some(501 | 505))
    }

    pub fn decide(&self, unauthorized: Option<Unauthorized>) -> Finding<'a> {
        let by_rows = |matches| {
            [Table::Causes, Table::Statuses, Table::Faint].into_iter().find_map(|table| self.first_in(table, matches))
        };
        let found = self.by_code().or_else(|| by_rows(&self.said)).or_else(|| by_rows(&self.hinted));
        match found.or_else(|| self.first_in(Table::Vague, &self.hinted)) {
            Some(finding) => self.settle_login(finding, unauthorized),
            None if self.evidence.scope == ErrorScope::Tool => Finding::new(Kind::Tool, "tool.result"),
            None => Finding::new(Kind::Unknown, "unknown"),
        }
    }

    /// The words beside a code may still give its kind a reason. Their rows come after those of the codes.
    fn by_code(&self) -> Option<Finding<'a>> {
        let (mut best, mut best_place) = (None::<Finding>, None);
        for (number, Rule { head, .. }) in INDEX.rules.iter().enumerate() {
            let place = self.said.get(number).code;
            let Some(finding) = self.fire(number, &self.said) else { continue };
            match (head.table, &best) {
                (Table::Codes, _) if best.is_none() || place > best_place => {
                    (best, best_place) = (Some(finding), place)
                }
                (Table::Causes, Some(coarse))
                    if coarse.kind == head.kind && coarse.reason.is_none() && head.reason.is_some() =>
                {
                    return Some(Finding { code: coarse.code, ..finding });
                }
                _ => {}
            }
        }
        best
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
                .filter(|owner| matches!(owner.kind, Kind::GitAuth | Kind::ProviderAuth))
                .or(Some(Finding::new(Kind::ProviderAuth, "app.unauthorized"))),
            (Kind::SessionExpired, None) => self.first_in(Table::Owners, &self.hinted),
            _ => None,
        };
        match owner.filter(|owner| owner.kind != finding.kind) {
            Some(owner) => Finding { code: finding.code, ..owner },
            None => finding,
        }
    }

    fn first_in(&self, table: Table, matches: &RowMatches) -> Option<Finding<'a>> {
        let mut numbers = (0..INDEX.rules.len()).filter(|&number| INDEX.rules[number].head.table == table);
        numbers.find_map(|number| self.fire(number, matches))
    }

    fn fire(&self, number: usize, matches: &RowMatches) -> Option<Finding<'a>> {
        let Rule { head, id, clues: [clues, needs_clues, veto_clues, despite], .. } = &INDEX.rules[number];
        let found = matches.get(number);
        let has_any = |clues: &[Clue]| clues.iter().any(|&clue| self.has(clue));
        let code = found.code.and_then(|place| self.evidence.codes.get(usize::from(place)));
        let has_clue = has_any(clues);
        if !(found.is_said || code.is_some() || has_clue) {
            return None;
        }
        let has_context = (!head.needs_terms() || self.hinted.get(number).has_needed_term)
            && (needs_clues.is_empty() || has_any(needs_clues))
            && !found.is_vetoed
            && !has_any(veto_clues);
        let status = self.evidence.telling_status();
        let is_by_words = !has_clue && code.is_none_or(|code| code.origin != Origin::Field);
        let is_contradicted = is_by_words && status.is_some_and(|it| contradicts(it, head)) && !has_any(despite);
        // A refusal is retried only if more than words say that it will pass.
        let has_wait = || self.evidence.wait_ms(None).is_some_and(|(_, is_meant)| is_meant);
        let is_refused = is_by_words && status.is_some_and(is_refusal) && !has_wait();
        (has_context && !is_contradicted && self.may_say(head)).then_some(Finding {
            kind: head.kind,
            reason: head.reason,
            rule: id,
            retryable: if is_refused { Some(false) } else { head.retryable },
            code,
            is_faint: matches!(head.table, Table::Faint | Table::Vague) && !has_clue && code.is_none(),
        })
    }

    /// A cancel is not shown, so a server that answers with another status is never taken for one.
    fn may_say(&self, head: &Head) -> bool {
        (head.in_tools || self.evidence.scope != ErrorScope::Tool)
            && (head.kind != Kind::Cancelled || matches!(self.evidence.status, None | Some(499)))
    }
}

/// A 4xx that says the same request will fail again.
fn is_refusal(status: u16) -> bool {
    status < 500 && !matches!(status, 408 | 409 | 423 | 424 | 425 | 429 | 498 | 499)
}

/// Whether a row's words would contradict the status, rather than refine it.
fn contradicts(status: u16, head: &Head) -> bool {
    use Kind::*;
    match (status, head.kind) {
        // Rows of the `signs` tables only give clues, so they cannot contradict a status.
        _ if head.table > Table::Owners => false,
        (_, Unknown) => !matches!(status, 400 | 422),
        (_, SessionExpired) => !matches!(status, 401 | 403 | 419 | 440),
        (401 | 402 | 429, Validation | Storage | Retrieval | Workflow | LlmParse)
        | (429, Network | Timeout | ServerError) => true,
        (409 | 423, Network | Timeout | Unavailable | ServerError) | (502..=504, Network) => true,
        _ => is_refusal(status) && head.retryable.unwrap_or(Defaults::of(head.kind, head.reason).retryable),
    }
}

/// `RateLimit.userQuota` and `rate_limit_user_quota` both become "Rate Limit user Quota."
pub fn as_sentences(evidence: &Evidence, of_classes: bool) -> String {
    let mut sentences = String::new();
    let is_wanted = |code: &&Code| code.is_class() == of_classes && (of_classes || code.origin != Origin::Incidental);
    for code in evidence.codes.iter().filter(is_wanted) {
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
