//! A token bucket.

use super::rate::Rate;

/// Keeps a rounding error from costing another wait.
const CRUMB: f64 = 1e-9;

pub struct Bucket {
    pub rate: Rate,
    pub capacity: f64,
    pub tokens: f64,
    pub updated_at: f64,
}

impl Bucket {
    /// Takes the tokens and returns 0, or takes none and returns the wait until they are there.
    pub fn take(&mut self, tokens: f64, now_ms: f64) -> f64 {
        let elapsed_ms = (now_ms - self.updated_at).max(0.0);
        self.tokens = (self.tokens + elapsed_ms * self.rate.limit / self.rate.period_ms).min(self.capacity);
        self.updated_at = now_ms;
        let missing = tokens - self.tokens;
        if missing > CRUMB {
            return (missing * self.rate.period_ms / self.rate.limit).max(1.0);
        }
        self.tokens -= tokens;
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bucket(limit: f64) -> Bucket {
        Bucket { rate: Rate { limit, period_ms: 1000.0 }, capacity: 2.0, tokens: 2.0, updated_at: 0.0 }
    }

    #[test]
    fn a_long_rest_earns_only_the_burst() {
        let mut bucket = bucket(10.0);
        assert_eq!([1e6; 3].map(|now| bucket.take(1.0, now)), [0.0, 0.0, 100.0]);
    }

    #[test]
    fn waiting_as_told_is_enough_and_keeps_the_rate() {
        let (mut bucket, mut now) = (bucket(3.0), 0.0);
        bucket.take(2.0, now);
        for _ in 0..3000 {
            now += bucket.take(1.0, now);
            assert_eq!(bucket.take(1.0, now), 0.0);
        }
        assert!((now - 1e6).abs() < 1.0);
    }

    #[test]
    fn a_clock_that_steps_back_neither_gives_nor_takes() {
        let mut bucket = bucket(10.0);
        bucket.take(2.0, 1e6);
        assert_eq!([0.0, 100.0].map(|now| bucket.take(1.0, now)), [100.0, 0.0]);
    }
}
