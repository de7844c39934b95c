//! Statuses, close codes and the codes that only repeat them.

use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "status.unauthorized" => SessionExpired {
        codes: "unauthenticated unauthorized authentication_error invalid_token",
        classes: "Authentication Unauthorized NoCredentials",
        clues: [Status(401), Status(419), Status(440), Close(3000), Close(4001), Close(4401), Grpc(16)],
        veto_clues: [Status(403)],
    } "HTTP 401";
    "status.payment" => Quota { clues: [Status(402)] } "HTTP 402";
    "status.too-many" => RateLimit {
        codes: "MODEL_RATE_LIMIT",
        classes: "RateLimit",
        clues: [Status(429), Close(4029), Close(4429), Grpc(8)],
    } "HTTP 429";
    "status.forbidden" => Forbidden {
        codes: "forbidden permission_error permission_denied AccessDenied",
        classes: "PermissionDenied AccessDenied NotAllowed",
        clues: [Status(403), Status(451), Close(3003), Close(4003), Close(4403), Grpc(7)],
    } "HTTP 403";
    // A model API's own 404 names what is missing. One that names nothing comes from a wrong address.
    "status.no-endpoint" => NotFound / EndpointNotFound {
        clues: [Status(404), Status(405)],
        needs_clues: [Provider, Page, QuotedBody],
        veto_terms: "model|id|file|thread|assistant|conversation|batch|requested entity",
    } "404 status code (no body)";
    "status.not-found" => NotFound {
        codes: "not_found not_found_error unimplemented",
        classes: "NotFound ResourceNotFound",
        clues: [Status(404), Status(410), Close(4404), Grpc(5), Grpc(12), JsonRpc(-32601)],
    } "HTTP 404";
    "status.timeout" => Timeout {
        clues: [Status(408), Status(504), Status(522), Status(524), Close(3008), Close(4408), Close(4504), Grpc(4)],
    } "HTTP 524";
    "status.locked" => Conflict { codes: "aborted", clues: [Status(423), Grpc(10)] } "HTTP 423";
    // Words that say that something is in progress have made it retryable before this.
    "status.conflict" => Conflict {
        codes: "conflict already_exists",
        clues: [Status(409), Close(4409), Grpc(6)],
        retryable: false,
    } "HTTP 409";
    "status.too-long" => ContextLength { codes: "request_too_large", clues: [Status(413)], needs_clues: [Provider] }
        r#"{"status": 413, "url": "https://api.anthropic.com/v1/messages"}"#;
    "status.unavailable" => Unavailable {
        codes: "unavailable",
        classes: "MidStreamFallback",
        clues: [Status(498), Status(502), Status(503), Status(521), Status(523), Status(525), Status(526),
            Status(529), Status(530), Close(1012), Close(1013), Close(1014), Grpc(14)],
        phrases: "bad gateway|service unavailable",
    } "HTTP 503";
    "status.policy" => Forbidden { clues: [Close(1008)] } r#"{"type": "close", "code": 1008, "reason": ""}"#;
    "status.server" => ServerError {
        clues: [Status(424), ServerFault, Close(1011), Close(4500), Grpc(13), Grpc(15), Baidu(336000), MiniMax(1024),
            MiniMax(1033)],
        phrases: "internal server",
    } "HTTP 500";
    "status.refused" => Validation {
        clues: [ClientFault, FieldIssue, Close(1002), Close(1003), Close(1007), Close(1009), Close(4400), Close(4406),
            Grpc(3), Grpc(9), Grpc(11), Zhipu(1210), Zhipu(1213), Zhipu(1214), Baidu(336001), Baidu(336002),
            Baidu(336003), MiniMax(2013), MiniMax(1042)],
    } "HTTP 422";
};
