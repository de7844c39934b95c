//! Payments, plans and allowances.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const ALLOWANCE: &str = "limit|quota|allowance|cap|usage|credit|额度|限额|配额|次数|限制|上限";

const PER_MINUTE: &str = "per minute|per min|per second|tpm|rpm|每分钟";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "payment.declined" => Quota / PaymentDeclined {
        phrases: "past due|outstanding invoice|instrument declined|update your payment|no payment source|card number|\
            different payment method|card does not support|unpaid invoice|invoice is unpaid",
        terms: [("card|payment method|payment intent|payment|支付|bank", other::PAYMENT), ("declined|expiration|\
            security code|insufficient funds|rejected|failed|failure|unsuccessful|失败|cannot process|not accepted|\
            cannot charge", EXPIRED, other::DECLINED)],
        within: 4,
        veto_terms: "rate limit",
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
        phrases: "try again tomorrow",
        terms: [(ALLOWANCE, "allocation", other::LIMIT), ("daily|per day|today|weekly|week|monthly|month|hourly|hour|\
            每日|每天|今日|当日|本月|每月|1 day|24 hours", other::PERIOD)],
        within: 12,
        veto_terms: "transfer|spend limit|budget",
        veto_clues: [FormComplaint],
    } "You have used up your daily quota";
    "quota.resets" => Quota / UsageWindow {
        phrases: "hit your limit|reached your limit|session limit|usage limit|quota|限额|额度",
        needs_terms: "reset|regain access|重置",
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
        terms: [PER_MINUTE, (USED_UP, "limit|限制")],
        within: 12,
        veto_clues: [FormComplaint],
    } "Quota exceeded for requests per minute";
    "plan.required" => Quota / PlanRequired {
        phrases: "premium feature|no valid license|paid users|add a payment method|extra usage|upgrade is required|\
            . your plan does not|part of your plan|premium users|subscribe to unlock|subscription was paused|\
            plan has expired",
        terms: [("subscription|trial|license|membership|subscriber|current plan|pricing plan|free plan|paid plan|\
            pro plan|enterprise plan|套餐|订阅|会员|试用|business plan", other::SUBSCRIPTION), ("ended|inactive|\
            no active|not active|required|requires|need|not included|利用でき|not available|only available|\
            available on|not supported|到期|不支持|not allowed", EXPIRED)],
        within: 6,
        veto_terms: KEY,
        veto_clues: [FormComplaint, FormRefusal],
    } "Your free trial has ended";
    "quota.spent" => Quota {
        phrases: "more credits|out of tokens|included usage|sem saldo|sin saldo|kein guthaben|add credits|no credits|\
            credit balance|payment required|top up|recharge|overdue|and billing details|enable billing|\
            billing hard limit|crossed the budget|no quota|with quota|billing account|欠费|充值|请购买|\
            purchase credits|arrears|billing issue",
        terms: ["quota|credit|balance|budget|funds|usage limit|spend limit|free tier|free trial|free usage|allowance|\
            token usage|spending cap|message limit|额度|余额|配额|积分|用量|generations",
            (USED_UP, "too low")],
        veto_clues: [FormComplaint],
        in_tools: true,
    } "Your balance is too low";
    "plan.upgrade" => Quota / PlanRequired {
        phrases: "upgrade to continue|upgrade to use|upgrade your account|not enough seats|seat limit",
        terms: ["upgrade|升级", "plan|subscription|pro|plus|premium|paid|enterprise|套餐|会员"],
        within: 4,
        veto_terms: "rate limit|too many requests",
    } "Upgrade to Pro to add more";
};
