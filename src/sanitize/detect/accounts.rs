//! The ids of cloud accounts, organisations and projects.

use super::prelude::*;
use super::values::looks_random;

pub const NAMES: &str = "account accounts accountid org orgid organization organisation organizations organizationid
    project projects projectid subscription subscriptions subscriptionid tenant tenants tenantid";

/// OpenAI's `org-…` and `proj_…`, Stripe's `acct_…`, Anthropic's `wrkspc_…`
pub fn prefixed(context: &mut Context, at: usize) -> Option<Redaction> {
    let body = context.text.after_any(at, "org-|org_|proj_|acct_|wrkspc_")?;
    let end = context.text.skip(body, &ALNUM);
    (end - body >= 20 || looks_random(context.text.slice(body, end), 14)).then(|| Rule::AccountId.hides(at, end))?
}

/// `organization org-…`, `account_id: 1234…`, `/subscriptions/<uuid>`, `projects/<id>/locations`
pub fn after_name(context: &mut Context, at: usize) -> Option<Redaction> {
    static GAP: Set = BLANK.with("\"'`:=/_-(#");
    let text = context.text;
    let name_end = text.skip(at, &LETTER);
    if !words!(NAMES).has(text.word(at, name_end)) || name_end == at + 3 && prefixed(context, at).is_some() {
        return None;
    }
    let skip_gap = |from: usize| text.until(from + 5).skip(from, &GAP);
    let mut start = skip_gap(name_end);
    if let Some(end) = text.after_any(start, "id|number").filter(|&end| GAP.has(text.at(end))) {
        start = skip_gap(end);
    }
    let end = text.until(start + 64).skip(start, &NAME);
    // An app's own `/projects/<uuid>` is a route.
    let is_id = text.has_any(start, "org-|org_|proj_") && start > name_end
        || text.skip(start, &DIGIT) == end && (10..=13).contains(&(end - start))
        || text.has(end, "/locations/")
        || text.has_any(end, "/secrets/|/topics/|/databases/") && text.has(at, "projects/")
        || !text.has(at, "project") && looks_random(text.slice(start, end), 24);
    is_id.then(|| Rule::AccountId.hides(start, text.skip(end, &NAME)))?
}

/// The account in an ARN, a container registry's host or a queue's URL.
pub fn aws_number(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let end = text.skip(at, &DIGIT);
    let is_in_arn = || text.before(at) == b':' && text.find(text.skip_back(at, &GRAPHIC, 64), at, "arn:").is_some();
    let is_account = end - at == 12 && (text.has(end, ".dkr.") || text.has_before(at, "amazonaws.com/") || is_in_arn());
    is_account.then(|| Rule::AccountId.hides(at, end))?
}
