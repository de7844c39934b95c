//! Routes errors to where they are shown, merges repeats, and follows the run's state.

mod merge;
pub(crate) mod route;

use crate::base::model::{Action, Channel, Kind, RunState};
use crate::decode::frame;
use crate::notice::Notice;
use crate::notice::explain::{ExplainContext, Explainer};
use crate::sanitize::SafeText;
use merge::Merger;

/// A notice, and what a view needs to place it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Delivery {
    /// Its channel says where to show it.
    pub notice: Notice,
    /// Notices that merge share an id, so a view can update in place.
    pub id: u32,
    /// The chat message that the error belongs to.
    pub msg_id: Option<SafeText>,
}

/// Turns the frames of one connection into notices.
///
/// ```
/// use softland::{Channel, Dispatcher, RunState};
///
/// let mut dispatcher = Dispatcher::default();
/// assert_eq!(dispatcher.dispatch(r#"{"type": "RUN_STARTED"}"#, 0.0), None);
/// assert_eq!(dispatcher.state(), RunState::Running);
///
/// let delivery = dispatcher.dispatch(r#"{"error": true, "error_code": 401}"#, 20.0).unwrap();
/// assert_eq!(delivery.notice.channel, Channel::SessionExpired);
/// ```
#[derive(Clone, Debug)]
pub struct Dispatcher {
    explainer: Explainer,
    merger: Merger,
    state: RunState,
    turn: u64,
    is_in_turn: bool,
    last_id: u32,
}

impl Default for Dispatcher {
    fn default() -> Self {
        Self::new(Explainer::default())
    }
}

impl Dispatcher {
    /// A dispatcher with an app's own rules and wording.
    pub fn new(explainer: Explainer) -> Self {
        Self { explainer, merger: Merger::default(), state: RunState::Idle, turn: 0, is_in_turn: false, last_id: 0 }
    }

    /// The notice for a WebSocket message or a stream's event, or `None` if it is no error.
    /// `now_ms` is the time by any clock that does not run backwards.
    pub fn dispatch(&mut self, frame: &str, now_ms: f64) -> Option<Delivery> {
        let reading = frame::read(frame);
        let Some(evidence) = reading.evidence else {
            reading.state.into_iter().for_each(|state| self.announce(state));
            return None;
        };
        let mut notice = self.explainer.notice(&evidence, ExplainContext::of(frame));
        if route::is_redundant(&notice, &evidence, self.state) && self.merger.has_recent(now_ms) {
            self.move_to(if self.state == RunState::Paused { self.state } else { RunState::Error });
            return None;
        }
        notice.action = notice.action.filter(|&it| it != Action::Resume || !route::is_subagents(&evidence));
        self.last_id = self.last_id.wrapping_add(1);
        let msg_id = self.explainer.sanitizer.sanitize(&evidence.msg_id);
        let id = self.merger.merge(&mut notice, &msg_id, self.last_id, self.turn, now_ms);
        self.move_to(route::next_state(self.state, reading.state, notice.kind, &evidence));
        Some(Delivery { notice, id, msg_id: Some(msg_id).filter(|id| !id.is_empty()) })
    }

    /// Says that a problem is over, such as an expired session after a sign-in. Its next notice is a new one.
    pub fn resolve(&mut self, kind: Kind) {
        self.merger.forget(|it| it.kind == kind);
    }

    /// Where the run stands.
    pub fn state(&self) -> RunState {
        self.state
    }

    /// Moves the run, where no frame says so. `Running` begins a turn, even if the last one was never ended.
    pub fn set_state(&mut self, state: RunState) {
        if state == RunState::Running {
            self.begin_turn();
        }
        self.announce(state);
    }

    fn announce(&mut self, next: RunState) {
        if self.state == RunState::Running && matches!(next, RunState::Finished | RunState::AwaitingUserInput) {
            // This turn has worked, so the toasts of earlier ones are over.
            self.merger.forget(|it| it.channel == Channel::Toast && it.turn < self.turn);
        }
        self.move_to(next);
    }

    fn move_to(&mut self, next: RunState) {
        if self.state == RunState::RateLimited && next == RunState::Running {
            self.merger.forget(|it| it.kind == Kind::RateLimit);
        }
        // A rate limit only holds a turn up.
        if next != RunState::RateLimited {
            let is_active = matches!(next, RunState::Loading | RunState::Running);
            if is_active && !self.is_in_turn {
                self.begin_turn();
            }
            self.is_in_turn = is_active;
        }
        self.state = next;
    }

    /// In the chat, an error of another turn is another notice.
    fn begin_turn(&mut self) {
        self.turn += 1;
        self.merger.forget(|it| it.channel == Channel::Chat);
    }
}
