//! Payments, plans, allowances and rates.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const ALLOWANCE: &str = "limit|quota|allowance|allocation|cap|usage|credit|额度|限额|配额|次数|限制|上限";

const PER_MINUTE: &str = "per minute|per min|per second|tpm|rpm|每分钟|每秒";

const PERIOD: &str = "daily|day|24 hours|today|tomorrow|weekly|week|monthly|month|hour|每日|每天|今日|当日|本月|每月";

const PLAN: &str = "subscription|subscriber|trial|license|membership|套餐|订阅|会员|试用";

/// "Plan" alone is as often an agent's.
const TIER: &str = "pricing|free|paid|hobby|pro|plus|premium|business|enterprise";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "payment.declined" => Quota / PaymentDeclined {
        phrases: "past due|unpaid invoice|invoice is unpaid|unpaid balance|delinquent|outstanding invoice|\
            update your payment|update your billing|no payment source|no payment method|different payment method|\
            card number|processing your card|card does not support|processor declined|transaction was declined",
        terms: [("card|payment|bank|instrument|支付", other::PAYMENT),
            (EXPIRED, other::DECLINED, "declined|denied|rejected|not accepted|failed|failure|unsuccessful|\
            cannot process|cannot charge|insufficient funds|expiration|security code|失败")],
        within: 4,
    } "Your payment was declined";
    "quota.none" => Quota { phrases: "limit: 0 .", needs_terms: "quota" }
        "Quota exceeded for metric: requests, limit: 0\nPlease retry in 4s";
    // Gemini and DashScope word a short limit like an empty balance, and Groq a rolling one like a day's.
    "rate.short-wait" => RateLimit {
        phrases: "quota exceeded|current quota|rate limit reached",
        needs_clues: [ShortWait],
    } "You exceeded your current quota. Please retry in 8s.";
    // Bedrock words its throttle like a full window.
    "rate.tokens" => RateLimit { terms: ["too many tokens", "wait"], within: 3 }
        "Too many tokens, please wait before you try again";
    "quota.window" => Quota / UsageWindow {
        phrases: "try again tomorrow|come back tomorrow",
        terms: [(ALLOWANCE, other::LIMIT, "used all|used up|run out of|only send|запросы|最多"), (PERIOD,
            other::PERIOD)],
        within: 12,
        veto_terms: "spend limit|budget",
        veto_clues: [FormComplaint],
    } "You have used up your daily quota";
    "quota.period" => Quota / UsageWindow {
        terms: ["too many|only|limit*|demasiad*|trop|zu viele|tages*", (PERIOD, other::PERIOD)],
        within: 12,
        needs_clues: [Status(429)],
        veto_clues: [ShortWait],
    } "429 Too many requests today";
    "quota.resets" => Quota / UsageWindow {
        phrases: "hit your limit|reached your limit|limit reached|session limit|usage limit|limite de uso|quota|限额|\
            额度",
        needs_terms: "reset|regain access|restable*|redefinid*|重置",
        veto_terms: PER_MINUTE,
        veto_clues: [ShortWait],
    } "You've hit your limit · resets 3pm";
    "quota.long-wait" => Quota / UsageWindow {
        phrases: "quota|limit|exhausted|额度",
        needs_clues: [LongWait],
        veto_clues: [ServerFault],
    } "All accounts are limited. Try again in 5h.";
    "rate.per-minute" => RateLimit {
        phrases: "allocated quota exceeded",
        terms: [PER_MINUTE, (USED_UP, "limit|at most|only|限制|最多")],
        within: 12,
        veto_clues: [FormComplaint],
    } "Quota exceeded for requests per minute";
    "plan.required" => Quota / PlanRequired {
        phrases: ". your plan does not|part of your plan|available on your plan|included in your plan|plan has expired|\
            no valid license|upgrade is required|add a payment method|requires extra usage|extra usage is required|\
            subscribe to unlock|subscription was paused",
        terms: [(PLAN, other::PLAN, "current plan"), (EXPIRED, other::NOT_IN_PLAN, "ended|is over|inactive|no active|\
            not active|required|requires|need|not included|not available|only available|available on|not supported|\
            not allowed|到期|不支持|专享")],
        within: 6,
        veto_terms: KEY,
        veto_clues: [FormComplaint, FormRefusal],
    } "Your free trial has ended";
    "quota.spent" => Quota {
        phrases: "no credits|more credits|add credits|credit balance|out of tokens|no quota|with quota|\
            crossed the budget|payment required|top up|recharge|overdue|arrears|and billing details|enable billing|\
            billing hard limit|billing account|billing issue|sin saldo|sem saldo|kein guthaben|欠费|充值",
        terms: ["quota|credit|balance|budget|funds|allowance|usage limit|token usage|extra usage|spend limit|\
            spending cap|message limit|free tier|free trial|free usage|额度|余额|配额|积分|用量",
            (USED_UP, "too low")],
        veto_clues: [FormComplaint],
        in_tools: true,
    } "Your balance is too low";
    "plan.named" => Quota / PlanRequired {
        terms: [TIER, "plan|subscription|license|feature|offering|users|accounts"],
        within: 1,
        needs_terms: "only|requires|need|available|supported|restricted|cannot use|feature|offering",
        veto_terms: (KEY, "rate limit"),
        veto_clues: [FormComplaint, FormRefusal],
    } "This is an Enterprise feature";
    "plan.upgrade" => Quota / PlanRequired {
        phrases: "please upgrade$|upgrade to continue|upgrade to use|upgrade to get|upgrade your account|\
            not enough seats|seat limit",
        terms: ["upgrade|升级", (TIER, PLAN, "plan")],
        within: 4,
        veto_terms: "rate limit",
    } "Upgrade to Pro to add more";
};
