//! What must hold for any text. The seeded tests and the fuzzers check the same things.

use softland::{Explainer, Sanitizer};

/// `text` with two secrets in its middle, one known by its shape and one by its key, and the secrets.
fn with_secrets(text: &str) -> (String, [String; 2]) {
    let (token, password) = ("Zq7".repeat(12), "the red fox".to_owned());
    let middle = (text.len() / 2..).find(|&at| text.is_char_boundary(at)).unwrap();
    let planted =
        format!("{}\nsent ghp_{token} and {{\"password\":\"{password}\"}}\n{}", &text[..middle], &text[middle..]);
    (planted, [token, password])
}

fn assert_hidden(output: &str, secrets: &[String], text: &str) {
    for secret in secrets.iter().filter(|&it| !text.contains(it)) {
        assert!(!output.contains(secret), "{secret} survives in {text:?}");
    }
}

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
    let (planted, secrets) = with_secrets(text);
    assert_hidden(&sanitizer.sanitize(&planted), &secrets, text);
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
        let (planted, secrets) = with_secrets(text);
        assert_hidden(&explainer.explain(&planted).to_json(), &secrets[..1], text);
    });
}
