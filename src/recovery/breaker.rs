//! A circuit breaker that counts only the service's own faults.

use crate::model::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Circuit {
    Closed,
    Open,
    HalfOpen,
}

pub struct Breaker {
    pub threshold: f64,
    pub cooldown_ms: f64,
    pub circuit: Circuit,
    /// Faults in a row.
    pub faults: f64,
    pub next_probe_at: f64,
}

impl Breaker {
    /// Whether a call may go. One that leaves the circuit half open is the probe.
    pub fn admit(&mut self, now_ms: f64) -> bool {
        if self.circuit == Circuit::Closed {
            return true;
        }
        // A clock that steps back must not stretch the cooldown.
        self.next_probe_at = self.next_probe_at.min(now_ms + self.cooldown_ms);
        let is_due = now_ms >= self.next_probe_at;
        if is_due {
            // A probe that never ends is followed by another.
            (self.circuit, self.next_probe_at) = (Circuit::HalfOpen, now_ms + self.cooldown_ms);
        }
        is_due
    }

    /// `failure` is `None` for a success.
    pub fn record(&mut self, is_probe: bool, failure: Option<Kind>, now_ms: f64) {
        // A call from before the circuit opened is old news.
        if self.circuit != Circuit::Closed && !is_probe {
            return;
        }
        match failure {
            Some(kind) if kind.is_outage() => {
                self.faults += 1.0;
                if self.faults >= self.threshold {
                    (self.circuit, self.next_probe_at) = (Circuit::Open, now_ms + self.cooldown_ms);
                }
            }
            // These say nothing about the service, so the next call probes.
            Some(Kind::Cancelled | Kind::Unknown) => self.next_probe_at = now_ms,
            // Even a refusal shows that the service is up.
            _ => (self.circuit, self.faults) = (Circuit::Closed, 0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(failures: &[Option<Kind>]) -> Breaker {
        let mut breaker =
            Breaker { threshold: 2.0, cooldown_ms: 100.0, circuit: Circuit::Closed, faults: 0.0, next_probe_at: 0.0 };
        failures.iter().for_each(|failure| breaker.record(false, *failure, 1000.0));
        breaker
    }

    const FAULT: Option<Kind> = Some(Kind::Unavailable);

    #[test]
    fn only_faults_of_the_service_in_a_row_open_it() {
        for &kind in Kind::ALL {
            assert_eq!(after(&[Some(kind); 2]).circuit == Circuit::Open, kind.is_outage(), "{kind:?}");
        }
        assert_eq!(after(&[FAULT, None, FAULT]).circuit, Circuit::Closed);
        assert_eq!(after(&[FAULT, Some(Kind::Cancelled), FAULT]).circuit, Circuit::Open);
    }

    #[test]
    fn a_late_success_does_not_close_it() {
        assert_eq!(after(&[FAULT, FAULT, None]).circuit, Circuit::Open);
    }

    #[test]
    fn one_probe_goes_in_each_cooldown() {
        let mut breaker = after(&[FAULT; 2]);
        assert_eq!([1099.0, 1100.0, 1101.0, 1200.0].map(|now| breaker.admit(now)), [false, true, false, true]);
    }

    #[test]
    fn the_probe_decides() {
        for (failure, circuit, admits) in [
            (None, Circuit::Closed, true),
            (FAULT, Circuit::Open, false),
            (Some(Kind::Cancelled), Circuit::HalfOpen, true),
        ] {
            let mut breaker = after(&[FAULT; 2]);
            breaker.admit(1100.0);
            breaker.record(true, failure, 1150.0);
            assert_eq!((breaker.circuit, breaker.admit(1151.0)), (circuit, admits));
        }
    }

    #[test]
    fn a_clock_that_steps_back_does_not_stretch_the_cooldown() {
        let mut breaker = after(&[FAULT; 2]);
        assert_eq!([0.0, 100.0].map(|now| breaker.admit(now)), [false, true]);
    }
}
