//! Gathers evidence from an error's fields. A field that is not listed here is read only if none gives a message.

use super::wait::{self, WaitSource};
use super::{Clue, Declaration, ErrorScope, Evidence, Origin, Place, Prominence, as_status, echo, frame};
use crate::base::json::Json;
use crate::base::text::{DIGIT, NAME, Text, part};
use crate::base::words::{Word, WordMap, word_map, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Names the error, or gives a status.
    Code,
    /// Names the error or the envelope, as `type` does.
    Label,
    /// Says what happened, or holds more.
    Message,
    /// The same, but less telling than a message beside it.
    Summary,
    /// Holds more of the error.
    Nested,
    Headers,
    RequestId,
    WaitSeconds,
    WaitMs,
    QuotaId,
    Url,
    /// Points at the part of the request that is at fault.
    Pointer,
    /// Says where the error came from, or how to read the fields beside it.
    Context,
}

const ROLES: WordMap<Role> = word_map! {
    Role::Code => "code error_code error_type error_id msg_id status status_code http_status http_status_code raw_status_code
        http_code finish_reason stop_reason block_reason lc_error_code errcode sql_state pgcode decline_code
        error_codes issue",
    Role::Label => "type name kind id",
    Role::Message => "message msg error error_message error_msg err_msg status_msg error_text error_description detail reason raw
        body response_body err last_error status_message last_browser_action_error long_message
        mensaje mensagem mensagem_retorno erro erreur fehler fehlermeldung",
    Role::Summary => "title description details exception_details descripcion descricao status_text content text data info",
    Role::Nested => "errors cause inner_error response extras extensions metadata payload result observation violations
        issues field_errors status_details incomplete_details prompt_feedback json base_resp",
    Role::Headers => "headers response_headers",
    Role::RequestId => "request_id x-request-id x-amzn-requestid apim-request-id reference",
    Role::WaitSeconds => "retry_after retry_after_seconds retry_delay resets_in_seconds",
    Role::WaitMs => "retry_after_ms",
    Role::QuotaId => "quota_id",
    Role::Url => "url documentation_url endpoint",
    Role::Pointer => "param loc path instance_path pointer field",
    Role::Context => "jsonrpc server_type is_trusted request_body_values provider_name choices event_id is_error locations
        syscall is_bare_subclass stack model_id params expose hint",
};

pub fn role(key: Word) -> Option<Role> {
    ROLES.get(key)
}

/// Whether this is an exception or a response, rather than a message that a server sent.
pub(super) fn is_thrown(value: Json) -> bool {
    value.entries().any(|(key, field)| match key.label() {
        "stack" | "headers" => true,
        "name" => field.label().ends_with("Error"),
        _ => false,
    })
}

/// The fields of one object that have a role.
struct Fields<'a>(Vec<(&'a str, Role, Json<'a>)>);

impl<'a> Fields<'a> {
    const MAX: usize = 64;

    fn of(object: Json<'a>) -> Self {
        let mut fields = Vec::new();
        for (key, field) in object.entries() {
            let name = key.label();
            match role(Word::of(name.as_bytes())) {
                _ if fields.len() >= Self::MAX => break,
                Some(role) => fields.push((name, role, field)),
                None if frame::is_exception_key(name) => {
                    fields.extend([("", Role::Code, key), ("", Role::Nested, field)])
                }
                None => {}
            }
        }
        Self(fields)
    }

    fn get(&self, wanted: &str) -> Option<Json<'a>> {
        self.0.iter().find(|(name, ..)| *name == wanted).map(|(.., field)| *field)
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn label(&self, name: &str) -> &'a str {
        self.get(name).map_or("", Json::label)
    }

    /// A number means different things in different protocols, so the fields beside it say which this is.
    fn number(&self, object: Json) -> Option<Clue> {
        let field = self.get("error_code").or(self.get("status_code")).or(self.get("code"))?;
        let digits = Text(field.label().as_bytes());
        let start = usize::from(digits.at(0) == b'-');
        let number = (digits.after_digits(start)? == digits.len()).then(|| digits.number(start, digits.len()))? as i32;
        match () {
            () if start > 0 => Some(Clue::JsonRpc(number.wrapping_neg())),
            () if self.has("error_msg") => Some(Clue::Baidu(number)),
            () if self.has("status_msg") => Some(Clue::MiniMax(number)),
            () if field.is_string() => (digits.len() == 4 && !self.has("type")).then_some(Clue::Zhipu(number)),
            () if frame::is_close(object) => Some(Clue::Close(number)),
            () => (self.has("metadata") && self.has("details")).then_some(Clue::Grpc(number)),
        }
    }

    /// The field that a validator complains of: `["body", "user", 0]` is `user.0`. GraphQL's `path` is no complaint.
    fn faulty_field(&self) -> Option<String> {
        let is_issue = !self.has("locations") && !self.has("extensions") && !self.has("syscall");
        let (name, _, pointer) = self.0.iter().find(|(name, role, _)| *role == Role::Pointer && *name != "param")?;
        // A `path` that is one text is a file's or a route's.
        let is_plain = pointer.is_string() && (*name != "path" || self.label("type") == "field");
        let label = if is_plain { pointer.label() } else { "" };
        let mut field = part(label, Text(label.as_bytes()).after_any(0, "#/|/").unwrap_or(0), label.len()).to_owned();
        for (_, step) in pointer.entries().take(8) {
            if step.label() != "body" {
                field.push_str(if field.is_empty() { "" } else { "." });
                field.push_str(step.label());
            }
        }
        (is_issue && !field.is_empty()).then_some(field)
    }
}

impl Evidence {
    pub(super) fn read_value(&mut self, value: Json, depth: usize) {
        if !self.may_read(depth) {
            return;
        }
        match value.string() {
            Some(text) => self.read_text(&text, Place::at(depth)),
            None if value.is_array() => value.entries().take(16).for_each(|(_, item)| self.read_value(item, depth)),
            None => self.read_object(value, depth),
        }
    }

    /// Reads a value that may be a whole frame, with its error somewhere inside.
    pub(super) fn read_enclosed(&mut self, value: Json, depth: usize) {
        if !self.may_read(depth) {
            return;
        }
        let is_plain = ["message", "error", "status"].iter().any(|name| value.get(name).is_some());
        let inner = if is_plain { None } else { frame::inspect(value).error };
        self.read_value(inner.map_or(value, |(error, _)| error), depth);
    }

    fn read_object(&mut self, object: Json, depth: usize) {
        let fields = Fields::of(object);
        self.read_shape(&fields, object, depth);
        let is_problem = fields.label("type").starts_with("urn:softland:");
        if is_problem && !self.may_be_echoed && self.declared.is_none() {
            self.declared = Declaration::of_problem(object, self.status);
            let cause = object.get("cause").map(|it| it.get_text("message"));
            self.is_exposed |= self.declared.is_some() && cause == Some(object.get_text("detail"));
        }
        // The convention of http-errors, Koa and Express.
        self.is_exposed |= depth == 0 && fields.label("expose") == "true" && is_thrown(object);
        // JSON-RPC's `params`, which repeat a request, have no code or class beside them.
        let params = fields.get("params").filter(|it| it.is_object() && (fields.has("code") || fields.has("name")));
        if let Some(params) = params.filter(|_| self.params.is_empty() && !self.may_be_echoed) {
            params.source().clone_into(&mut self.params);
        }
        let was_declared = self.declared.is_some();
        // Beside GraphQL's `errors`, `data` is the part of the answer that worked.
        let has_partial_data = fields.get("errors").is_some_and(Json::is_array);
        let is_error_text = self.scope == ErrorScope::Tool
            || fields.label("type") == "error"
            || fields.has("isError")
            || fields.has("is_error");
        // Outer facts come first: codes, then texts, then what is nested.
        let turn = |role, field: Json| (field.is_container(), !matches!(role, Role::Code | Role::Label));
        for now in [(false, false), (false, true), (true, false), (true, true)] {
            for &(name, role, field) in fields.0.iter().filter(|&&(_, role, field)| turn(role, field) == now) {
                let is_echo =
                    name == "data" && has_partial_data || matches!(name, "content" | "text") && !is_error_text;
                // softland's own problems have a notice's wording there.
                let is_wording = is_problem && was_declared && matches!(name, "title" | "detail" | "reason");
                if !is_echo && !is_wording {
                    self.read_field(name, role, field, depth);
                }
            }
        }
        if self.message.is_none() {
            self.read_unknown_fields(object, depth);
        }
        // Only a softland puts these beside a marker.
        if let Some(declared) = &mut self.declared {
            declared.is_confirmed |= fields.has("reference") && (fields.has("message") || fields.has("error"))
                || fields.label("type") == declared.kind.name();
        }
    }

    /// Every API has its own names, so `errorMessages` or `msg1` may hold the sentence.
    fn read_unknown_fields(&mut self, object: Json, depth: usize) {
        for (key, field) in object.entries().take(Fields::MAX) {
            let name = key.label().as_bytes();
            let text = if field.is_array() { field.entries().next().unwrap_or_default().1 } else { field };
            let is_sentence = text.is_string() && text.label().bytes().any(|it| it == b' ' || !it.is_ascii());
            if !is_sentence || role(Word::of(name)).is_some() {
                continue;
            }
            if Text(name).has_any(0, "err|msg|message|fault|non_field") {
                self.read_value(text, depth + 1);
            } else if field.is_array() && matches!(self.status, Some(400 | 422)) {
                // Django REST framework lists complaints under the name of each field, with nothing around them.
                self.read_issue(key.label(), &text.string().unwrap_or_default(), depth);
            }
        }
    }

    /// What fields mean only together.
    fn read_shape(&mut self, fields: &Fields, object: Json, depth: usize) {
        let number = fields.number(object);
        let error = fields.get("error");
        let shapes = [
            (Clue::Closed, matches!(number, Some(Clue::Close(_)))),
            (Clue::Provider, matches!(number, Some(Clue::Baidu(_) | Clue::MiniMax(_)))),
            // Only the model vendors' SDKs spell `requestID` so.
            (Clue::Provider, ["requestID", "provider_name", "choices", "modelId"].iter().any(|name| fields.has(name))),
            (Clue::Provider, fields.get("requestBodyValues").is_some_and(Json::is_object)),
            // With P0001, the app's own function raised it.
            (Clue::Database, fields.has("hint") && fields.has("details") && fields.label("code") != "P0001"),
            (Clue::Rpc, fields.has("jsonrpc")),
            (Clue::BrowserEvent, fields.has("isTrusted")),
            (Clue::Realtime, fields.has("event_id") && error.is_some_and(Json::is_object)),
            (Clue::Spawn, fields.label("syscall").starts_with("spawn")),
            (Clue::McpClient, fields.has("server_type") || is_from_mcp_sdk(fields)),
            (Clue::StatusAsCode, depth > 0 && as_status(fields.label("code")).is_some()),
            (Clue::Stopped, is_stopped(fields)),
        ];
        shapes.iter().filter(|(_, is_so)| *is_so).map(|(clue, _)| *clue).chain(number).for_each(|it| self.add_clue(it));
        let complaint = fields.get("msg").or(fields.get("message")).or(fields.get("detail")).and_then(Json::string);
        if let Some((field, complaint)) = fields.faulty_field().zip(complaint).filter(|_| depth > 0) {
            self.read_issue(&field, &complaint, depth);
        }
    }

    fn read_issue(&mut self, field: &str, complaint: &str, depth: usize) {
        self.add_clue(Clue::FieldIssue);
        self.offer_message(Place { depth, prominence: Prominence::Message }, &[field, ": ", complaint].concat());
        if echo::is_request_field(field) {
            self.read_prose(&[field, " ", complaint].concat());
        }
    }

    fn read_field(&mut self, name: &str, role: Role, field: Json, depth: usize) {
        let label = field.label();
        match role {
            Role::Url if field.is_string() && !label.is_empty() => {
                self.add_clue(Clue::Url);
                self.read_url(label);
            }
            Role::Headers => self.read_headers(field),
            Role::Message | Role::Summary | Role::Nested | Role::Code if field.is_container() => {
                self.read_nested(name, field, depth + 1);
            }
            Role::Message | Role::Summary => self.read_message(name, role, field, depth),
            Role::Nested if matches!(name, "cause" | "payload") => self.read_message(name, role, field, depth),
            Role::Code => self.read_code(name, field),
            Role::Label if field.is_string() => self.read_label(name, label),
            Role::Pointer if name == "param" && echo::is_request_field(label) => {
                self.read_prose(&["invalid ", label].concat())
            }
            Role::Pointer if name == "path" && field.is_string() => self.read_url(label),
            Role::RequestId => self.offer_request_id(field),
            Role::WaitSeconds => self.offer_wait(WaitSource::Field, wait::seconds(label)),
            Role::WaitMs => self.offer_wait(WaitSource::Field, wait::milliseconds(label)),
            Role::QuotaId => {
                let is_daily = Text(label.as_bytes()).find(0, label.len(), "perday").is_some();
                self.add_clue(if is_daily { Clue::DailyQuota } else { Clue::ShortQuota });
            }
            _ => {}
        }
    }

    fn read_nested(&mut self, name: &str, field: Json, depth: usize) {
        // Laravel, Rails, ASP.NET and Zod list complaints under the name of each field.
        let (key, complaints) = field.entries().next().unwrap_or_default();
        let complaint = complaints.entries().next().and_then(|(_, it)| it.string());
        match complaint.filter(|_| field.is_object() && complaints.is_array()) {
            Some(complaint) if matches!(name, "errors" | "fieldErrors") => {
                self.read_issue(key.label(), &complaint, depth)
            }
            _ if name == "cause" => {
                let had_status = self.status.is_some();
                self.read_enclosed(field, depth);
                if !had_status && self.status == Some(401) {
                    self.add_clue(Clue::PassedOn);
                }
            }
            // A2A's message
            _ if name == "message" && field.get("parts").is_some() => {
                let parts = field.get("parts").unwrap_or_default();
                parts.entries().take(16).filter_map(|(_, it)| it.get("text")).for_each(|it| self.read_value(it, depth));
            }
            _ => self.read_value(field, depth),
        }
    }

    fn read_message(&mut self, name: &str, role: Role, field: Json, depth: usize) {
        let Some(text) = field.string() else {
            return self.read_status(if name == "error" { field.label() } else { "" });
        };
        // Google's `reason` and OAuth's `error` are codes.
        let is_one_name = Text(text.as_bytes()).skip(0, &NAME) == text.len();
        if is_one_name && name == "reason" && depth > 0 && self.message.is_some() {
            return self.add_code(&text, Origin::Field);
        }
        let prominence = match role {
            Role::Summary => Prominence::Summary,
            _ if name == "error" && is_one_name => Prominence::Code,
            _ if name == "error" => Prominence::Error,
            _ => Prominence::Message,
        };
        // A problem is a response's whole body, or all that an SDK's error says. Deeper down, it is quoted. A
        // marker is judged once all is read.
        let was_echoed = self.may_be_echoed;
        let is_body = matches!(name, "body" | "responseBody" | "data") && text.trim_ascii_start().starts_with('{');
        let is_quoted = self.status.is_some() && !is_body && (depth > 0 || name != "message");
        self.may_be_echoed |= is_quoted && Declaration::of_message(text.trim_ascii_end()).is_none();
        self.read_text(&text, Place { depth, prominence });
        self.may_be_echoed = was_echoed;
    }

    fn read_code(&mut self, name: &str, field: Json) {
        let label = field.label();
        if as_status(label).is_some() {
            self.has_status_field |= self.status.is_none();
            return self.read_status(label);
        }
        if !field.is_string() && !label.starts_with('-') {
            let is_number = DIGIT.has(Text(label.as_bytes()).at(0));
            return self.add_code(if is_number { label } else { "" }, Origin::Incidental);
        }
        if name == "msg_id" && !label.is_empty() {
            self.scope = self.scope.max(ErrorScope::Conversation);
            self.msg_id = label.to_owned();
        }
        // A mere `OTHER`, `LANGUAGE` or `ERROR` has a meaning only as the reason why a model stopped.
        if name.starts_with("block") {
            self.add_code_as("prompt_blocked", Origin::Field, false);
        } else if name.ends_with("eason") {
            self.add_code_as(&["finish_", label].concat(), Origin::Field, false);
        }
        // OpenHands puts a status id there.
        if name != "msg_id" || label.contains('$') {
            self.add_code(label, Origin::Field);
        }
    }

    fn read_label(&mut self, name: &str, label: &str) {
        match name {
            // Most ids are serial numbers, and a lower-case name is a tool's.
            "id" if !label.contains('$') => {}
            "name" if !Text(label.as_bytes()).at(0).is_ascii_uppercase() => {}
            // A built-in class says less than its message, and an envelope's name says nothing.
            _ if words!("TypeError RangeError AggregateError SyntaxError AxiosError close").contains(label) => {
                self.add_code_as(label, Origin::Field, false);
            }
            _ if frame::is_envelope_label(label) || label.starts_with("urn:softland:") => {}
            _ => self.add_code(label, Origin::Field),
        }
    }
}

/// The SDK's `UnauthorizedError` has no name, code or status. Only its first frame tells it from an app's own: by the
/// package's folder or, in a bundle, by the transport that threw it. Where neither shows, a doubt signs nobody out.
fn is_from_mcp_sdk(fields: &Fields) -> bool {
    let stack = fields.label("stack");
    let text = Text(stack.as_bytes()).until(512);
    let first_frame = text.find(0, text.len(), "    at ").unwrap_or(0);
    let end = text.find(first_frame, text.len(), "\\n").unwrap_or(text.len());
    ["modelcontextprotocol", "clienttransport.", "._startorauth"]
        .iter()
        .any(|it| text.find(first_frame, end, it).is_some())
        || fields.has("isBareSubclass") && fields.label("message") == "Unauthorized"
}

/// OpenHands reports a press of Stop as the error of the tool that was about to run.
fn is_stopped(fields: &Fields) -> bool {
    fields.label("error_id").ends_with("ACTION_NOT_EXECUTED_STOPPED")
        || fields.label("kind") == "AgentErrorEvent" && fields.label("error") == "Tool call cancelled by interrupt."
}
