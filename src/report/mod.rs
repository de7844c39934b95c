//! The policy of `softland/report`: what the outbox keeps, what it sends when, and what a service's answer means.
//!
//! It sees only the bookkeeping of records, never their content, and holds no state: that is in the store.

pub mod retention;
pub mod schedule;
pub mod service;

use crate::model::named;

const SECOND_MS: f64 = 1000.0;
const MINUTE_MS: f64 = 60.0 * SECOND_MS;
const HOUR_MS: f64 = 60.0 * MINUTE_MS;
const DAY_MS: f64 = 24.0 * HOUR_MS;

named! {
    /// What a record holds. Services limit each separately, so a batch holds only one.
    Category {
        Report = "report",
        Feedback = "feedback",
    }
}

named! {
    /// How far a record has come.
    State {
        Saved = "saved",
        Sent = "sent",
        Failed = "failed",
    }
}

/// A record's bookkeeping. Lists of them are in the order of collection.
#[derive(Clone, Copy)]
pub struct Head {
    pub category: Category,
    pub state: State,
    pub collected_ms: f64,
    pub next_try_ms: f64,
    pub attempts: u32,
    pub bytes: f64,
}

/// 64-bit FNV-1a. Its results are stored, so it must never change.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
const SAVED: Head = Head {
    category: Category::Report,
    state: State::Saved,
    collected_ms: 0.0,
    next_try_ms: 0.0,
    attempts: 0,
    bytes: 100.0,
};

#[cfg(test)]
mod tests {
    #[test]
    fn fingerprints_stay_as_they_were_stored() {
        assert_eq!(super::fingerprint("foobar"), 0x8594_4171_f739_67e8);
    }
}
