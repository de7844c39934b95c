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
mod vocabulary;
mod web;

use super::row::Row;
use crate::decode::Clue;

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
    (Table::Vague, faint::VAGUE),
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
    use crate::classify::ranking::RuleMatcher;
    use crate::classify::row::MAX_GROUPS;
    use crate::decode::Evidence;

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

    #[test]
    fn rows_are_well_formed() {
        let mut ids = std::collections::HashSet::new();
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
