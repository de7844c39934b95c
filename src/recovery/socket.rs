//! What to do about a socket that has closed or gone silent.

use crate::model::Kind;

/// A connection that lasted this long was a success. One that is dropped sooner goes on backing off.
const STABLE_MS: f64 = 5000.0;

/// A browser reports a refused handshake as it does an outage, so the session is checked after this many.
const FAILURES_PER_SESSION_CHECK: u32 = 3;

/// Whether the server has turned this user away, so that trying again cannot help.
pub fn is_denial(kind: Kind) -> bool {
    matches!(kind, Kind::SessionExpired | Kind::Forbidden | Kind::ProviderAuth | Kind::Quota)
}

/// Whether a close ends reconnection, given what its code means alone and what it means with its reason. A reason is
/// free text, so it counts only if it is a denial.
pub fn is_final_close(by_code: Kind, with_reason: Kind) -> bool {
    is_denial(with_reason) || !by_code.is_retryable() && by_code != Kind::Unknown
}

/// The failures in a row, after one more. `uptime_ms` is 0 if the socket never opened.
pub fn count_failure(failures: u32, uptime_ms: f64) -> u32 {
    if uptime_ms >= STABLE_MS { 1 } else { failures.saturating_add(1) }
}

pub fn is_session_check_due(failures: u32, is_last: bool) -> bool {
    is_last || failures.is_multiple_of(FAILURES_PER_SESSION_CHECK)
}

/// Whether unanswered pings mean that the socket is dead. If the timer itself ran late, the page was frozen and the
/// answer may still be on its way to it, so the socket gets one more ping.
pub fn is_dead(unanswered: u32, waited_ms: f64, timeout_ms: f64) -> bool {
    unanswered > 1 || waited_ms < 2.0 * timeout_ms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain;

    #[test]
    fn auth_and_policy_closes_are_final_and_outages_are_not() {
        let kind = |code: u32, reason: &str| explain(&format!(r#"{{"code":{code},"reason":"{reason}"}}"#)).kind;
        for (code, reason, is_final) in [
            (1008, "", true),
            (1008, "timed out", true),
            (4401, "", true),
            (4000, "session expired", true),
            (1001, "", false),
            (1006, "", false),
            (1011, "file not found", false),
            (1013, "", false),
            (4429, "", false),
        ] {
            assert_eq!(is_final_close(kind(code, ""), kind(code, reason)), is_final, "{code} {reason}");
        }
    }

    #[test]
    fn only_a_stable_connection_restarts_the_backoff() {
        assert_eq!([0.0, 4999.0, 5000.0, -1e9].map(|uptime| count_failure(7, uptime)), [8, 8, 1, 8]);
    }

    #[test]
    fn the_session_is_checked_now_and_then_and_before_giving_up() {
        assert_eq!([1, 2, 3, 4, 6].map(|count| is_session_check_due(count, false)), [false, false, true, false, true]);
        assert!(is_session_check_due(1, true));
    }

    #[test]
    fn a_late_timer_gives_one_more_chance() {
        assert!(is_dead(1, 10_000.0, 10_000.0));
        assert!(!is_dead(1, 60_000.0, 10_000.0));
        assert!(is_dead(2, 60_000.0, 10_000.0));
    }
}
