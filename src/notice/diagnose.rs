//! All of a notice that depends on the error. Its words stay empty, unless they come from the error itself.

use super::advice::{Audience, Topic};
use super::explain::{DETAILS_LENGTH, ExplainContext, Explainer};
use super::{Notice, sentence};
use crate::base::json::Json;
use crate::base::model::{Channel, Kind, is_same_name};
use crate::base::text::{NAME, Set, Text, boundary, part};
use crate::base::to_json::to_json;
use crate::classify::Verdict;
use crate::decode::{ErrorScope, Evidence};
use crate::sanitize::{Rule, SafeText};

/// The most characters of the words that a server sends for an app's own error, and of each of its params.
const WORDS_LENGTH: usize = 500;

/// Params past this many are dropped.
const MAX_PARAMS: usize = 16;

impl Explainer {
    pub(crate) fn diagnose(&self, evidence: &Evidence, context: ExplainContext) -> Notice {
        let mut verdict = self.classifier.classify(evidence);
        verdict.is_remote |= context.is_on_server;
        let mut notice = self.blank(verdict.kind, Topic::of(&verdict, self.audience), evidence.scope);
        // A daily cap carries a short delay in its body that would not help.
        let wait = evidence.wait_ms(context.date_ms).filter(|&(_, is_meant)| verdict.retryable || is_meant);
        let details = evidence.message().filter(|_| self.shows_details);
        notice.reason = verdict.reason;
        notice.retryable = verdict.retryable;
        notice.retry_after_ms = wait.map(|(wait_ms, _)| wait_ms);
        notice.status = evidence.status;
        notice.request_id = evidence.request_id.as_ref().and_then(|id| self.identifier(id, context.source));
        notice.rule = self.traces.then_some(verdict.rule);
        notice.operator_details = details.and_then(|message| self.sanitizer.excerpt(message, DETAILS_LENGTH));
        notice.operator_code = verdict.code.and_then(|code| self.identifier(code, context.source));
        notice.is_apps_own = verdict.is_apps_own;
        notice.is_providers = verdict.is_providers;
        notice.is_faint = verdict.is_faint;
        self.use_own_sentence(&mut notice, &verdict, evidence, context);
        self.use_own_error(&mut notice, &verdict, evidence);
        notice.action =
            self.overrides[verdict.kind as usize].action.filter(|_| notice.own_code.is_none()).or(notice.action);
        let may_see_all = self.audience == Audience::Owner || context.is_on_server;
        if may_see_all || evidence.is_exposed {
            notice.details = notice.operator_details.clone();
        }
        if may_see_all || verdict.is_apps_own || notice.topic == Topic::OwnSentence {
            notice.code = notice.operator_code.clone();
        }
        notice
    }

    /// What a kind and a topic alone say, without words.
    pub(crate) fn blank(&self, kind: Kind, topic: Topic, scope: ErrorScope) -> Notice {
        let overrides = &self.overrides[kind as usize];
        let by_scope = if scope == ErrorScope::App { Channel::Toast } else { Channel::Chat };
        Notice {
            kind,
            reason: None,
            severity: overrides.severity.unwrap_or(kind.severity()),
            channel: overrides.channel.or(kind.channel()).unwrap_or(by_scope),
            title: String::new(),
            message: String::new(),
            details: None,
            action: overrides.action.or(topic.action(kind, self.audience)),
            label: None,
            retryable: kind.is_retryable(),
            retry_after_ms: None,
            code: None,
            status: None,
            request_id: None,
            count: 1,
            rule: None,
            topic,
            catalogue_topic: topic,
            own_code: None,
            params: Vec::new(),
            own_status: None,
            operator_details: None,
            operator_code: None,
            is_apps_own: false,
            is_providers: false,
            is_faint: false,
        }
    }

    /// Makes the error's own sentence the message, if it is plain and meant for this reader.
    fn use_own_sentence(&self, notice: &mut Notice, verdict: &Verdict, evidence: &Evidence, context: ExplainContext) {
        let is_exposed = evidence.is_exposed && (evidence.declared.is_some() || !context.is_on_server);
        let is_overruled = context.is_on_server || self.overrides[verdict.kind as usize].message.is_some();
        if !self.shows_details || is_overruled && !is_exposed {
            return;
        }
        let Some(sentence) = sentence::own(evidence, verdict, self.audience, &self.sanitizer) else { return };
        // The sentence is for this reader, so the problem is not only the operator's.
        notice.catalogue_topic = Topic::of(verdict, Audience::Owner);
        notice.action =
            notice.catalogue_topic.action(verdict.kind, self.audience).filter(|&it| sentence::supports(verdict, it));
        (notice.message, notice.topic) = (sentence.into(), Topic::OwnSentence);
    }

    /// Adds what an entry of `codes`, or the server's entry, says of an app's own error.
    fn use_own_error(&self, notice: &mut Notice, verdict: &Verdict, evidence: &Evidence) {
        let sent = evidence.declared.as_ref().and_then(|it| it.own.as_ref());
        let Some(code) = verdict.definition.map(|it| &it.code).or(sent.map(|it| &it.code)) else { return };
        let chosen = self.overrides[verdict.kind as usize].action;
        notice.action = chosen.or(notice.action.filter(|&it| sentence::supports(verdict, it)));
        if let Some(sent) = sent.filter(|it| is_same_name(&it.code, code)) {
            let words = |text: &str| self.sanitizer.excerpt(text, WORDS_LENGTH).map(String::from);
            notice.title = words(&sent.title).unwrap_or_default();
            notice.message = words(&sent.message).unwrap_or_default();
            notice.label = words(&sent.label);
            notice.action = sent.action.or(notice.action);
        }
        if let Some(entry) = verdict.definition {
            (notice.action, notice.own_status) = (entry.error.action.or(notice.action), entry.error.status);
        }
        for (name, value) in Json::new(&evidence.params).entries().take(MAX_PARAMS) {
            // A name such as `password` gives its value away.
            let scrubbed = to_json(&self.sanitizer.scrub(name.label(), value));
            let text = Json::new(&scrubbed).string().unwrap_or(scrubbed.as_str().into());
            if let Some(text) = self.sanitizer.excerpt(&text, WORDS_LENGTH)
                && !value.is_container()
                && value.source() != "null"
            {
                notice.params.push((self.sanitizer.sanitize(name.label()), text));
            }
        }
        notice.operator_code = self.identifier(code, "");
        (notice.own_code, notice.topic) = (Some(code.clone()), Topic::AppsOwn);
    }

    /// A code or an id is shown whole or not at all.
    fn identifier(&self, raw: &str, source: &str) -> Option<SafeText> {
        static IDENTIFIER: Set = NAME.with(".:$=");
        let is_identifier = (1..=96).contains(&raw.len()) && Text(raw.as_bytes()).skip(0, &IDENTIFIER) == raw.len();
        let safe = is_identifier.then(|| self.sanitizer.sanitize(raw))?;
        (*safe == *raw && !self.is_hidden_in(source, raw)).then_some(safe)
    }

    /// Whether `word` is a secret where it stands, as a password is that looks like a code.
    fn is_hidden_in(&self, source: &str, word: &str) -> bool {
        const PLACES: usize = 8;
        const CONTEXT_BYTES: usize = 256;
        let (text, lower) = (Text(source.as_bytes()), word.to_ascii_lowercase());
        let next = |from: usize| text.find(from, text.len(), &lower);
        std::iter::successors(next(0), |at| next(at + word.len())).take(PLACES).any(|at| {
            let start = boundary(source, at.saturating_sub(CONTEXT_BYTES));
            let around = part(source, start, boundary(source, at + word.len() + CONTEXT_BYTES));
            self.sanitizer.redactions(around).iter().any(|hidden| {
                // A class is named in the frames and files that threw it.
                !matches!(hidden.rule, Rule::StackFrame | Rule::Path)
                    && start + hidden.start < at + word.len()
                    && at < start + hidden.end
            })
        })
    }
}
