//! How long a server asks to wait, in each of the ways it says so.

use crate::text::{ALNUM, BLANK, DIGIT, LETTER, Text, trim};

/// Best first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum WaitSource {
    MsHeader,
    Header,
    Field,
    Prose,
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

/// `try again in 6m0s`, `retry after 7 seconds`
pub fn in_prose(text: Text) -> Option<u32> {
    const OPENINGS: &str =
        "try again in |try again after |retry in |retry after |retry-after: |retrying in |resets in |wait ";
    let starts =
        (0..text.len()).filter(|&at| matches!(text.at(at) | 0x20, b't' | b'r' | b'w') && !ALNUM.has(text.before(at)));
    starts
        .filter_map(|at| text.after_any(at, OPENINGS))
        .find_map(|at| duration(text, text.after_any(at, "~|about ").unwrap_or(at)))
}

fn duration(text: Text, mut at: usize) -> Option<u32> {
    const UNITS: [(&str, f64); 5] = [("ms|milli", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("d", 8.64e7)];
    let mut total = None;
    while let Some((number, end)) = text.decimal(at) {
        let unit = text.skip(end, &BLANK);
        let unit_end = text.skip(unit, &LETTER);
        let is_unit = unit_end - unit <= 1 || text.has_any(unit, "ms|milli|sec|min|hour|hr|day");
        let Some((_, scale)) = UNITS.iter().find(|(names, _)| is_unit && text.has_any(unit, names)) else { break };
        total = Some(total.unwrap_or(0.0) + number * scale);
        at = text.after_any(unit_end, " and |, | ").unwrap_or(unit_end);
    }
    total.map(round)
}

/// `Wed, 21 Oct 2015 07:28:00 GMT` (RFC 9110, section 5.6.7), in milliseconds since 1970.
pub fn http_date(value: &str) -> Option<f64> {
    let text = Text(trim(value).as_bytes());
    let day_at = text.after(text.skip(0, &LETTER), ", ")?;
    let month_at = text.after_digits(day_at)? + 1;
    let months = ["mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "jan", "feb"];
    let month = months.iter().position(|month| text.has(month_at, month))? as u32;
    let year_at = month_at + 4;
    if text.skip(year_at, &DIGIT) != year_at + 4 || !text.has(year_at + 13, " gmt") {
        return None;
    }
    // Years begin in March, so that a leap day is a year's last.
    let year = text.number(year_at, year_at + 4).checked_sub(month / 10)?;
    let days = year * 365 + year / 4 - year / 100
        + year / 400
        + (153 * month + 2) / 5
        + text.number(day_at, month_at - 1).min(31);
    let [hours, minutes, seconds] = [5, 8, 11].map(|offset| text.number(year_at + offset, year_at + offset + 2));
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
        assert_eq!(http_date("tomorrow"), None);
    }
}
