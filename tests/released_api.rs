//! A program written against the first release. It must compile and pass, unchanged, with every later one.

use softland::{
    Action, Catalogue, Channel, ConfigError, Explainer, Kind, Notice, Redaction, Rule, RuleGroup, SafeText, Sanitizer,
    Severity, TimeUnit, Unauthorized, Wait, explain, sanitize,
};
use std::fmt::{Debug, Display};

/// A match without a wildcard stops compiling when its enum gains a member or `non_exhaustive`.
macro_rules! assert_closed {
    ($name:ident: $($variant:ident)*) => {
        assert_eq!($name::ALL, [$($name::$variant),*]);
        for &value in $name::ALL {
            match value {
                $($name::$variant)|* => assert_eq!($name::from_name(&value.name().to_uppercase()), Some(value)),
            }
        }
    };
}

#[test]
fn the_closed_sets_are_as_they_were() {
    assert_closed!(Kind: SessionExpired Forbidden ProviderAuth GitAuth Config RateLimit Quota ContentPolicy ContextLength
        Timeout Network Unavailable ServerError Runtime Validation Patch NotFound Conflict LlmParse Tool ToolNotFound
        MaxSteps Storage Retrieval Workflow Mcp Cancelled Unknown);
    assert_closed!(Severity: Critical High Medium Low);
    assert_closed!(Channel: SessionExpired Toast Chat None);
    assert_closed!(Action: SignIn Settings Retry Billing Rephrase NewChat Resume Support);
    assert_closed!(RuleGroup: Paths Stacks Urls Credentials Tokens Network Personal Sql);
    assert_closed!(TimeUnit: Second Minute Hour Day);
    assert_closed!(Unauthorized: App Provider);
}

#[test]
fn the_types_keep_their_traits() {
    fn is_data<T: Clone + Debug + Eq + Send + Sync>() {}
    fn is_shared<T: Default + Send + Sync>() {}
    fn is_text<T: Display + std::ops::Deref<Target = str>>() {}
    let _ = (is_data::<Notice>, is_data::<SafeText>, is_data::<Redaction>, is_data::<Wait>, is_data::<ConfigError>);
    let _ = (is_shared::<Explainer>, is_shared::<Sanitizer>, is_shared::<Catalogue>, is_text::<SafeText>);

    let error: Box<dyn std::error::Error> = Box::new(Sanitizer::default().secret("ab").err().unwrap());
    assert_eq!(error.to_string(), "secrets must each have at least 4 characters");
}

#[test]
fn sanitizing() -> Result<(), ConfigError> {
    assert_eq!(sanitize("no /srv/app/a.txt").as_str(), "no [path]");
    let sanitizer = Sanitizer::default()
        .disable(RuleGroup::Paths)
        .allow("help@example.com")
        .key("badge")
        .secret("open sesame")?
        .finder(|text| text.find("EMP").map(|at| at..at + 3).into_iter().collect());
    let text = "/srv/app/a.txt help@example.com badge=k3j4h5g6 open sesame EMP";
    assert_eq!(&*sanitizer.sanitize(text), "/srv/app/a.txt help@example.com badge=[secret] [secret] [redacted]");
    assert_eq!(sanitizer.redactions("an EMP"), [Redaction { start: 3, end: 6, rule: Rule::Pattern }]);
    assert_eq!((Rule::Email.name(), Rule::Email.placeholder()), ("email", "[email]"));
    Ok(())
}

#[test]
fn explaining() -> Result<(), ConfigError> {
    let catalogue = Catalogue::from_json(r#"{"tag": "de", "messages": {"quota.title": "Kein Guthaben"}}"#)?
        .wait_phrases(|Wait { amount, unit }| Some(format!("in {amount} {}s", unit.name())));
    let explainer = Explainer::default()
        .sanitizer(Sanitizer::default())
        .catalogue(catalogue)
        .details(false)
        .code("SEAT_LIMIT", Kind::Quota)
        .phrase("trial has ended", Kind::Quota)?
        .unauthorized(Unauthorized::Provider)
        .severity(Kind::Quota, Severity::High)
        .channel(Kind::Quota, Channel::Chat);

    let Notice { kind, severity, channel, title, details, action, retryable, count, .. } =
        explainer.explain("Your trial has ended");
    assert_eq!((kind, severity, channel, action), (Kind::Quota, Severity::High, Channel::Chat, Some(Action::Billing)));
    assert_eq!((&*title, details, retryable, count), ("Kein Guthaben", None, false, 1));

    let notice = explainer.explain_response(429, [("retry-after", "20"), ("x-request-id", "r-1")], "");
    assert_eq!(
        (notice.status, notice.retry_after_ms, notice.request_id.as_deref()),
        (Some(429), Some(20_000), Some("r-1"))
    );
    assert!(notice.message.ends_with("in 20 seconds."));
    assert_eq!(explainer.explain_response(401, [], "").kind, Kind::ProviderAuth);

    let notice = explainer.explain_frame(r#"{"error": {"code": "SEAT_LIMIT"}}"#).unwrap();
    assert_eq!(notice.code.as_deref(), Some("SEAT_LIMIT"));
    assert_eq!(explainer.explain_frame(r#"{"delta": "hello"}"#), None);
    assert!(
        explain("request timed out")
            .to_json()
            .starts_with(r#"{"kind":"timeout","severity":"medium","channel":"toast","#)
    );

    let ConfigError { field, .. } = Catalogue::from_json("{}").err().unwrap();
    assert_eq!(field, "locale.messages");
    Ok(())
}

#[cfg(feature = "patterns")]
#[test]
fn patterns() -> Result<(), ConfigError> {
    assert_eq!(softland::Patterns::new([r"EMP-\d+"])?.find("an EMP-1, EMP-22"), [3..8, 10..16]);
    Ok(())
}
