//! How errors move the run's state.

use crate::base::model::{Kind, RunState};
use crate::decode::{ErrorScope, Evidence};

/// The state after a task, or the last of its attempts, has failed.
pub fn after_failure(kind: Kind, evidence: &Evidence) -> RunState {
    match kind {
        Kind::MaxSteps => RunState::Paused,
        Kind::Cancelled if evidence.is_interrupt() => RunState::AwaitingUserInput,
        Kind::Cancelled => RunState::Stopped,
        // The task has ended, so the run cannot go on by itself, but nothing is broken.
        Kind::Tool | Kind::ToolNotFound => RunState::AwaitingUserInput,
        _ => RunState::Error,
    }
}

/// The state after an error frame. `announced` is the state that the frame itself gives.
pub fn after_frame(current: RunState, announced: Option<RunState>, kind: Kind, evidence: &Evidence) -> RunState {
    let is_active = matches!(current, RunState::Loading | RunState::Running | RunState::RateLimited);
    match (kind, announced) {
        (Kind::MaxSteps, _) => RunState::Paused,
        (_, Some(state)) => state,
        // Neither a tool, nor a tool server, nor the socket is the run.
        (Kind::Tool | Kind::ToolNotFound | Kind::Mcp, _) => current,
        _ if evidence.spares_the_run() => current,
        (Kind::RateLimit, _) if !evidence.has_stopped_retrying() => RunState::RateLimited,
        (Kind::Cancelled, _) if !is_active => current,
        _ if is_active || evidence.scope == ErrorScope::Conversation => after_failure(kind, evidence),
        _ => current,
    }
}
