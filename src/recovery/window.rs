//! Counts requests in fixed windows. A window opens with its first request, so keys do not all reset at once.

use super::rate::Rate;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub rate: Rate,
    pub count: f64,
    pub reset_at: f64,
}

impl Window {
    pub fn remaining(&self) -> f64 {
        (self.rate.limit - self.count).max(0.0)
    }
}

/// Counts a request in every window if all have room, and otherwise in none.
pub fn admit(windows: &mut [Window], now_ms: f64) -> bool {
    for window in windows.iter_mut() {
        let latest_reset = now_ms + window.rate.period_ms;
        if window.reset_at <= now_ms || window.count == 0.0 {
            (window.count, window.reset_at) = (0.0, latest_reset);
        }
        // A clock that steps back must not stretch the window.
        window.reset_at = window.reset_at.min(latest_reset);
    }
    let has_room = windows.iter().all(|window| window.remaining() > 0.0);
    if has_room {
        windows.iter_mut().for_each(|window| window.count += 1.0);
    }
    has_room
}

/// The window to tell the caller about: the one with the least room, and of those the last to reset.
pub fn tightest(windows: &[Window]) -> Option<&Window> {
    let rank = |window: &Window| (window.remaining(), -window.reset_at);
    windows.iter().reduce(|tightest, window| if rank(window) < rank(tightest) { window } else { tightest })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;
    use crate::recovery::rate::parse;

    fn windows(rates: &str) -> Vec<Window> {
        parse(rates).unwrap().into_iter().map(|rate| Window { rate, count: 0.0, reset_at: 0.0 }).collect()
    }

    #[test]
    fn a_refused_request_uses_up_no_window() {
        let mut windows = windows("2/second; 3/minute");
        let answers = [0.0, 1.0, 2.0, 999.0, 1000.0, 1001.0, 60_000.0].map(|now| admit(&mut windows, now));
        assert_eq!(answers, [true, true, false, false, true, false, true]);
    }

    #[test]
    fn of_two_full_windows_the_later_one_sets_the_wait() {
        let mut windows = windows("1/second; 1/minute; 5/hour");
        admit(&mut windows, 0.0);
        assert_eq!(tightest(&windows).unwrap().reset_at, 60_000.0);
    }

    #[test]
    fn a_clock_that_steps_back_neither_frees_nor_stretches_a_window() {
        let mut windows = windows("1/second");
        assert_eq!([1e9, 5.0, 1004.0, 1005.0].map(|now| admit(&mut windows, now)), [true, false, false, true]);
    }
}
