//! The frames of a JavaScript stack that belong to the page, for reports.

use crate::base::text::{DIGIT, GRAPHIC, Set, Text, part, pieces, trim};
use crate::base::to_json::{Object, ToJson};
use crate::sanitize::{SafeText, Sanitizer};

/// PostHog and Sentry read no more.
const MAX_FRAMES: usize = 50;

pub struct StackFrame {
    function: SafeText,
    script: SafeText,
    line: u32,
    column: u32,
}

impl ToJson for StackFrame {
    fn write_json(&self, output: &mut String) {
        let Self { function, script, line, column } = self;
        Object(&[("function", &&**function), ("script", &&**script), ("line", line), ("column", column)])
            .write_json(output);
    }
}

/// Innermost first. A frame is the page's if its script came over HTTP or is a bundle's bare name; files on a
/// disk, extensions and the runtime's own frames are left out.
pub fn own_frames(sanitizer: &Sanitizer, stack: &str) -> Vec<StackFrame> {
    let mut frames = Vec::new();
    for line in pieces(stack, b'\n') {
        if frames.len() < MAX_FRAMES {
            frames.extend(frame(sanitizer, trim(line)));
        }
    }
    frames
}

/// `at name (url:1:2)`, `at url:1:2` or `name@url:1:2`
fn frame(sanitizer: &Sanitizer, source: &str) -> Option<StackFrame> {
    static SCRIPT: Set = GRAPHIC.without("?#");
    let text = Text(source.as_bytes());
    let end = source.len() - usize::from(source.ends_with(')'));
    let column = text.skip_back(end, &DIGIT, 9);
    let line = text.skip_back(column.checked_sub(1)?, &DIGIT, 9);
    if source.len() > 2048 || column == end || text.before(column) != b':' || text.before(line) != b':' {
        return None;
    }
    let (function, script) = match text.after_any(0, "at async |at ") {
        Some(start) => text.find(start, line, " (").map_or(("", start), |at| (part(source, start, at), at + 2)),
        None => text.find(0, line, "@").map(|at| (part(source, 0, at), at + 1))?,
    };
    let script = part(source, script, text.until(line - 1).skip(script, &SCRIPT));
    let is_own =
        Text(script.as_bytes()).has_any(0, "http://|https://") || !script.bytes().any(|byte| b"/\\:<".contains(&byte));
    is_own.then(|| StackFrame {
        function: sanitizer.sanitize(function),
        script: sanitizer.sanitize(script),
        line: text.number(line, column - 1),
        column: text.number(column, end),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_pages_frames_without_queries() {
        let stack = "Error: boom\n    at async send (https://app.example/main.js?token=abc:3:14)\n    at https://app.example/a.js:1:2\n    \
            at read (/srv/app/db.js:9:1)\n    at node:internal/main:1:1\nrender@https://app.example/b.js#x:5:6\n@moz-extension://id/c.js:1:1";
        let frames = own_frames(&Sanitizer::default(), stack);
        assert_eq!(
            frames.iter().map(|it| (&*it.function, &*it.script, it.line, it.column)).collect::<Vec<_>>(),
            [
                ("send", "https://app.example/main.js", 3, 14),
                ("", "https://app.example/a.js", 1, 2),
                ("render", "https://app.example/b.js", 5, 6),
            ]
        );
    }
}
