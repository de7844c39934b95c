//! The cases and the properties, on the crate itself: natively by `cargo test`, and in browsers by `wasm-pack test`.

#[path = "support/properties.rs"]
mod properties;

use serde_json::{Value, json};
use softland::{Catalogue, Explainer, Notice, sanitize};

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;
#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const LEAKS: [&str; 2] = [include_str!("cases/leaks.jsonl"), include_str!("cases/more-leaks.jsonl")];
const ERRORS: [&str; 8] = [
    include_str!("cases/errors.jsonl"),
    include_str!("cases/more-errors.jsonl"),
    include_str!("cases/codes.jsonl"),
    include_str!("cases/lookalikes.jsonl"),
    include_str!("cases/causes.jsonl"),
    include_str!("cases/reported.jsonl"),
    include_str!("cases/long-tail.jsonl"),
    include_str!("cases/own-sentences.jsonl"),
];

fn cases<const N: usize>(files: [&'static str; N]) -> impl Iterator<Item = Value> {
    files.into_iter().flat_map(str::lines).map(|line| serde_json::from_str(line).unwrap())
}

fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str)
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Vendors' formats are generated in JavaScript, so the cases that need them run only there.
#[test]
fn leak_cases_with_plain_secrets() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut checked = 0;
    for case in cases(LEAKS) {
        let mut case = case.to_string();
        for (name, length, radix) in [("{{password}}", 16, 36), ("{{opaque}}", 40, 36), ("{{hex32}}", 32, 16)] {
            case = case.replace(name, &(0..length).map(|_| random.digit(radix)).collect::<String>());
        }
        let case: Value = serde_json::from_str(&case).unwrap();
        let text = case["text"].as_str().unwrap();
        if !text.contains("{{") {
            let output = sanitize(text);
            assert!(case["family"] != "benign" || *output == *text, "{} changed to {output}", case["id"]);
            texts(&case["hide"]).for_each(|hidden| assert!(!output.contains(hidden), "{}: {output}", case["id"]));
            texts(&case["keep"]).for_each(|kept| assert!(output.contains(kept), "{}: {output}", case["id"]));
            checked += 1;
        }
    }
    assert!(checked > 300);
}

/// A thrown error as JavaScript flattens it.
fn flatten(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(flatten).collect(),
        _ if value["type"] == "thrown" => {
            let mut error =
                json!({ "name": value["name"], "message": value["message"], "cause": flatten(&value["cause"]) });
            value["props"].as_object().into_iter().flatten().for_each(|(name, prop)| error[name] = flatten(prop));
            error
        }
        _ => value.clone(),
    }
}

fn notice_for(explainer: &Explainer, input: &Value) -> Option<Notice> {
    match input["type"].as_str().unwrap() {
        "frame" => explainer.explain_frame(&as_text(&input["value"])),
        "close" => explainer.explain_frame(&input.to_string()),
        "text" => Some(explainer.explain(&as_text(&input["value"]))),
        "http" => {
            let headers = input["headers"].as_object().into_iter().flatten();
            let headers = headers.map(|(name, value)| (name.as_str(), value.as_str().unwrap()));
            Some(explainer.explain_response(input["status"].as_u64()? as u16, headers, input["body"].as_str()?))
        }
        _ => Some(explainer.explain(&flatten(input).to_string())),
    }
}

/// The fields that a notice gets wrong, as `missed.json` lists them.
fn faults_of(notice: &Value, case: &Value) -> String {
    let expected = &case["expect"];
    if notice.is_null() || expected.is_null() {
        return if notice == expected { "" } else { "kind" }.to_owned();
    }
    let is_wrong = |field: &&str| {
        let Some(wanted) = expected.get(field) else { return false };
        !wanted.as_array().map_or(*wanted == notice[field], |choices| choices.contains(&notice[field]))
    };
    let shown: &[&str] = if expected["sentence"] == true { &["message"] } else { &["message", "details"] };
    let is_shown = |gist: &str| shown.iter().any(|field| notice[field].as_str().unwrap_or("").contains(gist));
    let lacks_gist = case["gist"].as_str().is_some_and(|gist| !is_shown(gist));
    let faults = ["kind", "reason", "retryable", "retryAfterMs"].into_iter().filter(is_wrong);
    faults.chain(lacks_gist.then_some("details")).collect::<Vec<_>>().join(" ")
}

#[test]
fn error_cases() {
    let explainer = Explainer::default();
    let missed: Value = include_str!("cases/missed.json").parse().unwrap();
    for case in cases(ERRORS) {
        let id = case["id"].as_str().unwrap();
        let notice: Value =
            notice_for(&explainer, &case["input"]).map_or(Value::Null, |it| it.to_json().parse().unwrap());
        let known = missed["reported"][id].as_str().or(missed["long-tail"][id].as_str());
        assert_eq!(faults_of(&notice, &case), known.unwrap_or(""), "{id}: {notice}");
    }
}

/// Pieces of the cases, cut anywhere and joined by what means something to a scanner.
fn mixtures(sources: Vec<String>) -> impl Iterator<Item = String> {
    const JOINTS: &[&str] =
        &["", " ", "\n", "\r\n", ": ", "=", "\"", "'", "\\", "/", "%2", "\u{1b}[", "{", "]", "é", "中", "😀"];
    let mut random = fastrand::Rng::with_seed(2);
    let mut piece = move || {
        let characters: Vec<char> = random.choice(&sources).unwrap().chars().collect();
        let start = if random.bool() { 0 } else { random.usize(..=characters.len()) };
        let end = if random.bool() { characters.len() } else { random.usize(start..=characters.len()) };
        characters[start..end].iter().collect::<String>() + random.choice(JOINTS).unwrap()
    };
    (0..2000).map(move |index| (0..=index % 3).map(|_| piece()).collect())
}

#[test]
fn the_sanitizer_holds_on_mixtures() {
    mixtures(cases(LEAKS).map(|case| as_text(&case["text"])).collect())
        .for_each(|text| properties::check_sanitizer(&text));
}

#[test]
fn the_decoder_holds_on_mixtures() {
    let source = |case: Value| as_text(case["input"].get("value").unwrap_or(&case["input"]));
    mixtures(cases(ERRORS).map(source).collect()).for_each(|text| properties::check_decoder(&text));
}

#[test]
fn what_the_fuzzers_found_stays_fixed() {
    for text in texts(&include_str!("cases/fuzzed.json").parse().unwrap()) {
        properties::check_sanitizer(text);
        properties::check_decoder(text);
    }
}

#[test]
fn a_catalogue_file_loads_natively() {
    let japanese = Catalogue::from_json(include_str!("../locales/ja.json")).unwrap();
    let explainer = Explainer::default().catalogue(japanese.wait_phrases(|wait| Some(format!("{} 秒後", wait.amount))));
    assert!(explainer.explain("Rate limit reached. Try again in 20s.").message.contains("20 秒後"));
}
