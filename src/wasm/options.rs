//! Builds an explainer from the options of the JavaScript API, whose shapes JavaScript has already checked.

use crate::json::Json;
use crate::model::{Channel, ConfigError, Kind, Severity};
use crate::{Catalogue, Explainer, RuleGroup, Sanitizer, Unauthorized};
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
    let mut catalogue =
        options.get("locale").map_or_else(|| Ok(Catalogue::default()), |it| Catalogue::from_json(it.source()))?;
    let mut explainer = Explainer::default().sanitizer(sanitizer(options, host.clone())?);
    for (code, kind) in entries("codes") {
        explainer = explainer.code(&text(code), kind_in("codes", kind)?);
    }
    for (phrase, kind) in entries("phrases") {
        explainer = explainer.phrase(&text(phrase), kind_in("phrases", kind)?)?;
    }
    for (name, choices) in entries("kinds") {
        let fail = |field: &str, problem: &str| ConfigError::new(&["kinds.", name.label(), field], problem);
        let kind = Kind::from_name(name.label()).ok_or_else(|| fail("", "is not a kind"))?;
        for (field, choice) in choices.entries() {
            match field.label() {
                "severity" => {
                    explainer = explainer.severity(
                        kind,
                        Severity::from_name(choice.label()).ok_or_else(|| fail(".severity", "is not a severity"))?,
                    )
                }
                "channel" => {
                    explainer = explainer.channel(
                        kind,
                        Channel::from_name(choice.label()).ok_or_else(|| fail(".channel", "is not a channel"))?,
                    )
                }
                "title" => catalogue.set(&[kind.name(), ".title"].concat(), &text(choice)),
                _ => catalogue.set_message(kind, &text(choice)),
            }
        }
    }
    if let Some(whose) = options.get("unauthorized").and_then(|it| Unauthorized::from_name(it.label())) {
        explainer = explainer.unauthorized(whose);
    }
    let catalogue = catalogue.wait_phrases(move |wait| host.phrase_wait(wait.amount, wait.unit.name()));
    Ok(explainer.catalogue(catalogue).details(options.get("details").and_then(Json::boolean) != Some(false)))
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

fn text(value: Json) -> String {
    value.string().unwrap_or_default().into_owned()
}

pub fn kind_in(field: &str, value: Json) -> Result<Kind, ConfigError> {
    Kind::from_name(value.label()).ok_or_else(|| ConfigError::new(&[field], "must name kinds"))
}
