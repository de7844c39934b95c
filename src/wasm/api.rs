//! What a plain `wasm-pack build` exports. The npm package has the same names, with more around them.

use super::options;
use super::results::to_js;
use crate::base::json::Json;
use crate::base::model::{ConfigError, Kind, RunState};
use crate::decode::Evidence;
use crate::notice::explain::ExplainContext;
use crate::notice::options::texts;
use crate::{Explainer, Patterns};
use js_sys::{Date, JSON, Object, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = concat!(include_str!("model.d.ts"), "\n", include_str!("api.d.ts"));

/// `text` with secrets, paths, stack frames, private hosts and personal data hidden.
#[wasm_bindgen]
pub fn sanitize(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SanitizeOptions")] options: &JsValue,
) -> Result<String, JsValue> {
    Ok(explainer(options)?.sanitizer.sanitize(&text_of(text)).to_string())
}

/// The notice for a thrown value, a text or an object that is known to be an error.
#[wasm_bindgen(unchecked_return_type = "Notice")]
pub fn explain(
    #[wasm_bindgen(unchecked_param_type = "unknown")] error: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "ExplainOptions")] options: &JsValue,
) -> Result<JsValue, JsValue> {
    let text = text_of(error);
    let evidence = if error.is_string() { Evidence::of_text(&text) } else { Evidence::of_value(Json::new(&text)) };
    let context = ExplainContext { date_ms: Some(Date::now()), ..ExplainContext::of(&text) };
    Ok(to_js(&explainer(options)?.notice(&evidence, context)))
}

/// What to tell the user about a kind of error, as one text.
#[wasm_bindgen(js_name = userMessage)]
pub fn user_message(
    #[wasm_bindgen(js_name = errorType, unchecked_param_type = "string")] error_type: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "MessageOptions")] options: &JsValue,
) -> Result<String, JsValue> {
    Ok(options::user_message(&explainer(options)?, &text_of(error_type), Json::new(&text_of(options))))
}

/// Routes the frames of one connection to the session dialog, toasts and the chat, and follows the run's state.
#[wasm_bindgen]
pub struct Dispatcher(crate::Dispatcher);

#[wasm_bindgen]
impl Dispatcher {
    /// Throws an `Error` for a bad option.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "ExplainOptions")] options: &JsValue,
    ) -> Result<Dispatcher, JsValue> {
        Ok(Self(crate::Dispatcher::new(explainer(options)?)))
    }

    /// The notice for a frame, as text or parsed, or null if it is no error.
    #[wasm_bindgen(unchecked_return_type = "Notice | null")]
    pub fn dispatch(&mut self, #[wasm_bindgen(unchecked_param_type = "unknown")] frame: &JsValue) -> JsValue {
        let text = text_of(frame);
        let text = if frame.is_instance_of::<js_sys::Error>() { format!(r#"{{"error":{text}}}"#) } else { text };
        self.0.dispatch(&text, Date::now()).map_or(JsValue::NULL, |delivery| to_js(&delivery.notice))
    }

    /// Says that a problem is over, such as `session_expired` after a sign-in. Its next notice is a new one.
    pub fn resolve(&mut self, #[wasm_bindgen(unchecked_param_type = "Kind")] kind: &JsValue) -> Result<(), JsValue> {
        self.0.resolve(text_of(kind).parse::<Kind>()?);
        Ok(())
    }

    /// Where the run stands.
    #[wasm_bindgen(getter, unchecked_return_type = "RunState")]
    pub fn state(&self) -> String {
        self.0.state().to_string()
    }

    /// Moves the run, where no frame says so.
    #[wasm_bindgen(js_name = setState)]
    pub fn set_state(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "RunState")] state: &JsValue,
    ) -> Result<(), JsValue> {
        self.0.set_state(text_of(state).parse::<RunState>()?);
        Ok(())
    }
}

fn explainer(options: &JsValue) -> Result<Explainer, ConfigError> {
    let json = text_of(options);
    let options = Json::new(&json);
    if !options.is_object() && !json.is_empty() {
        return Err(ConfigError::new(&["options"], "must be an object"));
    }
    let mut explainer = options::explainer(options)?;
    if let Some(sources) = options.get("patterns") {
        let patterns = Patterns::new(texts("patterns", sources)?.iter().map(|source| &**source))?;
        explainer.sanitizer = explainer.sanitizer.finder(move |text| patterns.find(text));
    }
    Ok(explainer)
}

/// A string as it is, nothing as an empty text, and any other value as JSON.
fn text_of(value: &JsValue) -> String {
    if value.is_null_or_undefined() {
        return String::new();
    }
    let json = || {
        // A cycle, a BigInt or a getter throws. An error's name and message still tell.
        let whole =
            JSON::stringify_with_replacer_func(value, &mut |_, value| Ok(Some(with_hidden_fields(value))), None);
        whole.or_else(|_| JSON::stringify(&copy_of(value, ["name", "message", "code", "status"]))).ok()?.as_string()
    };
    value.as_string().or_else(json).unwrap_or_default()
}

/// JSON leaves out what an error keeps on its prototype, or hides from `Object.keys`.
fn with_hidden_fields(value: JsValue) -> JsValue {
    match value.dyn_ref::<js_sys::Error>() {
        Some(error) => Object::assign(&copy_of(error, ["name", "message", "code", "cause"]), error).into(),
        None => value,
    }
}

fn copy_of(value: &JsValue, names: [&str; 4]) -> Object {
    let copy = Object::new();
    for name in names.map(JsValue::from) {
        let _ = Reflect::get(value, &name).and_then(|field| Reflect::set(&copy, &name, &field));
    }
    copy
}
