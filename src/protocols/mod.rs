//! What the events of model and agent protocols mean. Only structure decides: an event's words never do.
//!
//! Each protocol is one table in `tables/`. The dispatcher and the server read the tables here, and the TypeScript
//! reads a copy of them that `generate` writes.

#[cfg(test)]
mod generate;
pub mod index;
pub mod packets;
pub mod pattern;
pub mod split;
pub mod table;
pub mod tables;

pub use pattern::Event;
pub use table::Meaning;

use crate::base::json::Json;
use crate::base::model::RunState;
use index::Index;
use std::sync::OnceLock;
use table::Row;
use tables::{COMMON, PROTOCOLS, common};

/// Taken out at compile time, so that a module which reads only the rows ships none of the other fields.
static ROWS: [&[Row]; PROTOCOLS.len()] = {
    let mut rows = [const { &[] as &[Row] }; PROTOCOLS.len()];
    let mut at = 0;
    while at < rows.len() {
        rows[at] = PROTOCOLS[at].rows;
        at += 1;
    }
    rows
};

#[derive(Clone, Copy)]
pub struct Failure<'a> {
    pub meaning: Meaning,
    /// The object that says so.
    pub subject: Json<'a>,
    /// The place in [`PROTOCOLS`] of the table that knew it.
    #[allow(dead_code, reason = "only the server reads it")]
    pub protocol: usize,
}

#[derive(Default)]
pub struct Reading<'a> {
    pub failure: Option<Failure<'a>>,
    pub state: Option<RunState>,
    /// The answer is complete, or was stopped on purpose. Only a build with the server finds out.
    pub is_end: bool,
    /// One of its choices has finished. Only a build with the server finds out.
    pub has_finish: bool,
}

/// Reads one event, or a list of them: its first failure and its last state.
pub fn read(event: Event) -> Reading {
    if !event.payload.is_array() || !event.name.is_empty() {
        return read_one(event);
    }
    let mut all = Reading::default();
    for (_, item) in event.payload.entries().filter(|(_, item)| item.is_object()) {
        let mut reading = read_one(Event::of(item));
        let is_marked = || [common::DECLARED, common::LISTED].iter().any(|it| Event::of(item).find(it).is_some());
        reading.failure = reading.failure.filter(|failure| failure.protocol != COMMON || is_marked());
        all = Reading { failure: all.failure.or(reading.failure), state: reading.state.or(all.state), ..reading };
    }
    all
}

/// The table's index in [`PROTOCOLS`], and the meaning and pattern of one of its rows or ends.
type Entry = (usize, Meaning, &'static str);

fn read_one(event: Event) -> Reading {
    static INDEX: OnceLock<(Index, Vec<Entry>)> = OnceLock::new();
    let (index, rows) = INDEX.get_or_init(|| {
        let (mut index, mut all) = (Index::default(), Vec::new());
        for (protocol, rows) in ROWS.iter().enumerate() {
            for row in *rows {
                index.add(row.pattern, all.len());
                all.push((protocol, row.meaning, row.pattern));
            }
        }
        #[cfg(feature = "server")]
        {
            let ends = PROTOCOLS.iter().flat_map(|protocol| [protocol.ends, protocol.aborts]).flatten();
            for (meaning, pattern) in
                ends.map(|it| (Meaning::End, it.pattern)).chain([(Meaning::Finish, "choices.*.finish_reason")])
            {
                index.add(pattern, all.len());
                all.push((COMMON, meaning, pattern));
            }
        }
        (index, all)
    });

    let mut reading = Reading::default();
    let mut candidates = index.candidates(event);
    // A `Data` row only keeps later rows from matching, so a last one need not be tried.
    while candidates.last().is_some_and(|&number| rows[number].1 == Meaning::Data) {
        candidates.pop();
    }
    for number in candidates {
        let (protocol, meaning, pattern) = rows[number];
        if reading.state.is_some() && matches!(meaning, Meaning::State(_) | Meaning::NamedState) {
            continue;
        }
        let Some(found) = event.find(pattern) else { continue };
        match meaning {
            Meaning::State(state) => reading.state = Some(state),
            Meaning::NamedState => reading.state = RunState::from_name(found.value.label()),
            Meaning::End => reading.is_end = true,
            Meaning::Finish => reading.has_finish = true,
            _ if reading.failure.is_some() => {}
            Meaning::Error if protocol == COMMON => {
                let refined = common::SCOPES.iter().find(|row| event.find(row.pattern).is_some());
                let meaning = refined.map_or(meaning, |row| row.meaning);
                reading.failure = Some(Failure { meaning, subject: found.holder, protocol });
            }
            _ => reading.failure = Some(Failure { meaning, subject: found.holder, protocol }),
        }
    }
    reading.failure = reading.failure.filter(|failure| failure.meaning != Meaning::Data);
    reading
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(pattern: &str, example: &str) -> bool {
        Event::of(Json::new(example)).find(pattern).is_some()
    }

    #[test]
    fn every_row_decides_its_example() {
        for (place, protocol) in PROTOCOLS.iter().enumerate() {
            for &Row { meaning, pattern, example } in protocol.rows {
                assert!(example.parse::<serde_json::Value>().is_ok() && holds(pattern, example), "{example}");
                let Reading { failure, state, .. } = read(Event::of(Json::new(example)));
                match meaning {
                    Meaning::State(expected) => assert_eq!(state, Some(expected), "{example}"),
                    Meaning::NamedState => assert!(state.is_some(), "{example}"),
                    Meaning::Data => assert!(failure.is_none(), "{example}"),
                    _ => assert_eq!(failure.map(|it| (it.meaning, it.protocol)), Some((meaning, place)), "{example}"),
                }
            }
        }
        for &Row { meaning, example, .. } in common::SCOPES {
            assert_eq!(read(Event::of(Json::new(example))).failure.map(|it| it.meaning), Some(meaning), "{example}");
        }
    }

    #[test]
    fn every_sign_holds_of_its_example_which_is_no_failure() {
        for protocol in PROTOCOLS {
            assert!(
                protocol.error_bodies.iter().chain(protocol.refusals).all(|sign| holds(sign.pattern, sign.example)),
                "{}",
                protocol.name
            );
            let table::Protocol { signature, starts, idle, ends, aborts, cuts, recalls, promises_end, pieces, .. } =
                *protocol;
            for sign in
                [signature, starts, idle, ends, aborts, cuts, recalls, promises_end, pieces].into_iter().flatten()
            {
                assert!(holds(sign.pattern, sign.example), "{}", sign.example);
                assert!(read(Event::of(Json::new(sign.example))).failure.is_none(), "{}", sign.example);
            }
        }
    }

    #[test]
    fn a_signature_shows_its_own_protocol_first() {
        for protocol in PROTOCOLS {
            for sign in protocol.signature {
                let first = PROTOCOLS.iter().find(|it| it.signature.iter().any(|it| holds(it.pattern, sign.example)));
                assert_eq!(first.map(|it| it.name), Some(protocol.name), "{}", sign.example);
            }
        }
    }
}
