//! What holds of the server for any bytes. The property test and the fuzzer share it.

use softland::server::{Host, Server};

/// No rule knows this one. Its halves are plain, so any spelling of it that gets out shows one.
const NAMED: &str = "wqzjxkv/vkxjzqw";

const TYPES: [&str; 6] = [
    "text/event-stream",
    "application/x-ndjson",
    "application/json",
    "text/plain",
    "application/vnd.amazon.eventstream",
    "",
];

/// Where an unnamed credential `%K` must not get out, whatever stands in the place of `T` beside it.
const FAILURES: [&str; 8] = [
    r#"{"note":T,"err":"no %K"}"#,
    r#"{"data":{"message":"no %K","note":T,"status":"error"}}"#,
    r#"{"a":[{"note":T,"errors":[{"b":["no %K"]}]}]}"#,
    r#"{"note":T,"content":"{\"error\":\"no %K\"}"}"#,
    r#"{"type":"error","note":T,"error":{"message":"no %K","code":T}}"#,
    r#"{"jsonrpc":"2.0","id":T,"result":{"content":[{"type":"text","text":"no %K"}],"isError":true}}"#,
    r#"{"task":{"contextId":T,"history":[{"parts":[{"text":"no %K"}]}],"status":{"state":"TASK_STATE_FAILED"}}}"#,
    r#"{"type":"event","method":"lifecycle","params":{"namespace":[],"data":{"event":"failed","error":"no %K"}},"a":T}"#,
];

/// What must leave byte for byte, even with a credential in it.
const GOOD_DATA: [&str; 5] = [
    r#"{"choices":[{"delta":{"content":"Use %K","note":T},"finish_reason":null}],"error":null}"#,
    r#"{"imported":98,"token":"%K","errors":[{"row":3,"message":"Missing email"}],"note":T}"#,
    r#"{"type":"text-delta","id":"0","delta":T}"#,
    r#"{"messages":[{"role":"user","content":"Error: why is %K refused?"}],"errors":[],"note":T}"#,
    r#"{"data":{"token":"%K","note":T},"errors":[{"message":"Not allowed","path":["me"]}]}"#,
];

fn filtered(content_type: &str, body: &[u8], chunk_bytes: usize) -> Vec<u8> {
    let host = Host { now_ms: || 0.0, new_reference: || "0".repeat(36) };
    let server = Server::new(&format!(r#"{{"secrets":["{NAMED}"],"details":true}}"#), false, host).unwrap();
    let response = format!(r#"{{"url":"https://api.example/","headers":[["content-type","{content_type}"]]}}"#);
    let mut filter = server.filter("errors", &response, "[]");
    let chunks = body.chunks(chunk_bytes).map(|chunk| (chunk, false)).chain([(&[][..], true)]);
    chunks.flat_map(|(chunk, is_last)| filter.push(chunk, is_last).unwrap_or(chunk.to_vec())).collect()
}

fn has(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// The first three bytes choose the type, the chunks' size and a shape.
pub fn check(input: &[u8]) {
    let [content_type, size, shape, bytes @ ..] = input else { return };
    let (content_type, size, shape) =
        (TYPES[usize::from(*content_type) % TYPES.len()], usize::from(*size) + 1, usize::from(*shape));

    let (before, after) = bytes.split_at(shape % (bytes.len() + 1));
    let planted = [before, NAMED.as_bytes(), after].concat();
    let output = filtered(content_type, &planted, size);
    assert!(!has(&output, NAMED), "a named secret got out");
    assert_eq!(output, filtered(content_type, &planted, planted.len()), "the chunks changed the result");

    let key = ["sk-", "ant-api03-", &"Zq81LmN4vXc7Tb2Ry9Kd0Wfa".repeat(4)].concat();
    let text: String = String::from_utf8_lossy(bytes).chars().filter(|it| !it.is_control()).collect();
    let text = format!("\"see {}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let framed = |shape: &str| {
        let json = shape.replace("%K", &key).replace(":T", &[":", &text].concat());
        match content_type {
            "application/json" => json,
            "application/x-ndjson" => json + "\n",
            _ => format!("data: {json}\r\n\r\n"),
        }
    };
    // A fuzzer learns the secrets from comparisons, and writes them into its own text.
    let key_part = &key[20..50];
    if !content_type.contains("amazon") && !text.contains("wqzj") && !text.contains(key_part) {
        let failure = framed(FAILURES[shape % FAILURES.len()]);
        assert!(!has(&filtered(content_type, failure.as_bytes(), size), key_part), "a key got out of {failure}");
        let good = framed(GOOD_DATA[shape % GOOD_DATA.len()]);
        assert_eq!(String::from_utf8_lossy(&filtered(content_type, good.as_bytes(), size)), good);
    }
}
