//! The server's properties, over seeded mixtures of the syntax that it reads.
#![cfg(feature = "server")]

#[path = "support/server_properties.rs"]
mod properties;

#[test]
fn planted_secrets_stay_in_and_good_data_comes_out_the_same() {
    let pieces: Vec<_> =
        r#"{ } [ ] , : " ' \ é "error": "errors":[ "message": "stack": "x" 1 "type":"error" "response":
        "isError":true "status":"failed" true Error: [ERROR] %2F &amp; 3:" 42["error", id:1"#
            .split_whitespace()
            .chain(["\n", "\n\n", "\r", " ", "\0", "data: ", "event: error\n", "error: {", "\u{feff}"])
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let start = random.choice(["{", "data: {", "event: error\ndata: ", "{\"error\":{", ""]).unwrap();
        let body = (0..random.usize(..16)).fold(start.to_owned(), |it, _| it + random.choice(&pieces).unwrap());
        properties::check(&[&[random.u8(..), random.u8(..20), random.u8(..)], body.as_bytes()].concat());
    }
}
