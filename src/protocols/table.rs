//! The shape of a protocol's table. [`pattern`](super::pattern) explains the patterns in it.

use crate::base::model::RunState;

/// What sort of failure an event is, or what it says of the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// A request failed.
    Error,
    /// The run failed.
    RunError,
    /// Something in the run failed, and the protocol says that the run goes on.
    SurvivableError,
    /// A tool or a sub-agent failed. The run goes on, and the model or the user needs its words.
    FailedStep,
    /// The answer was withheld or lost. Only a finish reason says so.
    FailedFinish,
    /// The app's own data, in which a mark of error means nothing.
    Data,
    State(RunState),
    /// The value that the pattern ends at names the run's state.
    NamedState,
    /// One of a table's `ends` or `aborts`.
    #[allow(dead_code, reason = "only the server looks for them")]
    End,
    /// A choice has finished, which ends a stream only if nothing follows.
    #[allow(dead_code, reason = "only the server looks for it")]
    Finish,
}

pub struct Row {
    pub meaning: Meaning,
    pub pattern: &'static str,
    #[cfg(test)]
    pub example: &'static str,
}

/// A pattern whose meaning is that of its list.
#[allow(dead_code, reason = "only the server and the TypeScript read it")]
pub struct Sign {
    pub pattern: &'static str,
    #[cfg(test)]
    pub example: &'static str,
}

/// The event that ends a stream which broke off.
#[allow(dead_code, reason = "only the server and the TypeScript read it")]
pub struct LastEvent {
    /// Its name in SSE, or empty.
    pub name: &'static str,
    /// JSON with places for `$message` (with its reference), `$code`, `$reference`, `$error` (an object with all three),
    /// `$recalled` and `$next` (what `recalls` last found, and that number plus one).
    pub data: &'static str,
}

#[allow(dead_code, reason = "the engine reads only `rows`, and some fields are only for the TypeScript")]
pub struct Protocol {
    pub name: &'static str,
    /// What an event, a request's body, or the headers (as one object) have that shows this protocol.
    pub signature: &'static [Sign],
    /// The first row that holds decides the failure, and the first of the states decides the state.
    pub rows: &'static [Row],
    /// An answer begins.
    pub starts: &'static [Sign],
    /// Events that carry none of the answer, and may come at any time.
    pub idle: &'static [Sign],
    /// A stream that has had one of these is cut if it closes before an end, or before a choice has finished.
    pub promises_end: &'static [Sign],
    /// Where an event has its piece of the answer's text.
    pub pieces: &'static [Sign],
    /// The answer is complete.
    pub ends: &'static [Sign],
    /// The server has stopped the answer on purpose.
    pub aborts: &'static [Sign],
    /// The server says that its own upstream closed early.
    pub cuts: &'static [Sign],
    /// Fields of an error that clients act on, separated by `|`. They leave as they came.
    pub keeps: &'static str,
    /// Whether its clients accept a field that they do not know in an error event.
    pub allows_new_fields: bool,
    /// What the body of a provider's error response has, and an app's own is unlikely to.
    pub error_bodies: &'static [Sign],
    /// Error responses whose status and shape clients act on. Only their words change, as an error event's do.
    pub refusals: &'static [Sign],
    /// A value that the last event needs from the earlier ones, or from the request.
    pub recalls: &'static [Sign],
    pub last_event: LastEvent,
}

impl Protocol {
    pub const BASE: Self = Self {
        name: "",
        signature: &[],
        rows: &[],
        starts: &[],
        idle: &[],
        promises_end: &[],
        pieces: &[],
        ends: &[],
        aborts: &[],
        cuts: &[],
        keeps: "",
        allows_new_fields: true,
        error_bodies: &[],
        refusals: &[],
        recalls: &[],
        last_event: LastEvent { name: "error", data: r#"{"type":"error","error":$error}"# },
    };
}

/// `Meaning: "pattern" => "example";`
macro_rules! rows {
    ($($meaning:ident $(($state:ident))?: $pattern:expr => $example:expr;)*) => {
        &[$($crate::protocols::table::Row {
            meaning: $crate::protocols::Meaning::$meaning $(($crate::base::model::RunState::$state))?,
            pattern: $pattern,
            #[cfg(test)]
            example: $example,
        },)*]
    };
}

/// `"pattern" => "example";`
macro_rules! signs {
    ($($pattern:expr => $example:expr;)*) => {
        &[$($crate::protocols::table::Sign { pattern: $pattern, #[cfg(test)] example: $example },)*]
    };
}

pub(super) use {rows, signs};
