//! Writes the tables for the TypeScript, which must read events without WebAssembly. After a change to a table, run
//! `UPDATE_SNAPSHOT=1 cargo test protocols`.

use super::Meaning;
use super::table::{Protocol, Row, Sign};
use super::tables::{COMMON, PROTOCOLS, common};
use serde_json::{Value, json};

fn name(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Error => "error",
        Meaning::RunError => "run-error",
        Meaning::SurvivableError => "survivable-error",
        Meaning::FailedStep => "failed-step",
        Meaning::FailedFinish => "failed-finish",
        Meaning::Data => "data",
        Meaning::State(state) => state.name(),
        Meaning::NamedState => "named",
        Meaning::End | Meaning::Finish => "end",
    }
}

fn is_state(row: &&Row) -> bool {
    matches!(row.meaning, Meaning::State(_) | Meaning::NamedState)
}

fn rows_of(protocols: &'static [Protocol]) -> impl Iterator<Item = &'static Row> {
    protocols.iter().flat_map(|protocol| protocol.rows)
}

fn rows(constant: &str, meaning: &str, rows: impl Iterator<Item = &'static Row>) -> String {
    let lines: String = rows.map(|row| format!("  {},\n", json!([row.pattern, name(row.meaning)]))).collect();
    format!("\nexport const {constant}: [pattern: string, meaning: {meaning}][] = [\n{lines}];\n")
}

fn signs(constant: &str, list: fn(&Protocol) -> &'static [Sign]) -> String {
    let lines: String = PROTOCOLS.iter().flat_map(list).map(|sign| format!("  {},\n", json!(sign.pattern))).collect();
    format!("\nexport const {constant}: string[] = [\n{lines}];\n")
}

fn tables() -> String {
    let failure = r#"Meaning | "data""#;
    [
        "// Generated from src/protocols/tables by src/protocols/generate.rs.\n\
         import type { RunState } from \"../types.js\";\nimport type { Meaning } from \"./meaning.js\";\n"
            .to_owned(),
        rows("FAILURES", failure, rows_of(&PROTOCOLS[..COMMON]).filter(|row| !is_state(row))),
        rows("COMMON_FAILURES", failure, rows_of(&PROTOCOLS[COMMON..]).filter(|row| !is_state(row))),
        format!("\nexport const LISTED: string[] = {};\n", json!([common::DECLARED, common::LISTED])),
        rows("SCOPES", "Meaning", common::SCOPES.iter()),
        rows("STATES", r#"RunState | "named""#, rows_of(PROTOCOLS).filter(is_state)),
        signs("STARTS", |protocol| protocol.starts),
        signs("IDLE", |protocol| protocol.idle),
        signs("ENDS", |protocol| protocol.ends),
        signs("ABORTS", |protocol| protocol.aborts),
        signs("CUTS", |protocol| protocol.cuts),
    ]
    .concat()
}

/// Each row's example, with what it means.
fn examples() -> String {
    let line = |example: &str, meaning: &str| format!("{}\n", json!([meaning, example.parse::<Value>().unwrap()]));
    let rows = rows_of(PROTOCOLS)
        .chain(common::SCOPES)
        .map(|row| line(row.example, &[if is_state(&row) { "state:" } else { "" }, name(row.meaning)].concat()));
    let signs = PROTOCOLS.iter().flat_map(|it| {
        [("start", it.starts), ("idle", it.idle), ("end", it.ends), ("abort", it.aborts), ("cut", it.cuts)]
    });
    rows.chain(signs.flat_map(|(meaning, signs)| signs.iter().map(move |sign| line(sign.example, meaning)))).collect()
}

#[test]
fn the_copies_are_current() {
    for (path, content) in [("js/protocols/tables.ts", tables()), ("tests/cases/events.jsonl", examples())] {
        if std::env::var_os("UPDATE_SNAPSHOT").is_some() {
            std::fs::write(path, &content).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap().replace('\r', "") == content, "{path} is out of date");
    }
}
