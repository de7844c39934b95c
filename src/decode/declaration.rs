//! softland's own verdict, as a server passes it on: in a problem's `type`, or in the marker that ends a message.

use crate::base::json::Json;
use crate::base::model::{Action, Kind, Reason};
use crate::base::text::{GRAPHIC, Set, Text, part};

pub struct Declaration {
    pub kind: Kind,
    pub reason: Option<Reason>,
    /// `None` leaves it to the kind and the reason.
    pub retryable: Option<bool>,
    pub own: Option<DeclaredError>,
    pub(super) wait_ms: Option<u32>,
    pub(super) reference: Option<String>,
    /// The fields around the marker confirm it, so it is not just a user's text that a server echoed.
    pub(super) is_confirmed: bool,
}

/// An app's own error, in its server's words. Not yet sanitized. A text that did not travel is empty.
#[derive(Default)]
pub struct DeclaredError {
    pub code: String,
    pub title: String,
    pub message: String,
    pub label: String,
    pub action: Option<Action>,
}

impl Declaration {
    /// Reads `{"type": "urn:softland:<kind>", …}`, unless the response that carried it had another status.
    pub(super) fn of_problem(problem: Json, status: Option<u16>) -> Option<Self> {
        let kind = Kind::from_name(problem.get("type")?.label().strip_prefix("urn:softland:")?)?;
        let agrees = status.zip(problem.get_number("status")).is_none_or(|(outer, own)| f64::from(outer) == own);
        agrees.then(|| Self {
            kind,
            reason: Reason::from_name(&problem.get_text("reason")),
            retryable: problem.get("retryable").and_then(Json::boolean),
            own: problem.get("code").and_then(Json::string).map(|code| DeclaredError {
                code: code.into_owned(),
                title: problem.get_text("title").into_owned(),
                message: problem.get_text("detail").into_owned(),
                label: problem.get_text("label").into_owned(),
                action: Action::from_name(&problem.get_text("action")),
            }),
            wait_ms: None,
            reference: None,
            is_confirmed: true,
        })
    }

    /// Reads `text [code:<code>] [reason:<reason>] [retryable:<flag>] [ref:<id>] [softland:<kind>:<wait ms>]`, and
    /// gives the text too.
    pub(super) fn of_message(message: &str) -> Option<(Self, &str)> {
        let mut rest = message;
        let marker = take_tag(&mut rest, "softland:")?;
        let colon = Text(marker.as_bytes()).skip_to(0, b':', b':');
        let (kind, wait) = (part(marker, 0, colon), part(marker, colon + 1, marker.len()));
        let reference = take_tag(&mut rest, "ref:").map(str::to_owned);
        let retryable = take_tag(&mut rest, "retryable:").map(|it| it != "false");
        let reason = take_tag(&mut rest, "reason:").and_then(Reason::from_name);
        let own = take_tag(&mut rest, "code:").map(|code| DeclaredError {
            code: code.to_owned(),
            message: rest.to_owned(),
            ..DeclaredError::default()
        });
        let wait_ms = super::wait::milliseconds(wait);
        let kind = Kind::from_name(kind)?;
        Some((Self { kind, reason, retryable, own, wait_ms, reference, is_confirmed: false }, rest))
    }
}

/// Takes `[<name><value>]` off the end of `text`.
fn take_tag<'a>(text: &mut &'a str, name: &str) -> Option<&'a str> {
    static TAG: Set = GRAPHIC.without("[]");
    let open = text.strip_suffix(']')?;
    let start = Text(open.as_bytes()).skip_back(open.len(), &TAG, 128);
    let value = part(open, start, open.len()).strip_prefix(name)?;
    *text = part(open, 0, start).strip_suffix('[')?.trim_ascii_end();
    Some(value)
}

/// The details in `wording (details)`.
pub(super) fn details_of(text: &str) -> Option<&str> {
    let open = text.strip_suffix(')')?;
    Some(part(open, Text(open.as_bytes()).find(0, open.len(), " (")? + 2, open.len()))
}
