//! One file for each family of things to hide. `scan.rs` says where each detector is asked.

pub mod accounts;
pub mod credentials;
pub mod flags;
pub mod headers;
pub mod keys;
pub mod network;
pub mod paths;
pub mod personal;
pub mod private_keys;
pub mod sentences;
pub mod sql;
pub mod stacks;
pub mod tokens;
pub mod urls;
pub mod values;
