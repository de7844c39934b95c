//! What must hold for any text. The seeded tests and the fuzzers check the same things.

use softland::{Explainer, Sanitizer};

pub fn check_sanitizer(text: &str) {
    let sanitizer = Sanitizer::default();
    let mut end = 0;
    for redaction in sanitizer.redactions(text) {
        assert!(end <= redaction.start && redaction.start < redaction.end, "out of order in {text:?}");
        assert!(text.get(redaction.start..redaction.end).is_some(), "inside a character of {text:?}");
        end = redaction.end;
    }
    let once = sanitizer.sanitize(text);
    assert!(end > 0 || *once == *text, "changed without a finding: {text:?}");
    assert_eq!(sanitizer.sanitize(&once), once, "changed twice: {text:?}");
}

pub fn check_decoder(text: &str) {
    thread_local!(static EXPLAINER: Explainer = Explainer::default());
    EXPLAINER.with(|explainer| {
        for notice in explainer.explain_frame(text).into_iter().chain([explainer.explain(text)]) {
            assert!(!notice.title.is_empty() && !notice.message.is_empty(), "empty notice for {text:?}");
            let details = notice.details.as_deref().unwrap_or("none");
            assert!((1..=203).contains(&details.chars().count()), "details of the wrong length for {text:?}");
            assert!(!details.contains("[object Object]"), "unreadable details for {text:?}");
        }
    });
}
