//! One file for each family of things to hide. `table.rs` says where each detector is asked.
//!
//! `keys`, `values`, `harmless` and `judge` are no families: they are what the families of credentials build on.

pub mod accounts;
pub mod credentials;
pub mod echoes;
pub mod flags;
pub mod harmless;
pub mod judge;
pub mod keys;
pub mod markup;
pub mod network;
pub mod paths;
pub mod personal;
pub mod prefixes;
pub mod private_keys;
pub mod sentences;
pub mod sql;
pub mod sql_values;
pub mod stacks;
pub mod tokens;
pub mod tracebacks;
pub mod urls;
pub mod values;

/// What detectors are written with.
mod prelude {
    pub(super) use crate::base::{text::*, words::*};
    pub(super) use crate::sanitize::{context::Context, rule::*};
}
