//! Reads the options of the JavaScript API, as JSON.

use crate::base::json::Json;
use crate::base::model::ConfigError;
use crate::notice::explain::{KindOverrides, MessageParts};
use crate::{Catalogue, Explainer, Kind, Sanitizer, Wait};
use std::borrow::Cow;
use std::str::FromStr;
use std::sync::OnceLock;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Intl)]
    type RelativeTimeFormat;

    #[wasm_bindgen(constructor, catch, js_namespace = Intl)]
    fn new(tag: &str) -> Result<RelativeTimeFormat, JsValue>;

    #[wasm_bindgen(method)]
    fn format(this: &RelativeTimeFormat, amount: u32, unit: &str) -> String;
}

/// Refuses unknown names too: a misspelt `secrets` would hide nothing, in silence.
pub fn explainer(options: Json) -> Result<Explainer, ConfigError> {
    let mut explainer = Explainer::default();
    explainer.sanitizer = sanitizer(options)?;
    explainer.catalogue = catalogue(options.get("locale"))?;
    for (name, value) in options.entries() {
        match name.label() {
            "details" => explainer.shows_details = value.boolean() != Some(false),
            "trace" => explainer.traces = value.boolean() == Some(true),
            "audience" => explainer.audience = named(value, &["audience"], "is not an audience")?,
            "unauthorized" => {
                explainer.classifier.unauthorized = Some(named(value, &["unauthorized"], "must be app or provider")?);
            }
            "codes" => {
                for (code, kind) in value.entries() {
                    explainer.classifier.add_code(&text(code), named(kind, &["codes"], "must name kinds")?);
                }
            }
            "phrases" => {
                for (phrase, kind) in value.entries() {
                    explainer.classifier.add_phrase(&text(phrase), named(kind, &["phrases"], "must name kinds")?)?;
                }
            }
            "kinds" => {
                for (name, chosen) in value.entries() {
                    let kind: Kind = named(name, &["kinds.", name.label()], "is not a kind")?;
                    choose(explainer.overrides_mut(kind), name.label(), chosen)?;
                }
            }
            "disable" | "allow" | "keys" | "secrets" | "patterns" | "locale" => {}
            "operation" | "llmParseMessage" | "validationMessage" => {}
            name => return Err(ConfigError::new(&[name], "is not an option")),
        }
    }
    Ok(explainer)
}

pub fn user_message(explainer: &Explainer, error_type: &str, options: Json) -> String {
    let parts = MessageParts {
        operation: &options.get_text("operation"),
        llm_parse_message: &options.get_text("llmParseMessage"),
        validation_message: &options.get_text("validationMessage"),
        details: &options.get_text("details"),
    };
    explainer.user_message(error_type, parts)
}

fn sanitizer(options: Json) -> Result<Sanitizer, ConfigError> {
    let list = |name: &str| options.get(name).map_or(Ok(Vec::new()), |list| texts(name, list));
    let mut sanitizer = Sanitizer::default();
    for group in list("disable")? {
        sanitizer =
            sanitizer.disable(group.parse().map_err(|_| ConfigError::new(&["disable"], "must hold rule groups"))?);
    }
    for text in list("allow")? {
        sanitizer = sanitizer.allow(&text);
    }
    for name in list("keys")? {
        sanitizer = sanitizer.key(&name);
    }
    list("secrets")?.iter().try_fold(sanitizer, |sanitizer, secret| sanitizer.secret(secret))
}

fn catalogue(locale: Option<Json>) -> Result<Catalogue, ConfigError> {
    let catalogue = locale.map_or(Ok(Catalogue::default()), |locale| locale.source().parse())?;
    let tag = locale.map_or("en".into(), |locale| locale.get_text("tag"));
    // People write `zh_cn`, and POSIX `zh_CN.UTF-8`, for `zh-CN`.
    let tag = tag.trim_ascii().chars().take_while(|it| !matches!(it, '.' | '@'));
    let tag: String = tag.map(|it| if it == '_' { '-' } else { it }).collect();
    // Loading Intl's data takes milliseconds, and most errors name no wait.
    let format = OnceLock::new();
    Ok(catalogue.wait_phrases(move |Wait { amount, unit }| {
        Some(format.get_or_init(|| RelativeTimeFormat::new(&tag).ok()).as_ref()?.format(amount, unit.name()))
    }))
}

fn choose(overrides: &mut KindOverrides, kind: &str, chosen: Json) -> Result<(), ConfigError> {
    for (name, value) in chosen.entries() {
        let field = ["kinds.", kind, ".", name.label()];
        match name.label() {
            "severity" => overrides.severity = Some(named(value, &field, "is not a severity")?),
            "channel" => overrides.channel = Some(named(value, &field, "is not a channel")?),
            "action" => overrides.action = Some(named(value, &field, "is not an action")?),
            "title" => overrides.title = Some(text(value).into_owned()),
            "message" => overrides.message = Some(text(value).into_owned()),
            _ => return Err(ConfigError::new(&field, "is not an option")),
        }
    }
    Ok(())
}

/// The strings of a list. Unset ones, which JSON writes as null, are skipped.
pub fn texts<'a>(name: &str, list: Json<'a>) -> Result<Vec<Cow<'a, str>>, ConfigError> {
    let items = || list.entries().map(|(_, item)| item).filter(|item| item.source() != "null");
    if !list.is_array() || !items().all(Json::is_string) {
        return Err(ConfigError::new(&[name], "must be a list of strings"));
    }
    Ok(items().map(text).filter(|text| !text.is_empty()).collect())
}

fn text(value: Json<'_>) -> Cow<'_, str> {
    value.string().unwrap_or_default()
}

fn named<T: FromStr>(value: Json, field: &[&str], problem: &str) -> Result<T, ConfigError> {
    value.label().parse().map_err(|_| ConfigError::new(field, problem))
}
