//! The close of a socket. Its frames go through a [`BodyFilter`](super::BodyFilter).

use super::{Server, status};
use crate::base::json::Json;
use crate::base::model::Kind;
use crate::base::text::{boundary, part};
use crate::base::to_json::{Object, to_json};

/// RFC 6455, section 5.5
const MAX_REASON_BYTES: usize = 123;

impl Server {
    /// `{code, reason, incident}` for the client. `call` is upstream's close, as `{code, reason}`; or a `code` and the
    /// fields of [`answer`](Self::answer), if the server closes the socket over an error of its own.
    pub fn close(&self, call: &str) -> String {
        let (settings, call) = (&self.0, Json::new(call));
        let code = call.get_number("code").unwrap_or_default() as u16;
        let incident = match call.get("error") {
            Some(_) => Some(settings.thrown(call)),
            None if matches!(code, 1000 | 1005) => None,
            None => Some(settings.incident_of(call, settings.origin_of_events())),
        };
        let (code, words, tags) = match &incident {
            Some(it) if it.is_masked => (1011, it.outward.title.clone(), it.tags(false)),
            Some(it) => {
                let code = status::close_code(code, it.outward.kind == Kind::SessionExpired);
                (code, it.outward.title.clone(), it.tags(false))
            }
            None => (1000, settings.own.sanitizer.sanitize(&call.get_text("reason")).into(), String::new()),
        };
        let words = settings.hide_secrets(&words);
        let tags = if tags.len() <= MAX_REASON_BYTES { &tags } else { "" };
        let reason = [part(&words, 0, boundary(&words, MAX_REASON_BYTES - tags.len())), tags].concat();
        to_json(&Object(&[("code", &u32::from(code)), ("reason", &reason), ("incident", &incident)]))
    }
}
