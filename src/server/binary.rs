//! The framing of Amazon's event streams, in which Bedrock answers. A message is its length, its headers' length, a
//! CRC-32 of those, its headers, its payload, and a CRC-32 of all of that.

use crate::base::json::Json;
use crate::base::text::Text;

const PRELUDE_BYTES: usize = 12;
const CHECKSUM_BYTES: usize = 4;
const TEXT_HEADER: u8 = 7;

fn number(bytes: &[u8], at: usize, size: usize) -> usize {
    Text(bytes).slice(at, at + size).iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The length of the message that `bytes` begin with, once they tell it.
pub fn length(bytes: &[u8]) -> Option<usize> {
    (bytes.len() >= PRELUDE_BYTES).then(|| number(bytes, 0, 4).max(PRELUDE_BYTES + CHECKSUM_BYTES))
}

/// A message as the SDKs hand it on: `{"<its type>": <its payload>}`.
pub fn to_event(message: &[u8]) -> String {
    let headers_end = PRELUDE_BYTES.saturating_add(number(message, 4, 4));
    let headers = Text(message).until(headers_end);
    let header = |name: &str| {
        let start = headers.position(PRELUDE_BYTES, name.as_bytes())? + name.len();
        let value = headers.slice(start + 3, start + 3 + number(headers.0, start + 1, 2));
        (headers.at(start) == TEXT_HEADER).then(|| String::from_utf8_lossy(value))
    };
    let payload = String::from_utf8_lossy(Text(message).slice(headers_end, message.len() - CHECKSUM_BYTES));
    match header(":exception-type").or_else(|| header(":event-type")) {
        Some(name) => ["{\"", &name, "\":", &payload, "}"].concat(),
        // An error that the API does not model has its words in a header.
        None => {
            let words = crate::base::to_json::to_json(&&*header(":error-message").unwrap_or_default());
            ["{\"internalServerException\":{\"message\":", &words, "}}"].concat()
        }
    }
}

/// The reverse of [`to_event`].
pub fn from_event(event: &str) -> Vec<u8> {
    let (name, payload) = Json::new(event).entries().next().unwrap_or_default();
    let sort = if name.label().ends_with("Exception") { "exception" } else { "event" };
    let mut headers = Vec::new();
    for (name, value) in
        [(":message-type", sort), (&[":", sort, "-type"].concat(), name.label()), (":content-type", "application/json")]
    {
        headers.push(name.len() as u8);
        headers
            .extend(name.bytes().chain([TEXT_HEADER]).chain((value.len() as u16).to_be_bytes()).chain(value.bytes()));
    }
    let length = PRELUDE_BYTES + headers.len() + payload.source().len() + CHECKSUM_BYTES;
    let mut message = [(length as u32).to_be_bytes(), (headers.len() as u32).to_be_bytes()].concat();
    message.extend(crc32(&message));
    message.extend(headers.into_iter().chain(payload.source().bytes()));
    message.extend(crc32(&message));
    message
}

fn crc32(bytes: &[u8]) -> [u8; 4] {
    let step = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xedb8_8320 } else { crc >> 1 };
    (!bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))).to_be_bytes()
}
