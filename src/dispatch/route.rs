//! What an error in a frame does to the run. `js/dispatch/route.ts` has the same rules, and
//! `tests/cases/dispatch.json` holds both to them.

use crate::base::model::{Kind, RunState};
use crate::decode::{ErrorScope, Evidence};
use crate::notice::Notice;

/// A subagent has failed, and its parent goes on. Even its step limit ends only its own step.
pub fn is_subagents(evidence: &Evidence) -> bool {
    evidence.find_code("SUBAGENT_ERROR").is_some()
}

/// `announced` is the state that the frame itself gives.
pub fn next_state(current: RunState, announced: Option<RunState>, kind: Kind, evidence: &Evidence) -> RunState {
    let is_active = matches!(current, RunState::Loading | RunState::Running | RunState::RateLimited);
    match (kind, announced) {
        (Kind::MaxSteps, _) if !is_subagents(evidence) => RunState::Paused,
        (_, Some(state)) => state,
        // A failed tool, tool server or socket does not end the run.
        (Kind::Tool | Kind::ToolNotFound | Kind::Mcp, _) => current,
        _ if evidence.spares_the_run() => current,
        (Kind::RateLimit, _) if !evidence.has_stopped_retrying() => RunState::RateLimited,
        (Kind::Cancelled, _) if !is_active => current,
        (Kind::Cancelled, _) if evidence.is_interrupt() => RunState::AwaitingUserInput,
        (Kind::Cancelled, _) => RunState::Stopped,
        _ if is_active || evidence.scope == ErrorScope::Conversation => RunState::Error,
        _ => current,
    }
}

/// Whether this only says again that the run has failed, if it comes just after an error. Servers follow an error
/// with a bare `error` state, or with the finish reason `error`.
pub fn is_redundant(notice: &Notice, evidence: &Evidence, current: RunState) -> bool {
    matches!(notice.kind, Kind::Unknown | Kind::ServerError)
        && evidence.message().is_none()
        && (notice.status.is_none() && notice.request_id.is_none())
        && matches!(current, RunState::Error | RunState::Paused | RunState::RateLimited)
        && evidence.scope == ErrorScope::Conversation
}
