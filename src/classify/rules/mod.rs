//! What vendors' codes and people's words mean. Within a table, the first row that fires wins.

mod access;
mod agents;
mod billing;
mod codes;
mod faint;
mod languages;
mod limits;
mod logins;
mod requests;
mod servers;
mod signs;
mod statuses;
mod vague;
mod vocabulary;
mod web;

use super::row::Row;
use crate::decode::Clue;
pub use vocabulary::COMPOUNDS;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Table {
    /// Codes that have one meaning.
    Codes,
    /// What the error's own sentence says.
    Causes,
    /// Statuses, and the codes that only repeat them.
    Statuses,
    /// Words that say little.
    Faint,
    /// Words that say less than the name of any class.
    Vague,
    /// Whose login failed, once a row has said that one did.
    Owners,
    Providers,
    Models,
    Forms,
    Duplicates,
}

/// The tables that decide no kind, and the clue that each gives the other rows.
pub const SIGNS: [(Table, Clue); 4] = [
    (Table::Providers, Clue::Provider),
    (Table::Models, Clue::AboutModels),
    (Table::Forms, Clue::FormComplaint),
    (Table::Duplicates, Clue::Duplicate),
];

pub const TABLES: &[(Table, &[Row])] = &[
    (Table::Codes, codes::MODELS),
    (Table::Codes, codes::PLATFORMS),
    (Table::Causes, web::PAGES),
    (Table::Causes, agents::ANSWERS),
    (Table::Causes, web::ROWS),
    (Table::Causes, logins::OTHERS),
    (Table::Causes, limits::POLICIES),
    (Table::Causes, billing::ROWS),
    (Table::Causes, limits::LENGTHS),
    (Table::Causes, access::ROWS),
    (Table::Causes, requests::ROWS),
    (Table::Causes, servers::ROWS),
    (Table::Causes, agents::SUBSYSTEMS),
    (Table::Causes, servers::CONNECTIONS),
    (Table::Causes, logins::SESSIONS),
    (Table::Causes, languages::ROWS),
    (Table::Statuses, statuses::ROWS),
    (Table::Faint, faint::ROWS),
    (Table::Vague, vague::PARTS),
    (Table::Vague, vague::RULES),
    (Table::Owners, logins::OWNERS),
    (Table::Providers, signs::PROVIDERS),
    (Table::Models, signs::MODELS),
    (Table::Forms, signs::FORMS),
    (Table::Duplicates, signs::DUPLICATES),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classify::Classifier;
    use crate::classify::ranking::{RuleMatcher, as_sentences};
    use crate::classify::row::MAX_GROUPS;
    use crate::classify::scan::for_each_term;
    use crate::classify::terms::{Term, list};
    use crate::decode::Evidence;
    use serde_json::Value;
    use std::collections::HashSet;
    use vocabulary::*;

    /// The groups of ordinary words that some rows take as phrases or vetoes.
    const SHARED: &[Term] = list!(Words KEY, MODEL, LOCAL_SERVER, MISSING, INVALID, UNSUPPORTED, DENIED, NO_CONNECTION);

    fn numbered() -> impl Iterator<Item = (Table, &'static Row)> {
        TABLES.iter().flat_map(|(table, rows)| rows.iter().map(|row| (*table, row)))
    }

    #[test]
    fn every_row_decides_its_example() {
        let classifier = Classifier::default();
        let is_wrong = |(table, row): &(Table, &Row)| {
            let evidence = Evidence::of_text(row.example);
            let verdict = classifier.classify(&evidence);
            let decides = match SIGNS.iter().find(|(signs, _)| signs == table) {
                Some((_, clue)) => RuleMatcher::of(&evidence).has(*clue),
                // This row keeps `session_expired`, which a later row of the table would change.
                None if *table == Table::Owners && row.kind == crate::Kind::SessionExpired => {
                    evidence.has(Clue::PassedOn) && verdict.kind == row.kind
                }
                None => verdict.rule == row.id,
            };
            (!decides).then(|| format!("{} lost to {}", row.id, verdict.rule))
        };
        assert_eq!(numbered().filter_map(|it| is_wrong(&it)).collect::<Vec<_>>(), [""; 0]);
    }

    fn strings_in(value: &Value) -> Vec<&str> {
        match value {
            Value::Object(fields) => fields.values().flat_map(strings_in).collect(),
            Value::Array(items) => items.iter().flat_map(strings_in).collect(),
            _ => value.as_str().into_iter().collect(),
        }
    }

    /// Ordinary words need no case where they must meet others. A phrase decides alone, and a veto overrules.
    #[test]
    fn every_phrase_and_veto_stands_in_a_case() {
        let files = ["errors", "more-errors", "codes", "lookalikes", "causes", "reported", "long-tail"];
        let lines = files.map(|name| std::fs::read_to_string(format!("tests/cases/{name}.jsonl")).unwrap()).concat();
        let cases: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
        let mut said = HashSet::new();
        for text in cases.iter().flat_map(|case| strings_in(&case["input"])).chain(numbered().map(|it| it.1.example)) {
            let evidence = Evidence::of_text(text);
            for words in [text, &evidence.prose, &as_sentences(&evidence, false), &as_sentences(&evidence, true)] {
                for_each_term(words, 0, &mut |term, _| _ = said.insert(term));
            }
        }
        let mut unsaid = Vec::new();
        for (_, row) in numbered() {
            for (field, terms) in [("phrases", row.phrases), ("veto_terms", row.veto_terms)] {
                let places = (0..terms.len()).filter(|&at| !said.contains(&terms[at]) && !SHARED.contains(&terms[at]));
                unsaid.extend(places.map(|at| format!("{} {field}[{at}]", row.id)));
            }
        }
        assert_eq!(unsaid, [""; 0], "add a case to tests/cases/causes.jsonl, or delete the term");
    }

    #[test]
    fn rows_are_well_formed() {
        let mut ids = HashSet::new();
        let mut repeats = Vec::new();
        for (_, row) in numbered() {
            assert!(ids.insert(row.id), "{} is there twice", row.id);
            assert!(row.terms.len() != 1 && row.terms.len() <= MAX_GROUPS, "{}", row.id);
            for group in [row.codes, row.classes, row.phrases, row.needs_terms, row.veto_terms].iter().chain(row.terms)
            {
                repeats.extend((0..group.len()).filter(|&at| group[..at].contains(&group[at])).map(|at| (row.id, at)));
            }
        }
        assert_eq!(repeats, [], "these terms are already in their groups");
    }
}
