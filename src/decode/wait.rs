//! How long a server asks to wait, in each of the ways it says so.

use crate::base::json::Json;
use crate::base::model::is_same_name;
use crate::base::text::{ALNUM, BLANK, DIGIT, LETTER, Text, part, trim};

/// Best first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum WaitSource {
    MsHeader,
    Header,
    Field,
    Prose,
    /// A header that says when a limit renews, which may be later than need be.
    Reset,
}

/// Negative values become 0 and huge ones 49 days.
pub fn round(milliseconds: f64) -> u32 {
    (milliseconds + 0.5) as u32
}

pub fn milliseconds(value: &str) -> Option<u32> {
    let value = trim(value);
    Text(value.as_bytes()).decimal(0).filter(|&(_, end)| end == value.len()).map(|(number, _)| round(number))
}

/// `120`, or protobuf's `45.1s`.
pub fn seconds(value: &str) -> Option<u32> {
    let text = Text(trim(value).as_bytes());
    let (number, end) = text.decimal(0)?;
    (text.after(end, "s").unwrap_or(end) == text.len()).then(|| round(number * 1000.0))
}

/// `try again in 6m0s`, `retry after 7 seconds`, `请 5 秒后再试`
pub fn in_prose(text: Text) -> Option<u32> {
    const OPENINGS: &str = "try again in |try again after |retry in |retry after |retry-after: |retrying in |resets in |\
        reset in |reset after |wait for |wait ";
    let mut starts = (0..text.len()).filter(|&at| !ALNUM.has(text.before(at)));
    starts.find_map(|at| match text.at(at) | 0x20 {
        b't' | b'r' | b'w' => {
            let at = text.after_any(at, OPENINGS)?;
            duration(text, text.after_any(at, "~|about ").unwrap_or(at)).map(|(wait_ms, _)| wait_ms)
        }
        b'0'..=b'9' => {
            let (wait_ms, end) = duration(text.until(at + 48), at)?;
            let is_wait =
                text.has_any(end, "后再|后重|后恢复|之后") || text.has_before(text.skip_back(at, &BLANK, 1), "等待");
            is_wait.then_some(wait_ms)
        }
        _ => None,
    })
}

/// When a header says that a client may come back.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum When {
    AfterMs(u32),
    /// In milliseconds since 1970.
    At(f64),
}

/// Seconds, a duration such as `6m0s`, a date, or seconds or milliseconds since 1970.
pub fn when(value: &str) -> Option<When> {
    let text = Text(trim(value).as_bytes());
    match text.decimal(0).filter(|&(_, end)| end == text.len()) {
        Some((number @ 1e12.., _)) => Some(When::At(number)),
        Some((number @ 1e9.., _)) => Some(When::At(number * 1000.0)),
        Some((number, _)) => Some(When::AfterMs(round(number * 1000.0))),
        None => date(value).map(When::At).or_else(|| Some(When::AfterMs(duration(text, 0)?.0))),
    }
}

/// When the limit that was hit renews, by headers such as `x-ratelimit-reset-tokens` and `RateLimit`. If nothing
/// remains of some limits, it is the last of those. Or else a request was too large for the tokens that remain.
pub fn reset(headers: Json) -> Option<When> {
    let (mut spent, mut likely) = (None, None);
    for (key, value) in headers.entries().take(128) {
        let (name, value) = (key.label(), value.label());
        let (text, fields) = (Text(name.as_bytes()), Text(value.as_bytes()));
        let find = |word| text.find(0, text.len(), word);
        let (reset, remaining) = match find("limit").and(find("reset")) {
            Some(at) => {
                let twin = [part(name, 0, at), "remaining", part(name, at + 5, name.len())].concat();
                let remaining = headers.entries().take(128).find(|(key, _)| is_same_name(key.label(), &twin));
                (value, remaining.map(|(_, remaining)| remaining.label()))
            }
            // `"minute";r=0;t=30, "day";r=900;t=50000`, or in earlier drafts `remaining=0, reset=30`
            None if is_same_name(name, "ratelimit") => {
                let from = fields.find(0, fields.len(), "r=0").unwrap_or(0);
                let at = fields.find(from, fields.len(), "t=").filter(|&at| !fields.has_before(at, "limi"));
                let at = at.or(fields.find(0, fields.len(), "set=").map(|at| at + 2)).unwrap_or(fields.len()) + 2;
                (part(value, at, fields.skip(at, &DIGIT)), None)
            }
            None => continue,
        };
        let Some(when) = when(reset) else { continue };
        if remaining == Some("0") && spent.is_none_or(|it| it < when) {
            spent = Some(when);
        } else if (remaining.is_none() || find("token").is_some()) && likely.is_none_or(|it| when < it) {
            likely = Some(when);
        }
    }
    spent.or(likely)
}

/// A duration and its end.
fn duration(text: Text, mut at: usize) -> Option<(u32, usize)> {
    const UNITS: [(&str, f64); 5] =
        [("ms|milli|毫秒", 1.0), ("s|秒钟|秒", 1e3), ("m|分钟|分", 6e4), ("h|小时", 3.6e6), ("d|天", 8.64e7)];
    let mut total = None;
    while let Some((number, end)) = text.decimal(at) {
        let unit = text.skip(end, &BLANK);
        let letters_end = text.skip(unit, &LETTER);
        let is_unit = letters_end - unit <= 1 || text.has_any(unit, "ms|milli|sec|min|hour|hr|day");
        let named = UNITS.iter().find_map(|(names, scale)| Some((text.after_any(unit, names)?, scale)));
        let Some((name_end, scale)) = named.filter(|_| is_unit) else { break };
        total = Some(total.unwrap_or(0.0) + number * scale);
        at = letters_end.max(name_end);
        at = text.after_any(at, " and |, | ").unwrap_or(at);
    }
    total.map(|total| (round(total), at))
}

/// A time in UTC, in milliseconds since 1970: `1994-11-06T08:49:37Z`, or one of the three forms of RFC 9110, section
/// 5.6.7: `Sun, 06 Nov 1994 08:49:37 GMT`, `Sunday, 06-Nov-94 08:49:37 GMT` and `Sun Nov  6 08:49:37 1994`.
pub fn date(value: &str) -> Option<f64> {
    const MONTHS: &str = "janfebmaraprmayjunjulaugsepoctnovdec";
    let text = Text(value.as_bytes()).until(40);
    let (mut numbers, mut count, mut month, mut at) = ([0; 6], 0, None, 0);
    while at < text.len() && count < numbers.len() {
        let end = text.skip(at, &DIGIT);
        if end > at {
            (numbers[count], count) = (text.number(at, end).min(9999), count + 1);
        }
        month = month.or((0..12).find(|month| text.has(at, part(MONTHS, 3 * month, 3 * month + 3))));
        at = end.max(at + 1);
    }
    let [year, month, day, hours, minutes, seconds] = match (month.map(|it| it as u32 + 1), count, numbers) {
        (Some(month), 5, [day, year, h, m, s, _]) if text.has_before(text.len(), "gmt") => [year, month, day, h, m, s],
        (Some(month), 5, [day, h, m, s, year, _]) => [year, month, day, h, m, s],
        (None, 6, _) if text.has_before(text.len(), "z") => numbers,
        _ => return None,
    };
    let century = match year {
        0..70 => 2000,
        70..100 => 1900,
        _ => 0,
    };
    // Years begin in March, so that a leap day is a year's last.
    let month = (month + 9) % 12;
    let year = year + century - month / 10;
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    Some(((f64::from(days) - 719_469.0) * 86_400.0 + f64::from(hours * 3600 + minutes * 60 + seconds)) * 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_durations_in_prose() {
        for (text, wait_ms) in [
            ("Please try again in 120ms.", Some(120)),
            ("Try again in 9m38.016s. Need more?", Some(578_016)),
            ("retry after 1 hour and 2 minutes", Some(3_720_000)),
            ("Please retry in 44.097000000s", Some(44_097)),
            ("Your quota will reset after 2h37m22s.", Some(9_442_000)),
            ("请求过于频繁，请 30 秒后再试", Some(30_000)),
            ("请等待1分30秒", Some(90_000)),
            ("已达到 5 小时的使用上限", None),
            ("try again in 3 steps", None),
            ("try again in a moment", None),
        ] {
            assert_eq!(in_prose(Text(text.as_bytes())), wait_ms, "{text}");
        }
    }

    #[test]
    fn reads_dates() {
        assert_eq!(date("Thu, 01 Jan 1970 00:00:00 GMT"), Some(0.0));
        assert_eq!(date("Tue, 29 Feb 2028 23:59:59 GMT"), Some(1_835_481_599_000.0));
        for form in ["1994-11-06T08:49:37Z", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"] {
            assert_eq!(date(form), Some(784_111_777_000.0));
        }
        assert_eq!(date("tomorrow"), None);
    }
}
