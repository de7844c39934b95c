//! Routes errors to where they are shown, merges repeats, and follows the run's state.

mod merge;
pub(crate) mod route;
mod state;

use crate::base::model::{Kind, RunState};
use crate::decode::frame;
use crate::notice::Notice;
use crate::notice::explain::{ExplainContext, Explainer};
use crate::sanitize::SafeText;
use merge::Merger;
use route::Arrival;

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
        Self { explainer, merger: Merger::default(), state: RunState::Idle, last_id: 0 }
    }

    /// The notice for a WebSocket message or a stream's event, or `None` if it is no error.
    /// `now_ms` is the time by any clock that does not run backwards.
    pub fn dispatch(&mut self, frame: &str, now_ms: f64) -> Option<Delivery> {
        let reading = frame::read(frame);
        let Some(evidence) = reading.evidence else {
            self.state = reading.state.unwrap_or(self.state);
            return None;
        };
        let mut notice = self.explainer.notice(&evidence, ExplainContext::of(frame));
        let arrival = Arrival::Frame { announced: reading.state };
        if route::is_redundant(&notice, &evidence, arrival, self.state) && self.merger.has_recent(now_ms) {
            return None;
        }
        self.state = route::route(&mut notice, &evidence, arrival, self.state);
        self.last_id = self.last_id.wrapping_add(1);
        let msg_id = self.explainer.sanitizer.sanitize(&evidence.msg_id);
        let id = self.merger.merge(&mut notice, &msg_id, self.last_id, now_ms);
        Some(Delivery { notice, id, msg_id: Some(msg_id).filter(|id| !id.is_empty()) })
    }

    /// Says that a problem is over, such as an expired session after a sign-in. Its next notice is a new one.
    pub fn resolve(&mut self, kind: Kind) {
        self.merger.resolve(kind);
    }

    /// Where the run stands.
    pub fn state(&self) -> RunState {
        self.state
    }

    /// Moves the run, where no frame says so.
    pub fn set_state(&mut self, state: RunState) {
        self.state = state;
    }
}
