//! What a native program expects of the crate's types.

use softland::{
    Action, Audience, Catalogue, Channel, ConfigError, Dispatcher, Explainer, Kind, MessageParts, Notice, OwnError,
    Reason, Redaction, Rule, RuleGroup, RunState, SafeText, Sanitizer, Severity, Unauthorized, Wait, explain, sanitize,
};
use std::collections::HashSet;
use std::fmt::{Debug, Display};

#[test]
fn a_dispatcher_routes_merges_and_follows_the_run() {
    let mut dispatcher = Dispatcher::default();
    dispatcher.set_state(RunState::Running);
    let frame = r#"{"type": "RUN_ERROR", "message": "Overloaded", "msg_id": "m1"}"#;
    let [first, second] = [0.0, 1000.0].map(|now_ms| dispatcher.dispatch(frame, now_ms).unwrap());
    assert_eq!((first.notice.channel, first.msg_id.as_deref()), (Channel::Chat, Some("m1")));
    assert_eq!((second.id, second.notice.count, dispatcher.state()), (first.id, 2, RunState::Error));
    assert_eq!(dispatcher.dispatch(r#"{"agent_state": "error"}"#, 1001.0), None);

    dispatcher.resolve(Kind::Unavailable);
    assert_ne!(dispatcher.dispatch(frame, 1002.0).unwrap().id, first.id);
}

#[test]
fn names_parse_print_and_hash() {
    assert_eq!("Rate-Limit".parse(), Ok(Kind::RateLimit));
    assert_eq!(format!("{} {}", Kind::RateLimit, Reason::AppBug), "rate_limit app_bug");
    assert!("rate".parse::<Kind>().is_err());
    assert_eq!(HashSet::from([explain("boom"), explain("boom"), explain("bang")]).len(), 2);
}

#[test]
fn debug_prints_no_secret() {
    let sanitizer = Sanitizer::default().secret("open sesame").unwrap();
    let explainer = Explainer::default().sanitizer(sanitizer.clone()).audience(Audience::Customer);
    let mut dispatcher = Dispatcher::new(explainer.clone());
    let delivery = dispatcher.dispatch(r#"{"error": "no luck with open sesame"}"#, 0.0);
    let printed = format!("{sanitizer:?} {explainer:?} {dispatcher:?} {delivery:?}");
    assert!(printed.contains("no luck with [secret]") && !printed.contains("sesame"), "{printed}");
}

#[test]
fn a_message_for_a_type_of_error() {
    let parts = MessageParts { operation: "save", details: "no /srv/app/a.json", ..MessageParts::default() };
    assert_eq!(
        Explainer::default().user_message("oops", parts),
        "Failed to save. Try again.\n\nTechnical details: no [path]"
    );
}

#[test]
fn an_app_defines_and_translates_an_error() -> Result<(), ConfigError> {
    let mut seats = OwnError::new(Kind::Quota);
    (seats.title, seats.message) = (Some("No seats left".into()), Some("All {seats} seats are taken.".into()));
    let explainer = Explainer::default().own_error("seat_limit", seats);
    let error = r#"{"code": "seat_limit", "params": {"seats": 5}}"#;
    assert_eq!(explainer.explain(error).message, "All 5 seats are taken.");

    let german = r#"{"tag": "de", "messages": {"SEAT_LIMIT.message": "Alle {seats} Plätze sind belegt."}}"#;
    let Notice { title, message, .. } = explainer.catalogue(german.parse()?).explain(error);
    assert_eq!((&*title, &*message), ("No seats left", "Alle 5 Plätze sind belegt."));
    Ok(())
}

#[test]
fn the_types_have_the_usual_traits() {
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
