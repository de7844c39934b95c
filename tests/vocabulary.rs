//! The sets that TypeScript spells out are the crate's.

use softland::{Action, Channel, Kind, Reason, RuleGroup, RunState, Severity};

const TYPES: &str = include_str!("../src/wasm/model.d.ts");
const LISTS: &str = include_str!("../js/vocabulary.ts");

/// The strings of the statement that begins so.
fn strings<'a>(source: &'a str, opening: &str) -> Vec<&'a str> {
    let statement = source.split_once(opening).unwrap().1.split_once(';').unwrap().0;
    statement.split('"').skip(1).step_by(2).collect()
}

fn names<T: ToString>(values: &[T]) -> Vec<String> {
    values.iter().map(T::to_string).collect()
}

#[test]
fn the_unions_and_lists_match_the_enums() {
    for (union, list, expected) in [
        ("Kind", Some("KINDS"), names(Kind::ALL)),
        ("Channel", Some("CHANNELS"), names(Channel::ALL)),
        ("Action", Some("ACTIONS"), names(Action::ALL)),
        ("RunState", Some("RUN_STATES"), names(RunState::ALL)),
        ("Reason", Some("REASONS"), names(Reason::ALL)),
        ("Severity", None, names(Severity::ALL)),
        ("RuleGroup", None, names(RuleGroup::ALL)),
    ] {
        assert_eq!(strings(TYPES, &format!("type {union} =")), expected);
        if let Some(list) = list {
            assert_eq!(strings(LISTS, &format!("const {list}:")), expected);
        }
    }
}

#[test]
fn the_versions_agree() {
    let package: serde_json::Value = include_str!("../package.json").parse().unwrap();
    assert_eq!(package["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(strings(include_str!("../js/version.ts"), "const VERSION"), [env!("CARGO_PKG_VERSION")]);
}
