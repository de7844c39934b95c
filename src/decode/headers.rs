//! Gathers evidence from a response's headers and address.

use super::wait::{self, WaitSource, When};
use super::{Clue, Evidence, Origin, Role, role};
use crate::base::json::Json;
use crate::base::text::{DOTTED_NAME, NAME, Text, part, pieces};
use crate::base::words::{Word, WordMap, word_map};

/// By any label of a host's name.
const HOSTS: WordMap<Clue> = word_map! {
    Clue::Provider => "openai chatgpt anthropic generativelanguage aiplatform openrouter groq mistral cohere deepseek
        together moonshot bigmodel dashscope volces siliconflow minimax huggingface perplexity fireworks cerebras",
    Clue::GitHost => "github gitlab bitbucket",
    Clue::Loopback => "localhost 127",
};

impl Evidence {
    pub(super) fn read_headers(&mut self, headers: Json) {
        let mut retry_after = None;
        let mut date = None;
        for (key, value) in headers.entries().take(128) {
            let name = Text(key.label().as_bytes());
            let value = if value.is_array() { value.entries().next().unwrap_or_default().1 } else { value };
            let label = value.label();
            match role(Word::of(name.0)) {
                Some(Role::WaitMs) => self.offer_wait(WaitSource::MsHeader, wait::milliseconds(label)),
                Some(Role::WaitSeconds) => retry_after = wait::when(label),
                Some(Role::RequestId) => self.offer_request_id(value),
                _ if name.len() == 4 && name.has(0, "date") => date = wait::date(label),
                _ if name.has(0, "x-should-retry") && label == "false" => self.add_clue(Clue::NoRetry),
                _ if name.has_any(0, "cf-mitigated|x-vercel-mitigated") && label == "challenge" => {
                    self.add_code_as("captcha", Origin::Field, false);
                }
                _ if name.has_any(0, "x-amzn-errortype|x-vercel-error") => {
                    self.add_code(pieces(label, b':').next().unwrap_or_default(), Origin::Field);
                }
                _ if name.has_any(0, "openai-|anthropic-|x-litellm-|x-groq-|mistral-|x-oneapi-") => {
                    self.add_clue(Clue::Provider);
                }
                _ => {}
            }
        }
        let reset = if self.status == Some(429) { wait::reset(headers) } else { None };
        for (source, when) in [(WaitSource::Header, retry_after), (WaitSource::Reset, reset)] {
            match (when, date) {
                (Some(When::AfterMs(wait_ms)), _) => self.offer_wait(source, Some(wait_ms)),
                (Some(When::At(until)), Some(now)) => self.offer_wait(source, Some(wait::round(until - now))),
                (Some(When::At(until)), None) => self.wait_until = self.wait_until.or(Some((source, until))),
                (None, _) => {}
            }
        }
    }

    pub(super) fn offer_request_id(&mut self, id: Json) {
        if id.is_string() && self.request_id.is_none() {
            self.request_id = Some(id.label().to_owned());
        }
    }

    /// An address says whose error this is.
    pub(super) fn read_url(&mut self, url: &str) {
        let text = Text(url.as_bytes()).until(256);
        let host = text.find(0, 8, "//").map_or(0, |at| at + 2);
        let host_end = text.skip(host, &DOTTED_NAME);
        for label in pieces(part(url, host, host_end), b'.') {
            HOSTS.get(Word::of(label.as_bytes())).into_iter().for_each(|clue| self.add_clue(clue));
        }
        if text.has_any(host_end, ":11434|:1234/") {
            self.add_clue(Clue::LocalModelPort);
        }
        // LangChain ends a message with the address of its code's page.
        if let Some(code) =
            text.find(host_end, text.len(), "/errors/").filter(|_| text.find(host, host_end, "langchain.com").is_some())
        {
            self.add_code(part(url, code + 8, text.skip(code + 8, &NAME)), Origin::Message);
        }
        let is_model_api =
            |at| text.has_any(at, "/chat/completions|/v1/messages|/v1/responses|/v1/embeddings|/v1/models");
        if self.has(Clue::LocalModelPort) || (host_end..text.len()).any(|at| text.at(at) == b'/' && is_model_api(at)) {
            self.add_clue(Clue::Provider);
        }
    }
}
