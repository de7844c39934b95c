//! Python's tracebacks, with their source lines and the local variables that some tools add.

use super::prelude::*;
use super::stacks::{MAX_FRAME, bare_line_start, box_end, remove};

/// `File "app.py", line 3, in main`, with the source lines under it.
pub fn frame(context: &mut Context, at: usize) -> Option<Redaction> {
    static FUNCTION: Set = NAME.with("<>.").with_range(0x80, 0xff);
    let text = context.text;
    let file = text.after_any(at, "file \"|file '")?;
    let quote = text.until(file + MAX_FRAME).skip_to(file, text.before(file), b'\n');
    let mut end = text.after_digits(text.after(quote + 1, ", line ")?)?;
    if let Some(function) = text.after(end, ", in ").or_else(|| text.after(end, " in ").filter(|_| text.at(at) == b'F'))
    {
        end = text.skip(function, &FUNCTION);
    } else if text.at(at) != b'F' {
        return None;
    }
    if !text.ends_line(end) {
        return remove(text, at, flattened_source_end(text, end));
    }
    end = text.skip(end, &BLANK);
    // Source lines are indented further than `File`, behind whatever prefix a logger gave every line.
    let column = at - text.skip_back(at, &LINE, 200);
    let is_source = |line: usize| {
        let indented = |column: usize| {
            text.has(line + column, "  ") && text.until(line + column).skip(line, &LINE) == line + column
        };
        (indented(column) && (column == 0 || text.at(line + column - 1) == b' ')
            || text.at(line) == b'\t' && column <= 2
            || text.has(line, "    ") && bare_line_start(text, at).is_none())
            && !text.has(text.skip(line + column, &BLANK), "file \"")
    };
    while let Some(line) = text.next_line(end).filter(|&line| is_source(line)) {
        end = text.skip(line, &LINE);
    }
    // loguru points at the frame that caught the error.
    remove(text, if column == 2 && text.has_before(at, "> ") { at - 2 } else { at }, end)
}

/// Where line breaks became spaces, the source runs up to the next frame or the exception.
fn flattened_source_end(text: Text, frame_end: usize) -> usize {
    static UNSPACED: Set = LINE.without(" ");
    static CLASS: Set = ALNUM.with("._");
    let begins_next = |at: usize| {
        let name_end = text.until(at + 80).skip(at, &CLASS);
        let is_class =
            || text.slice(at, name_end).contains(&b'.') || text.at(at).is_ascii_uppercase() && name_end - at > 5;
        text.has(at, "file \"") || text.has(name_end, ": ") && is_class()
    };
    let mut space = frame_end;
    while text.at(space) == b' ' && space < frame_end + MAX_FRAME {
        if begins_next(space + 1) {
            return space;
        }
        space = text.until(frame_end + MAX_FRAME).skip(space + 1, &UNSPACED);
    }
    frame_end
}

/// `Traceback (most recent call last):`. Without the colon it is rich's or IPython's, and their frames go with it.
pub fn heading(context: &mut Context, at: usize) -> Option<Redaction> {
    static RULE: Set = Set::of("╭┌─+- ");
    let text = context.text;
    let end = text.after(at, "traceback (most recent call last)")?;
    if text.at(end) == b':' {
        return remove(text, if text.has_before(at, "exception group ") { at - 16 } else { at }, end + 1);
    }
    if text.has_any(end, " ─| -") {
        return remove(text, text.skip_back(at, &RULE, 1024), box_end(text, end));
    }
    let mut end = Some(text.skip(end, &BLANK)).filter(|&end| text.is_line_end(end))?;
    while let Some(line) = text.next_line(end).filter(|&line| text.has_any(line, " |-|\r|\n|<|/|~|cell |file |input "))
    {
        end = text.skip(line, &LINE);
    }
    remove(text, at, end)
}
