//! Lists of redactions, kept in order and apart.

use super::rule::{Redaction, Rule};
use crate::base::text::{ALNUM, CONTINUATION, DIGIT, GRAPHIC, QUOTE, SPACE, Set, Text};
use std::ops::Range;

/// Whether this is a whole value or a whole line, so that its neighbours read the same beside a placeholder. That is
/// the usual case, and spares the second look.
pub fn is_apart(text: Text, it: &Redaction) -> bool {
    static OPENING: Set = SPACE.with("\0\"'`=([:>");
    static CLOSING: Set = SPACE.with("\0\"'`.,:;)]}<\\");
    match (it.rule, text.at(it.end)) {
        (Rule::StackFrame, after) => {
            (it.start == 0 || text.is_line_end(it.start)) && (matches!(after, b'\r' | b'\n') || it.end == text.len())
        }
        // One of several parameters
        (Rule::Credential, b'&' | b';') => text.before(it.start) == b'=',
        // A host before its port
        (Rule::PrivateAddress | Rule::InternalHost, b':') if DIGIT.has(text.at(it.end + 1)) => {
            text.before(it.start) == b' ' || text.has_before(it.start, "://")
        }
        (_, after) => {
            // A quote that follows a word closes something, and is read by what comes next.
            OPENING.has(text.before(it.start))
                && !(QUOTE.has(text.before(it.start)) && ALNUM.has(text.before(it.start - 1)))
                && CLOSING.has(after)
                && (after <= b' ' || !ALNUM.has(text.at(it.end + 1)) || text.has_any(it.end, "\\n|\\r"))
        }
    }
}

/// The passages that hold an offset to rescan, or a finding that is not apart. One ends only where a line that stands by itself begins.
pub fn passages(text: Text, found: &[Redaction], rescan_offsets: &[usize]) -> Vec<Range<usize>> {
    static UNBROKEN: Set = Set::of("").with_range(0, 0xff).without("\n");
    static UNFINISHED: Set = Set::of(",:=([{\\");
    let parts_lines = |line_break: usize| {
        let before = found.partition_point(|it| it.start <= line_break);
        let word_end = text.skip(line_break + 1, &GRAPHIC);
        found[..before].last().is_none_or(|it| it.end <= line_break)
            && !UNFINISHED.has(text.before(text.skip_back(line_break, &SPACE, 64)))
            && !SPACE.has(text.at(line_break + 1))
            && !text.is_line_end(word_end)
    };
    let mut passages: Vec<Range<usize>> = Vec::new();
    let mut rescan_offsets = rescan_offsets.iter().copied().peekable();
    let mut crowded = found.iter().filter(|it| !is_apart(text, it)).map(|it| it.end - 1).peekable();
    while let Some(place) =
        rescan_offsets.next_if(|offset| crowded.peek().is_none_or(|it| offset <= it)).or_else(|| crowded.next())
    {
        let floor = passages.last().map_or(0, |last| last.end);
        if place < floor {
            continue;
        }
        let mut start = text.trim_end(floor, place, &UNBROKEN);
        while start > floor && !parts_lines(start - 1) {
            start = text.trim_end(floor, start - 1, &UNBROKEN);
        }
        let mut end = text.skip_to(place, b'\n', b'\n');
        while end < text.len() && !parts_lines(end) {
            end = text.skip_to(end + 1, b'\n', b'\n');
        }
        // Neighbours may be one thing, such as the lines of a coloured box.
        let joined = passages.pop_if(|last| start <= last.end + 1);
        passages.push(joined.map_or(start, |last| last.start)..end);
    }
    passages
}

/// Adds a redaction that starts no earlier than, or reaches back over, those before it. Overlaps become one
/// redaction under the rule of the widest. Among equals, `echoed-input` says least.
pub fn push(list: &mut Vec<Redaction>, mut next: Redaction) {
    let weight = |it: &Redaction| 2 * (it.end - it.start) + usize::from(it.rule != Rule::EchoedInput);
    // Frames that touch are one too.
    let reach = |it: &Redaction, next: Rule| it.end + usize::from(it.rule == Rule::StackFrame && next == it.rule);
    while let Some(last) = list.pop_if(|last| next.start < reach(last, next.rule)) {
        let rule = if weight(&last) >= weight(&next) { last.rule } else { next.rule };
        next = Redaction { start: last.start.min(next.start), end: last.end.max(next.end), rule };
    }
    list.push(next);
}

/// Merges two ordered lists.
pub fn merge(first: Vec<Redaction>, second: Vec<Redaction>) -> Vec<Redaction> {
    if second.is_empty() {
        return first;
    }
    let mut merged = Vec::with_capacity(first.len() + second.len());
    let (mut first, mut second) = (&first[..], &second[..]);
    loop {
        let is_first = second.first().is_none_or(|later| first.first().is_some_and(|it| it.start <= later.start));
        let Some(next) = if is_first { &mut first } else { &mut second }.split_off_first() else { break };
        push(&mut merged, *next);
    }
    merged
}

/// Widens each redaction to whole characters, and leaves no empty first line where frames opened the text.
pub fn tidy(text: Text, mut found: Vec<Redaction>) -> Vec<Redaction> {
    let mut is_widened = false;
    for it in &mut found {
        let before = *it;
        it.start = text.skip_back(it.start + 1, &CONTINUATION, 3) - 1;
        it.end = text.skip(it.end, &CONTINUATION);
        if it.start == 0 && it.rule == Rule::StackFrame {
            it.end = text.next_line(it.end).unwrap_or(it.end);
        }
        is_widened |= before != *it;
    }
    if is_widened { merge(Vec::new(), found) } else { found }
}
