//! The HTTP status and the close code that a kind leaves with.

use crate::base::model::Kind::{self, *};

/// A kind's status comes first. An error that had one of the others keeps it. Any other kind is a 500.
/// Only `SessionExpired` has 401, since clients sign the user out on it.
const STATUSES: &[(Kind, &[u16])] = &[
    (SessionExpired, &[401]),
    (Forbidden, &[403, 451]),
    (ProviderAuth, &[502]),
    (GitAuth, &[502]),
    (RateLimit, &[429]),
    (Quota, &[402]),
    (ContentPolicy, &[400]),
    (ContextLength, &[400, 413]),
    (Timeout, &[504, 408]),
    (Network, &[502]),
    (Unavailable, &[503, 502]),
    (ServerError, &[500, 501, 505, 507]),
    (Runtime, &[503]),
    (Validation, &[400, 405, 406, 411, 412, 413, 414, 415, 416, 417, 421, 422, 425, 426, 428, 431]),
    (Patch, &[422]),
    (NotFound, &[404, 410]),
    (Conflict, &[409, 423]),
    (LlmParse, &[502]),
    (MaxSteps, &[422]),
    (Mcp, &[502]),
    (Cancelled, &[499]),
];

pub fn of_kind(kind: Kind, original: u16) -> u16 {
    match STATUSES.iter().find(|(listed, _)| *listed == kind) {
        Some((_, statuses)) if statuses.contains(&original) => original,
        Some((_, [usual, ..])) => *usual,
        _ => 500,
    }
}

/// The code to pass a close on with.
pub fn close_code(original: u16, is_session_expired: bool) -> u16 {
    match original {
        1005 => 1000,
        3000 | 4001 | 4401 if !is_session_expired => 1011,
        1000..=1003 | 1007..=1014 | 3000..=4999 => original,
        // RFC 6455, section 7.4.1: the rest may not be sent.
        _ => 1011,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_expired_session_is_a_401() {
        for &kind in Kind::ALL {
            for original in 0..600 {
                assert_eq!(of_kind(kind, original) == 401, kind == SessionExpired);
                assert!((400..600).contains(&of_kind(kind, original)));
            }
        }
    }

    #[test]
    fn keeps_a_status_that_fits_the_kind() {
        assert_eq!([of_kind(Validation, 405), of_kind(Validation, 500), of_kind(Unavailable, 529)], [405, 400, 503]);
    }

    #[test]
    fn passes_on_only_close_codes_that_may_be_sent() {
        let codes = [1000, 1005, 1006, 1015, 1013, 4429, 4401].map(|code| close_code(code, false));
        assert_eq!(codes, [1000, 1000, 1011, 1011, 1013, 4429, 1011]);
        assert_eq!(close_code(4401, true), 4401);
    }
}
