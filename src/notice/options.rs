//! Reads the options of the JavaScript and Python APIs, as JSON.

use super::advice::Audience;
use super::explain::{Explainer, KindOverrides, MessageParts};
use super::message::Catalogue;
use crate::base::json::Json;
use crate::base::model::{Action, Channel, ConfigError, Kind, Severity};
use crate::classify::{OwnError, Unauthorized};
use crate::decode::as_status;
use crate::sanitize::RuleGroup;
use std::borrow::Cow;

/// What is wrong with an option, as the rest of a sentence that begins with its name.
type Problem = &'static str;

const NO_OPTION: Problem = "is not an option";
const NO_KIND: Problem = "is not a kind";
const NO_ACTION: Problem = "is not an action";
const KINDS_ONLY: Problem = "must name kinds";

const READ_ELSEWHERE: [&str; 7] =
    ["codes", "kinds", "patterns", "locale", "operation", "llmParseMessage", "validationMessage"];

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
        set_each(options, "", &mut |name, value| explainer.set(name, value))?;
        for (code, entry) in options.get("codes").unwrap_or_default().entries() {
            let (code, own) = (text(code), &mut explainer.classifier.own);
            if entry.is_object() {
                own.add_error(&code, own_error(&code, entry)?);
            } else {
                own.add_code(
                    &code,
                    Kind::from_name(entry.label()).ok_or_else(|| ConfigError::new(&["codes"], KINDS_ONLY))?,
                );
            }
        }
        for (name, chosen) in options.get("kinds").unwrap_or_default().entries() {
            let path = ["kinds.", name.label()].concat();
            let kind = Kind::from_name(name.label()).ok_or_else(|| ConfigError::new(&[&path], NO_KIND))?;
            set_each(chosen, &path, &mut |name, value| overrule(explainer.overrides_mut(kind), name, value))?;
        }
        Ok(explainer)
    }

    fn set(&mut self, name: &str, value: Json) -> Result<(), Problem> {
        match name {
            "details" => self.shows_details = value.boolean() != Some(false),
            "trace" => self.traces = value.boolean() == Some(true),
            "audience" => self.audience = Audience::from_name(value.label()).ok_or("is not an audience")?,
            "unauthorized" => {
                self.classifier.unauthorized =
                    Some(Unauthorized::from_name(value.label()).ok_or("must be app or provider")?);
            }
            "phrases" => {
                for (phrase, kind) in value.entries() {
                    self.classifier.own.add_phrase(&text(phrase), Kind::from_name(kind.label()).ok_or(KINDS_ONLY)?)?;
                }
            }
            "disable" | "allow" | "keys" | "secrets" => {
                for_each_text(value, &mut |text| {
                    let sanitizer = std::mem::take(&mut self.sanitizer);
                    self.sanitizer = match name {
                        "disable" => sanitizer.disable(RuleGroup::from_name(text).ok_or("must hold rule groups")?),
                        "allow" => sanitizer.allow(text),
                        "keys" => sanitizer.key(text),
                        _ => sanitizer.secret(text).map_err(|_| "must each have at least 4 characters")?,
                    };
                    Ok(())
                })?;
            }
            _ if READ_ELSEWHERE.contains(&name) => {}
            _ => return Err(NO_OPTION),
        }
        Ok(())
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

fn own_error(code: &str, entry: Json) -> Result<OwnError, ConfigError> {
    let path = ["codes.", code].concat();
    let kind = Kind::from_name(&entry.get_text("kind"));
    let mut own = OwnError::new(kind.ok_or_else(|| ConfigError::new(&[&path, ".kind"], NO_KIND))?);
    set_each(entry, &path, &mut |name, value| {
        match name {
            "kind" => {}
            "status" => own.status = Some(as_status(value.source()).ok_or("must be from 400 to 599")?),
            "retryable" => own.retryable = Some(value.boolean().ok_or("must be true or false")?),
            "action" => own.action = Some(Action::from_name(value.label()).ok_or(NO_ACTION)?),
            "title" => set_words(&mut own.title, value)?,
            "message" => set_words(&mut own.message, value)?,
            "label" => set_words(&mut own.label, value)?,
            _ => return Err(NO_OPTION),
        }
        Ok(())
    })?;
    Ok(own)
}

fn overrule(overrides: &mut KindOverrides, name: &str, value: Json) -> Result<(), Problem> {
    match name {
        "severity" => overrides.severity = Some(Severity::from_name(value.label()).ok_or("is not a severity")?),
        "channel" => overrides.channel = Some(Channel::from_name(value.label()).ok_or("is not a channel")?),
        "action" => overrides.action = Some(Action::from_name(value.label()).ok_or(NO_ACTION)?),
        "title" => set_words(&mut overrides.title, value)?,
        "message" => set_words(&mut overrides.message, value)?,
        _ => return Err(NO_OPTION),
    }
    Ok(())
}

fn set_words(words: &mut Option<String>, value: Json) -> Result<(), Problem> {
    *words = Some(value.string().ok_or("must be a text")?.into_owned());
    Ok(())
}

/// Passes on each field of the option at `path`, and names the first that is refused. Null counts as unset.
fn set_each(
    object: Json,
    path: &str,
    set: &mut dyn FnMut(&str, Json) -> Result<(), Problem>,
) -> Result<(), ConfigError> {
    for (name, value) in object.entries() {
        if value.source() != "null"
            && let Err(problem) = set(name.label(), value)
        {
            return Err(ConfigError::new(&[path, if path.is_empty() { "" } else { "." }, name.label()], problem));
        }
    }
    Ok(())
}

/// Unset strings, which JSON writes as null, and empty ones are skipped.
fn for_each_text(list: Json, visit: &mut dyn FnMut(&str) -> Result<(), Problem>) -> Result<(), Problem> {
    const NO_LIST: Problem = "must be a list of strings";
    for (_, item) in list.is_array().then_some(list).ok_or(NO_LIST)?.entries() {
        if !matches!(item.source(), "null" | "\"\"") {
            visit(&item.string().ok_or(NO_LIST)?)?;
        }
    }
    Ok(())
}

/// The strings of the option `name`.
#[allow(dead_code, reason = "only the bindings use it")]
pub fn texts(name: &str, list: Json) -> Result<Vec<String>, ConfigError> {
    let mut texts = Vec::new();
    let result = for_each_text(list, &mut |text| {
        texts.push(text.to_owned());
        Ok(())
    });
    result.map(|()| texts).map_err(|problem| ConfigError::new(&[name], problem))
}

fn text(value: Json<'_>) -> Cow<'_, str> {
    value.string().unwrap_or_default()
}
