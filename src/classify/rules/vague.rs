//! Words that say less than the name of any class: the part that failed, or the way in which apps state their rules.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

/// An error that says nothing else often names the part that failed.
#[rustfmt::skip]
pub const PARTS: &[Row] = rows! {
    // LangGraph's server puts this in place of every message.
    "vague.internal" => ServerError { phrases: "internal error" } "An internal error occurred";
    "vague.bug" => Unknown / AppBug { classes: "Type Range Syntax" } "TypeError: x is read-only";
    "vague.runtime" => Runtime {
        phrases: "sandbox|docker|cannot launch|crashed|terminated|server exited|exit code",
    } "Failed to acquire a sandbox";
    "vague.retrieval" => Retrieval {
        phrases: "embed|embedding|vector*|retriever|rerank*|rag|index not",
    } "The retriever gave up";
    "vague.patch" => Patch { phrases: "diff|patch .|hunk" } "No hunks in this diff";
    "vague.workflow" => Workflow { phrases: "workflow|. component|node cannot|root node" }
        "There is no root node";
    "vague.answer" => LlmParse { phrases: "parsed json|valid json|json output" } "The JSON output was odd";
    "vague.timeout" => Timeout { phrases: "timeout|not respond", veto_terms: INVALID, veto_clues: [FormComplaint] }
        "First token timeout (30s)";
    "vague.network" => Network { phrases: "check your network|check your connection|websocket|proxy|dns|ssl|tls|连接" }
        "The proxy gave up";
    "vague.storage" => Storage { phrases: "database|checkpoint|disk|cannot write" }
        "Could not open the database";
    "vague.plan" => Quota / PlanRequired { phrases: "premium" }
        "Voices need Premium";
    "vague.setup" => Config {
        phrases: "config|configuration|configure|configured|set up at least|not enabled|env var|配置",
    } "Check your configuration";
    "vague.wait" => RateLimit { clues: [ShortWait], phrases: "wait a minute|wait a few|wait before|wait between" }
        "Wait 30 seconds before you ask for another code";
    "vague.later" => Unknown {
        phrases: "try again later|try again in|retry$|retry please|transient|temporary|temporarily|稍后再|稍后重试|\
            稍后请重试|过一会",
        retryable: true,
    } "That went wrong. Please try again later.";
};

#[rustfmt::skip]
pub const RULES: &[Row] = rows! {
    "vague.allowance" => Quota {
        phrases: "limit|maximum number of|no more than|too many|run out of|is full|free tier|seats|quota|used all",
        terms: ["maximum|allowed", "reached|hit|exceeded"],
        veto_terms: "retry|size|characters|time",
        veto_clues: [FormComplaint],
    } "Each team is limited to 5 boards";
    "vague.conflict" => Conflict {
        phrases: "already|in use|duplic*|name exists|name is taken|existing version|has been modified|changed since|\
            out of date|someone else|another user|by others|version mismatch|last admin|last owner|已经",
        terms: ["cannot be deleted|cannot be removed", "use|because|while|last|contains|exist"],
        within: 12,
        retryable: false,
    } "This room was already booked";
    "vague.forbidden" => Forbidden {
        phrases: "permis*|privileges|lack the rights|not have the rights|do not own|not the owner|not a member|\
            not an admin|may not|prohibit*|policy|policies|allowlist|whitelist|read-only|guests|banned|disabled|\
            turned off|registration is closed|approval|verify your email|权限",
        terms: ["only|must|need|requires", "owner|admin|administrator|moderator|members|users"],
        within: 4,
    } "Only the owner can delete this project";
    // A program complains of its own values in the same words, and then rephrasing cannot help.
    "vague.rule" => Validation {
        phrases: (INVALID, "must|only|characters|password|date|coupon|at least|less than|maximum|minimum|is required|\
            is missing$|fill in|cannot be empty|cannot be blank|cannot contain|cannot exceed|too long|too short|\
            too small|too large|too big|in the past|does not match|not a number|enter a valid|malformed|\
            improperly formed|badly formatted|not acceptable|yourself|your own|必须|不能"),
        veto_terms: (PARSER, "exception"),
    } "A name may only contain letters";
};
