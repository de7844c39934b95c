//! How long a server asks to wait, in each of the ways it says so.

use crate::base::json::Json;
use crate::base::text::{ALNUM, BLANK, DIGIT, LETTER, Text, trim};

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

/// OpenAI's and Groq's `x-ratelimit-reset-requests: 6m0s`, for each limit of which nothing remains.
pub fn until_reset(headers: Json) -> Option<u32> {
    let header = |name: &str, limit: &str| {
        let name = ["x-ratelimit-", name, limit].concat();
        headers.entries().find(|(key, _)| key.label().eq_ignore_ascii_case(&name)).map(|(_, value)| value.label())
    };
    let wait = |limit| {
        header("remaining-", limit).filter(|remaining| *remaining == "0")?;
        duration(Text(header("reset-", limit)?.as_bytes()), 0).map(|(wait_ms, _)| wait_ms)
    };
    wait("requests").max(wait("tokens"))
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

/// The three forms of RFC 9110, section 5.6.7, in milliseconds since 1970: `Sun, 06 Nov 1994 08:49:37 GMT`,
/// `Sunday, 06-Nov-94 08:49:37 GMT` and `Sun Nov  6 08:49:37 1994`.
pub fn http_date(value: &str) -> Option<f64> {
    let words: Vec<_> = value.split([' ', ',', '-', ':']).filter(|word| !word.is_empty()).take(9).collect();
    let ([_, day, month, year, hours, minutes, seconds, _] | [_, month, day, hours, minutes, seconds, year]) =
        words[..]
    else {
        return None;
    };
    let number = |word: &str| {
        let text = Text(word.as_bytes());
        (word.len() <= 4 && text.skip(0, &DIGIT) == word.len()).then(|| text.number(0, word.len()))
    };
    let months = ["mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "jan", "feb"];
    let month = months.iter().position(|name| name.eq_ignore_ascii_case(month))? as u32;
    let year = match number(year)? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year => year,
    };
    // Years begin in March, so that a leap day is a year's last.
    let year = year - month / 10;
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + number(day)?;
    let time = number(hours)? * 3600 + number(minutes)? * 60 + number(seconds)?;
    Some(((f64::from(days) - 719_469.0) * 86_400.0 + f64::from(time)) * 1000.0)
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
    fn reads_http_dates() {
        assert_eq!(http_date("Thu, 01 Jan 1970 00:00:00 GMT"), Some(0.0));
        assert_eq!(http_date("Tue, 29 Feb 2028 23:59:59 GMT"), Some(1_835_481_599_000.0));
        for obsolete in ["Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"] {
            assert_eq!(http_date(obsolete), Some(784_111_777_000.0));
        }
        assert_eq!(http_date("tomorrow"), None);
    }
}
