//! Finds the line that says what failed, in a log, a traceback or a command's output.

use crate::base::text::{ALNUM, BLANK, LINE, Text, part};

/// A log line's level, least grave first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Routine,
    Warning,
    Error,
    Fatal,
}

const LEVELS: [(Level, &str); 4] = [
    (Level::Routine, "info|debug|trace|notice"),
    (Level::Warning, "warning|warn"),
    (Level::Error, "error|err|severe"),
    (Level::Fatal, "fatal|critical|panic"),
];

/// A level stands within this many bytes of its line's start, after a time and a logger's name.
const LEVEL_REACH: usize = 64;

/// A text this short is shown whole.
const SHORT_BYTES: usize = 200;

const MAX_WRAPPERS: usize = 8;

/// A text that has this many lines before its first complaint is a command's output, not a message.
const OUTPUT_LINES: usize = 3;

fn lines(source: &str) -> impl Iterator<Item = (usize, Text<'_>)> {
    let text = Text(source.as_bytes());
    let line_at = move |start| (start, Text(text.slice(start, text.skip(start, &LINE))));
    std::iter::successors(Some(line_at(0)), move |(start, line)| text.next_line(start + line.len()).map(line_at))
}

/// `ERROR`, `[error]`, `level=error`, `"level":"error"`, `"level":50`, or `error:` at the start.
fn level_of(line: Text) -> Option<Level> {
    let mut word_starts = (0..line.len().min(LEVEL_REACH)).filter(|&at| !ALNUM.has(line.before(at)));
    word_starts.find_map(|at| {
        // pino and Bunyan count: 30 is info, 40 a warning, 50 an error and 60 fatal.
        if line.has_before(at, "\"level\":") && line.after_digits(at) == Some(at + 2) {
            return LEVELS.get(usize::from(line.at(at).saturating_sub(b'3'))).map(|(level, _)| *level);
        }
        let (level, end) = LEVELS.iter().find_map(|(level, names)| Some((*level, line.after_any(at, names)?)))?;
        let is_marked = line.at(end - 1).is_ascii_uppercase()
            || line.at(end) == b']'
            || at == 0 && line.at(end) == b':'
            || ["level=", "level\":\"", "npm "].iter().any(|label| line.has_before(at, label));
        (is_marked && !ALNUM.has(line.at(end)) && line.at(end) != b'_').then_some(level)
    })
}

/// Of a log, the first of its gravest entries; or else what follows its routine lines. `None` if this is no log.
pub fn failing_entry(source: &str) -> Option<&str> {
    let entries: Vec<_> = lines(source).filter_map(|(start, line)| Some((start, line, level_of(line)?))).collect();
    let (last_start, last, _) = entries.iter().rfind(|(.., level)| *level <= Level::Warning)?;
    let gravest = entries.iter().enumerate().reduce(|best, next| if next.1.2 > best.1.2 { next } else { best });
    let (index, (start, _, level)) = gravest?;
    let rest = part(source, last_start + last.len(), source.len()).trim_ascii();
    if *level <= Level::Warning && !rest.is_empty() {
        return Some(rest);
    }
    let next_quiet = entries.iter().skip(index + 1).find(|(.., other)| other < level);
    // Words before a lone warning are the error's own.
    let is_log = *level > Level::Warning || entries.len() > 1;
    is_log.then(|| part(source, *start, next_quiet.map_or(source.len(), |(next, ..)| *next)).trim_ascii())
}

/// `source` from where it is most worth showing: a traceback's exception; or, if it is too long to show whole, its
/// first complaint, past the wrappers that name their cause.
pub fn from_failure(source: &str) -> &str {
    if is_long(source) {
        let source = from_failing_line(source);
        let head = Text(source.as_bytes()).until(2 * SHORT_BYTES);
        let cause = (0..head.len()).find_map(|at| match head.at(at) {
            b'(' | b' ' | b'\n' => head.after_any(at, "(caused by | last error: | the error: | error details: | we encountered: |, message: |. message: |\nreason: |\ncaused by: "),
            _ => None,
        });
        return without_wrappers(part(source, cause.unwrap_or(0), source.len()));
    }
    if source.starts_with("Traceback") { from_failing_line(source) } else { source }
}

fn is_long(source: &str) -> bool {
    // Each character has one byte that continues no other.
    source.bytes().take(4 * SHORT_BYTES + 1).filter(|byte| byte & 0xc0 != 0x80).count() > SHORT_BYTES
}

/// Drops what only says that something failed, as in `run failed: load error: …`, until the first line fits. Any other
/// words may be a secret's label, and stay.
fn without_wrappers(mut source: &str) -> &str {
    for _ in 0..MAX_WRAPPERS {
        let line = Text(source.as_bytes()).until(4 * SHORT_BYTES);
        let line = line.until(line.skip(0, &LINE));
        let sentence_end = line.find(0, SHORT_BYTES, ". ").unwrap_or(SHORT_BYTES);
        let wrapper_end = (0..line.len().min(sentence_end)).find_map(|at| {
            let end = line.after_any(at, ": |：")?;
            ["failed", "failure", "error", "exception", "失败", "错误"]
                .iter()
                .any(|it| line.has_before(at, it))
                .then_some(end)
        });
        match wrapper_end.filter(|_| is_long(part(source, 0, line.len()))) {
            Some(end) => source = part(source, end, source.len()),
            None => break,
        }
    }
    source
}

fn from_failing_line(source: &str) -> &str {
    let complains = |line: Text| {
        ["error", "exception", "fail", "fatal", "panic", "错误", "失败"].iter().any(|word| {
            line.until(SHORT_BYTES).find(0, SHORT_BYTES, word).is_some_and(|at| !line.has_before(at, " 0 "))
        })
    };
    let last_frame = lines(source).filter(|(_, line)| line.has(line.skip(0, &BLANK), "file \"")).last();
    let start = match last_frame {
        Some((frame, _)) => lines(source).find(|(start, line)| *start > frame && ALNUM.has(line.at(0))),
        None => {
            let first = lines(source).enumerate().find(|(_, (_, line))| complains(*line));
            first.filter(|(number, _)| *number >= OUTPUT_LINES).map(|(_, line)| line)
        }
    };
    part(source, start.map_or(0, |(start, _)| start), source.len())
}
