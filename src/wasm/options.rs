//! Builds an explainer from the options of the JavaScript API, whose shapes JavaScript has already checked.

use crate::json::Json;
use crate::model::{Channel, ConfigError, Kind, Severity};
use crate::prelude::*;
use crate::{Explainer, RuleGroup, Sanitizer, Unauthorized};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The two things that only the host can do, and that must happen in the middle of a call: users' patterns live
    /// in another module and apply before details are cut, and waits are phrased by `Intl`.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method)]
    fn find(this: &Host, text: &str) -> Vec<u32>;

    #[wasm_bindgen(method, js_name = phraseWait)]
    fn phrase_wait(this: &Host, amount: u32, unit: &str) -> Option<String>;
}

pub fn explainer(options: Json, host: Host) -> Result<Explainer, ConfigError> {
    let entries = |name: &str| options.get(name).unwrap_or_default().entries();
    let mut explainer = Explainer {
        sanitizer: sanitizer(options, host.clone())?,
        hides_details: options.get("details").and_then(Json::boolean) == Some(false),
        ..Explainer::default()
    };
    let Explainer { catalogue, classifier, severities, channels, .. } = &mut explainer;
    if let Some(locale) = options.get("locale") {
        catalogue.load(locale)?;
    }
    catalogue.wait_phraser = Some(Box::new(move |wait| host.phrase_wait(wait.amount, wait.unit.name())));
    classifier.unauthorized = options.get("unauthorized").and_then(|it| Unauthorized::from_name(it.label()));
    for (code, kind) in entries("codes") {
        classifier.add_code(&text(code), kind_in("codes", kind)?);
    }
    for (phrase, kind) in entries("phrases") {
        classifier.add_phrase(&text(phrase), kind_in("phrases", kind)?)?;
    }
    for (name, choices) in entries("kinds") {
        let fail = |field: &str, problem: &str| ConfigError::new(&["kinds.", name.label(), field], problem);
        let kind = Kind::from_name(name.label()).ok_or_else(|| fail("", "is not a kind"))?;
        for (field, choice) in choices.entries() {
            let label = choice.label();
            match field.label() {
                "severity" => severities
                    .push((kind, Severity::from_name(label).ok_or_else(|| fail(".severity", "is not a severity"))?)),
                "channel" => channels
                    .push((kind, Channel::from_name(label).ok_or_else(|| fail(".channel", "is not a channel"))?)),
                "title" => catalogue.set(&[kind.name(), ".title"].concat(), &text(choice)),
                _ => catalogue.set_message(kind, &text(choice)),
            }
        }
    }
    Ok(explainer)
}

fn sanitizer(options: Json, host: Host) -> Result<Sanitizer, ConfigError> {
    let mut sanitizer = Sanitizer::default();
    for (name, option) in options.entries() {
        for item in option.entries().filter_map(|(_, item)| item.string()).filter(|item| !item.is_empty()) {
            sanitizer = match name.label() {
                "disable" => sanitizer.disable(
                    RuleGroup::from_name(&item)
                        .ok_or_else(|| ConfigError::new(&["disable"], "must hold rule groups"))?,
                ),
                "allow" => sanitizer.allow(&item),
                "keys" => sanitizer.key(&item),
                "secrets" => sanitizer.secret(&item)?,
                _ => break,
            };
        }
    }
    if options.get("patterns").is_some() {
        sanitizer = sanitizer.finder(move |text| {
            host.find(text).as_chunks().0.iter().map(|&[start, end]| start as usize..end as usize).collect()
        });
    }
    Ok(sanitizer)
}

fn text(value: Json<'_>) -> Cow<'_, str> {
    value.string().unwrap_or_default()
}

fn kind_in(field: &str, value: Json) -> Result<Kind, ConfigError> {
    Kind::from_name(value.label()).ok_or_else(|| ConfigError::new(&[field], "must name kinds"))
}
