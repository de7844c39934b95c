//! Where one error goes, and what it does to the run.

use super::state;
use crate::base::model::{Channel, Kind, RunState};
use crate::decode::Evidence;
use crate::notice::Notice;

/// How an error came.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "only the npm package has tasks, histories and errors that the app shows")]
pub enum Arrival {
    /// From a connection, with the state that the frame itself gives.
    Frame { announced: Option<RunState> },
    /// Out of a task, which is now over.
    Task,
    /// From the app, which asked for this channel.
    Shown(Channel),
    /// From a history that is being loaded.
    Replay,
}

/// Puts the notice in its channel, and returns the run's next state.
pub fn route(notice: &mut Notice, evidence: &Evidence, arrival: Arrival, current: RunState) -> RunState {
    match arrival {
        Arrival::Frame { announced } => state::after_frame(current, announced, notice.kind, evidence),
        Arrival::Task => state::after_failure(notice.kind, evidence),
        Arrival::Shown(channel) => {
            // A sign-in, and what is not to be shown, stay where they are.
            if channel == Channel::None || matches!(notice.channel, Channel::Toast | Channel::Chat) {
                notice.channel = channel;
            }
            if notice.kind == Kind::MaxSteps && channel != Channel::None { RunState::Paused } else { current }
        }
        Arrival::Replay => {
            if notice.channel != Channel::Chat {
                notice.channel = Channel::None;
            }
            notice.action = notice.action.filter(|action| !action.continues_run());
            current
        }
    }
}

/// Whether this only says again that the run has failed, if it comes just after an error. Servers follow an error
/// with a bare `error` state.
pub fn is_redundant(notice: &Notice, evidence: &Evidence, arrival: Arrival, current: RunState) -> bool {
    matches!(arrival, Arrival::Frame { announced: Some(_) })
        && notice.kind == Kind::Unknown
        && evidence.message().is_none()
        && matches!(current, RunState::Error | RunState::Paused)
}
