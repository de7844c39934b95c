//! Reads the options of the JavaScript and Python APIs, as JSON.

use super::explain::{Explainer, KindOverrides, MessageParts};
use super::message::Catalogue;
use crate::base::json::Json;
use crate::base::model::{ConfigError, Kind};
use crate::classify::OwnError;
use crate::decode::as_status;
use crate::sanitize::Sanitizer;
use std::borrow::Cow;
use std::str::FromStr;

impl Explainer {
    /// The caller compiles `patterns`, and gives the catalogue its wait phrases.
    #[allow(dead_code, reason = "only the bindings use it")]
    pub(crate) fn from_options(options: Json) -> Result<Self, ConfigError> {
        let mut explainer = Self::from_options_but_locale(options)?;
        if let Some(locale) = options.get("locale").filter(|it| it.source() != "null") {
            explainer.catalogue = Catalogue::read(locale, options.get("codes").unwrap_or_default())?;
        }
        Ok(explainer)
    }

    /// For a caller that words its notices itself. Unknown names are refused: a misspelt `secrets` would hide
    /// nothing, in silence.
    pub(crate) fn from_options_but_locale(options: Json) -> Result<Self, ConfigError> {
        let mut explainer = Self::default();
        explainer.sanitizer = sanitizer(options)?;
        for (name, value) in set_entries(options) {
            match name.label() {
                "details" => explainer.shows_details = value.boolean() != Some(false),
                "trace" => explainer.traces = value.boolean() == Some(true),
                "audience" => explainer.audience = named(value, &["audience"], "is not an audience")?,
                "unauthorized" => {
                    explainer.classifier.unauthorized =
                        Some(named(value, &["unauthorized"], "must be app or provider")?);
                }
                "codes" => {
                    for (code, entry) in value.entries() {
                        let (code, own) = (text(code), &mut explainer.classifier.own);
                        if entry.is_object() {
                            own.add_error(&code, own_error(&code, entry)?);
                        } else {
                            own.add_code(&code, named(entry, &["codes"], "must name kinds")?);
                        }
                    }
                }
                "phrases" => {
                    for (phrase, kind) in value.entries() {
                        explainer
                            .classifier
                            .own
                            .add_phrase(&text(phrase), named(kind, &["phrases"], "must name kinds")?)?;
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
}

#[allow(dead_code, reason = "only the bindings use it")]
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

fn own_error(code: &str, entry: Json) -> Result<OwnError, ConfigError> {
    let mut own =
        OwnError::new(named(entry.get("kind").unwrap_or_default(), &["codes.", code, ".kind"], "is not a kind")?);
    for (name, value) in set_entries(entry) {
        let field = ["codes.", code, ".", name.label()];
        let words = || value.string().map(Cow::into_owned).ok_or_else(|| ConfigError::new(&field, "must be a text"));
        match name.label() {
            "kind" => {}
            "status" => {
                let status = as_status(value.source());
                own.status = Some(status.ok_or_else(|| ConfigError::new(&field, "must be from 400 to 599"))?);
            }
            "retryable" => {
                own.retryable = Some(value.boolean().ok_or_else(|| ConfigError::new(&field, "must be true or false"))?);
            }
            "action" => own.action = Some(named(value, &field, "is not an action")?),
            "title" => own.title = Some(words()?),
            "message" => own.message = Some(words()?),
            "label" => own.label = Some(words()?),
            _ => return Err(ConfigError::new(&field, "is not an option")),
        }
    }
    Ok(own)
}

fn choose(overrides: &mut KindOverrides, kind: &str, chosen: Json) -> Result<(), ConfigError> {
    for (name, value) in set_entries(chosen) {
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

/// Python writes an unset option as null.
fn set_entries(object: Json<'_>) -> impl Iterator<Item = (Json<'_>, Json<'_>)> {
    object.entries().filter(|(_, value)| value.source() != "null")
}

fn text(value: Json<'_>) -> Cow<'_, str> {
    value.string().unwrap_or_default()
}

fn named<T: FromStr>(value: Json, field: &[&str], problem: &str) -> Result<T, ConfigError> {
    value.label().parse().map_err(|_| ConfigError::new(field, problem))
}
