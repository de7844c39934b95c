//! Which notices are repeats of one another.

use crate::base::model::{Channel, Kind};
use crate::notice::Notice;
use crate::notice::advice::Topic;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A notice merges with an equal one that came within this time. Each repeat extends it.
const MERGE_WINDOW_MS: f64 = 5000.0;

/// Past this many different notices in one window, the oldest is forgotten.
const MAX_RECENT: usize = 64;

#[derive(Clone, Debug)]
pub struct Recent {
    pub kind: Kind,
    pub channel: Channel,
    pub turn: u64,
    fingerprint: u64,
    id: u32,
    count: u32,
    time_ms: f64,
}

impl Recent {
    /// An expired session lasts until it is resolved.
    fn lasts(&self) -> bool {
        self.channel == Channel::SessionExpired
    }

    fn is_fresh(&self, now_ms: f64) -> bool {
        now_ms - self.time_ms < MERGE_WINDOW_MS
    }
}

#[derive(Clone, Debug, Default)]
pub struct Merger {
    recent: Vec<Recent>,
}

impl Merger {
    /// Sets the notice's count, and returns the id that it shares with the notices it merges with, or else `new_id`.
    pub fn merge(&mut self, notice: &mut Notice, msg_id: &str, new_id: u32, turn: u64, now_ms: f64) -> u32 {
        let is_session = notice.channel == Channel::SessionExpired;
        let fingerprint = if is_session { 0 } else { fingerprint(notice, msg_id) };
        self.recent.retain(|recent| recent.lasts() || recent.is_fresh(now_ms));
        let earlier =
            self.recent.iter().position(|recent| recent.fingerprint == fingerprint).map(|at| self.recent.remove(at));
        let (id, count) = earlier.map_or((new_id, 1), |earlier| (earlier.id, earlier.count.saturating_add(1)));
        if let Some(oldest) = self.recent.iter().position(|it| !it.lasts()).filter(|_| self.recent.len() >= MAX_RECENT)
        {
            self.recent.remove(oldest);
        }
        self.recent.push(Recent {
            kind: notice.kind,
            channel: notice.channel,
            turn,
            fingerprint,
            id,
            count,
            time_ms: now_ms,
        });
        notice.count = count;
        id
    }

    pub fn has_recent(&self, now_ms: f64) -> bool {
        self.recent.last().is_some_and(|last| last.is_fresh(now_ms))
    }

    /// The next notice like one of these is a new one.
    pub fn forget(&mut self, is_over: impl Fn(&Recent) -> bool) {
        self.recent.retain(|recent| !is_over(recent));
    }
}

/// Request ids and waits differ from one repeat to the next, so they do not count.
fn fingerprint(notice: &Notice, msg_id: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let own_words = matches!(notice.topic, Topic::AppsOwn | Topic::OwnSentence).then_some(&notice.message);
    (notice.kind, notice.reason, notice.channel, msg_id, &notice.operator_details).hash(&mut hasher);
    (own_words, &notice.own_code, &notice.params).hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain;

    fn merge(merger: &mut Merger, error: &str, new_id: u32, now_ms: f64) -> (u32, u32) {
        let mut notice = explain(error);
        (merger.merge(&mut notice, "", new_id, 0, now_ms), notice.count)
    }

    #[test]
    fn equal_notices_merge_while_they_keep_coming() {
        let mut merger = Merger::default();
        assert_eq!(merge(&mut merger, "boom", 1, 0.0), (1, 1));
        assert_eq!(merge(&mut merger, "other", 2, 1.0), (2, 1));
        assert_eq!(merge(&mut merger, "boom", 3, 4000.0), (1, 2));
        assert_eq!(merge(&mut merger, "boom", 4, 8000.0), (1, 3));
        assert_eq!(merge(&mut merger, "boom", 5, 14_000.0), (5, 1));
    }

    #[test]
    fn message_ids_count_to_the_letter() {
        let mut merger = Merger::default();
        let mut notice = explain("boom");
        assert_eq!(
            [(1, "1-12"), (2, "11-2"), (3, "1-12")].map(|(id, msg_id)| merger.merge(&mut notice, msg_id, id, 0, 0.0)),
            [1, 2, 1]
        );
    }

    #[test]
    fn an_expired_session_outlasts_time_and_a_storm_until_it_is_resolved() {
        let mut merger = Merger::default();
        merge(&mut merger, "Error code: 401", 1, 0.0);
        for index in 0..500 {
            merge(&mut merger, &format!("boom {index}"), 2, 1.0);
        }
        assert_eq!(merger.recent.len(), MAX_RECENT);
        assert_eq!(merge(&mut merger, "session expired", 3, 1e9), (1, 2));
        merger.forget(|it| it.kind == Kind::SessionExpired);
        assert_eq!(merge(&mut merger, "session expired", 4, 1e9), (4, 1));
    }
}
