//! The crate's dispatcher routes and merges as the npm package's does: `tests/node/client.test.js` has the same cases.

use serde_json::Value;
use softland::{Channel, Dispatcher};

#[test]
fn routes_and_merges_the_shared_cases() {
    let cases: Value = include_str!("cases/dispatch.json").parse().unwrap();
    for (name, steps) in cases.as_object().unwrap() {
        let (mut dispatcher, mut now_ms, mut ids) = (Dispatcher::default(), 0.0, Vec::new());
        for step in steps.as_array().unwrap() {
            now_ms = step["atMs"].as_f64().unwrap_or(now_ms);
            if let Some(kind) = step["resolve"].as_str() {
                dispatcher.resolve(kind.parse().unwrap());
                continue;
            }
            let frame = step["frame"].as_str().map_or_else(|| step["frame"].to_string(), str::to_owned);
            // Notices are numbered as they first show.
            let seen = dispatcher.dispatch(&frame, now_ms).map(|delivery| {
                let notice = delivery.notice;
                if notice.channel != Channel::None && !ids.contains(&delivery.id) {
                    ids.push(delivery.id);
                }
                let number = ids.iter().position(|&id| id == delivery.id).map_or(0, |at| at + 1);
                format!("{number} {} {} x{}", notice.channel, notice.kind, notice.count)
            });
            let expected = (step["notice"].as_str(), step["state"].as_str().unwrap());
            assert_eq!((seen.as_deref(), dispatcher.state().name()), expected, "{name}: {frame}");
        }
    }
}

#[test]
fn a_subagents_step_limit_leaves_the_run_running() {
    let mut dispatcher = Dispatcher::default();
    dispatcher.dispatch(r#"{"type": "RUN_STARTED"}"#, 0.0);
    let frame = r#"{"type": "SUBAGENT_ERROR", "message": "Recursion limit of 25 reached"}"#;
    let notice = dispatcher.dispatch(frame, 1.0).unwrap().notice;
    assert_eq!((notice.channel, notice.action, dispatcher.state().name()), (Channel::Chat, None, "running"));
}
