//! Whether to try again, and after how long.

use crate::model::named;

/// A timer can fire up to this much early, and a server's wait must have passed in full.
const TIMER_SLACK_MS: f64 = 1.0;

named! {
    /// How the delay grows from one attempt to the next.
    Growth {
        Fixed = "fixed",
        Linear = "linear",
        Exponential = "exponential",
    }
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub max_attempts: f64,
    pub growth: Growth,
    pub delay_ms: f64,
    pub factor: f64,
    pub max_delay_ms: f64,
    pub has_jitter: bool,
    pub max_wait_ms: f64,
}

impl Policy {
    pub const REQUEST: Self = Self {
        max_attempts: 3.0,
        growth: Growth::Exponential,
        delay_ms: 100.0,
        factor: 2.0,
        max_delay_ms: 5000.0,
        has_jitter: true,
        max_wait_ms: 60_000.0,
    };

    pub const SOCKET: Self = Self { max_attempts: 20.0, delay_ms: 500.0, max_delay_ms: 30_000.0, ..Self::REQUEST };

    /// The wait after failed attempt number `attempt`, or `None` to give up. `random` is from 0 to 1.
    pub fn wait_ms(&self, attempt: u32, server_wait_ms: Option<f64>, budget_left_ms: f64, random: f64) -> Option<f64> {
        // Trying sooner than the server asked would only be refused again.
        if f64::from(attempt) >= self.max_attempts || server_wait_ms.is_some_and(|wait| wait > self.max_wait_ms) {
            return None;
        }
        let wait_ms = self.backoff_ms(attempt, random).max(server_wait_ms.map_or(0.0, |wait| wait + TIMER_SLACK_MS));
        (wait_ms < budget_left_ms).then_some(wait_ms)
    }

    /// Jitter only shortens, so it cannot pass the cap, and delays at the cap still differ.
    fn backoff_ms(&self, attempt: u32, random: f64) -> f64 {
        let multiple = match self.growth {
            Growth::Fixed => 1.0,
            Growth::Linear => f64::from(attempt),
            Growth::Exponential => power(self.factor, attempt.saturating_sub(1)),
        };
        let capped = (self.delay_ms * multiple.min(f64::MAX)).min(self.max_delay_ms);
        let share = if self.has_jitter { 1.0 - random / 2.0 } else { 1.0 };
        (capped * share) as u64 as f64
    }
}

/// `f64::powi` needs the standard library.
fn power(base: f64, exponent: u32) -> f64 {
    (0..u32::BITS).rev().fold(1.0, |result, bit| result * result * if exponent >> bit & 1 == 1 { base } else { 1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_BUDGET: f64 = f64::INFINITY;
    const ENDLESS: Policy = Policy { max_attempts: f64::INFINITY, has_jitter: false, ..Policy::REQUEST };

    #[test]
    fn each_growth_has_its_schedule() {
        for (growth, expected) in [
            (Growth::Fixed, [100.0, 100.0, 100.0, 100.0, 100.0]),
            (Growth::Linear, [100.0, 200.0, 300.0, 700.0, 5000.0]),
            (Growth::Exponential, [100.0, 200.0, 400.0, 5000.0, 5000.0]),
        ] {
            let wait = |attempt| Policy { growth, ..ENDLESS }.wait_ms(attempt, None, NO_BUDGET, 0.7).unwrap();
            assert_eq!([1, 2, 3, 7, 10_000].map(wait), expected);
        }
    }

    #[test]
    fn jitter_stays_between_half_the_delay_and_the_cap() {
        let mut random = fastrand::Rng::with_seed(5);
        for attempt in (1..=10_000).chain([u32::MAX]) {
            let plain = ENDLESS.backoff_ms(attempt, 0.0);
            let jittered = Policy { has_jitter: true, ..ENDLESS }.backoff_ms(attempt, random.f64());
            assert!((plain / 2.0..=plain.min(5000.0)).contains(&jittered), "attempt {attempt}");
        }
    }

    #[test]
    fn no_delay_stays_none_when_the_multiple_overflows() {
        assert_eq!(Policy { delay_ms: 0.0, ..ENDLESS }.wait_ms(10_000, None, NO_BUDGET, 0.0), Some(0.0));
    }

    #[test]
    fn the_servers_wait_passes_the_cap_but_not_the_limit() {
        let wait = |server| Policy::REQUEST.wait_ms(1, Some(server), NO_BUDGET, 0.0);
        assert_eq!([0.0, 20_000.0, 60_000.0, 60_001.0].map(wait), [Some(100.0), Some(20_001.0), Some(60_001.0), None]);
    }

    #[test]
    fn gives_up_at_the_last_attempt_or_when_the_wait_would_use_up_the_budget() {
        assert_eq!(Policy::REQUEST.wait_ms(2, None, 201.0, 0.0), Some(200.0));
        assert_eq!(Policy::REQUEST.wait_ms(2, None, 200.0, 0.0), None);
        assert_eq!(Policy::REQUEST.wait_ms(3, Some(1.0), NO_BUDGET, 0.0), None);
    }
}
