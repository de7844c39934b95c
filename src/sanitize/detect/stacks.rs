//! Stack frames. They go with their line; the messages and causes between them stay.

use super::prelude::*;

const SOURCE_EXTENSIONS: Words = words!(
    "js mjs cjs jsx ts mts tsx vue svelte py rb erb go rs java kt scala cs php pl pm c cc cpp h hpp swift ex exs lua dart s"
);

/// No frame is longer than this.
pub const MAX_FRAME: usize = 512;

static SYMBOL: Set = GRAPHIC.without("()\"'\\").with_range(0x80, 0xff);
static UNBRACKETED: Set = LINE.without("[]");
static FILE: Set = SYMBOL.without("`=,;").with("\\");

/// The start of the line at `at`, if only indentation or a log's gutter (`api-1  | `) comes before.
pub fn bare_line_start(text: Text, at: usize) -> Option<usize> {
    static GUTTER: Set = NAME.with(" |+.");
    let mut start = text.skip_back(at, &BLANK, 64);
    if matches!(text.before(start), b'|' | b'+') {
        start = text.skip_back(start, &GUTTER, 48);
    }
    text.is_line_start(start).then_some(start)
}

/// Removes `start..end`, and its line too if nothing else stands there.
pub fn remove(text: Text, start: usize, end: usize) -> Option<Redaction> {
    let line_end = text.skip(end, &BLANK);
    let Some(line_start) = bare_line_start(text, start) else {
        return Rule::StackFrame.hides(text.skip_back(start, &BLANK, 64), end);
    };
    let line_break = if text.has_before(line_start, "\r\n") { 2 } else { usize::from(line_start > 0) };
    match text.at(line_end) {
        // Node opens the error's properties on its last frame.
        0 | b'\r' | b'\n' | b'"' | b'\'' => Rule::StackFrame.hides(line_start - line_break, line_end),
        b'{' => Rule::StackFrame.hides(line_start - line_break, end),
        _ => Rule::StackFrame.hides(start, line_end),
    }
}

/// The start of the source file whose name ends at `colon`.
pub fn location_start(text: Text, colon: usize) -> Option<usize> {
    static FILE_NAME: Set = FILE.without(":");
    let extension = text.skip_back(colon, &LETTER, 6);
    let is_source = text.before(extension) == b'.' && SOURCE_EXTENSIONS.has(text.word(extension, colon));
    let mut start = is_source.then(|| text.skip_back(colon, &FILE_NAME, MAX_FRAME))?;
    // A colon is part of the file's name only after a drive or a scheme, or before a port.
    while text.before(start) == b':'
        && (DIGIT.has(text.at(start)) || matches!(text.at(start), b'/' | b'\\'))
        && colon - start < MAX_FRAME
    {
        start = text.skip_back(start - 1, &FILE_NAME, MAX_FRAME);
    }
    // In `https://docs.rs:443` the ending is a country's.
    let host = text.skip_back(colon, &DOTTED_NAME, 128);
    (!text.has_before(host, "://")).then_some(start + usize::from(matches!(text.at(start), b'[' | b'<' | b'{')))
}

/// The end of `:12:7`, `(12,7)`, `:line 12` or ` on line 12` at `at`; `at` itself if there is none.
pub fn position_end(text: Text, at: usize) -> usize {
    static PAIR: Set = DIGIT.with(",");
    static SECOND: Set = DIGIT.with("lLoO ");
    if !SECOND.has(text.at(at + 1)) {
        return at;
    }
    if text.at(at) == b'(' {
        let end = text.skip(at + 1, &PAIR);
        return if end > at + 1 && text.at(end) == b')' { end + 1 } else { at };
    }
    let Some(line_end) =
        text.after_any(at, ":line |:| on line | line |, line ").and_then(|line| text.after_digits(line))
    else {
        return at;
    };
    text.after(line_end, ":").and_then(|column| text.after_digits(column)).unwrap_or(line_end)
}

/// V8, Java, .NET, Rust and Perl frames, which all begin with `at`.
pub fn at_frame(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let name = text.after(at, "at ").filter(|_| text.at(at) == b'a' && !GRAPHIC.has(text.before(at)))?;
    let window = text.until(at + MAX_FRAME);
    let is_indented = bare_line_start(text, at).is_some_and(|start| start < at);
    if let Some(end) = perl_end(window, name) {
        let is_call = text.has_before(at, " called ");
        return remove(text, if is_call { text.skip(text.skip_back(at, &LINE, MAX_FRAME), &BLANK) } else { at }, end);
    }
    let name = window.after_any(name, "async |new ").unwrap_or(name);
    let name_end = window.skip(name, &SYMBOL);
    let end = call_end(window, name, name_end, is_indented).or_else(|| bare_location_end(window, name, is_indented));
    if end.is_none() && (is_indented || text.has_any(name_end, "(| (")) {
        context.rescan(at);
    }
    remove(text, at, end?)
}

/// `script.pl line 12.` and `script.pl line 12, <STDIN> line 3.`
fn perl_end(text: Text, file: usize) -> Option<usize> {
    let file_end = text.after(file, "(eval ").map_or_else(|| text.skip(file, &FILE), |it| text.skip(it, &DIGIT) + 1);
    let end = text.after_digits(text.after(file_end, " line ")?)?;
    if !(text.slice(file, file_end).iter().any(|byte| b"./(".contains(byte)) || text.has(file, "-e ")) {
        return None;
    }
    let handle = text.after(end, ", <").and_then(|handle| text.after(text.skip(handle, &FILE), " line "));
    Some(handle.and_then(|line| text.after_digits(line)).unwrap_or(end))
}

/// `name (file:1:2)`, `a.b.C.name(C.java:1) ~[app.jar]` and `A.B.Name(Int32 id) in file:line 1`
fn call_end(text: Text, name: usize, name_end: usize, is_indented: bool) -> Option<usize> {
    let alias_end = text.after(name_end, " [as ").map_or(name_end, |alias| text.skip(alias, &SYMBOL));
    let inner = text.after_any(alias_end, " (|(").filter(|_| name_end > name)?;
    let mut depth = 1;
    let close = (inner..text.len()).take_while(|&at| !text.is_line_end(at)).find(|&at| {
        depth += i32::from(text.at(at) == b'(') - i32::from(text.at(at) == b')');
        depth == 0 || depth > 3
    });
    let close = close.filter(|_| depth == 0)?;
    let digits = text.skip_back(close, &DIGIT, 10);
    let has_position =
        digits < close && text.before(digits) == b':' && text.any(inner, close, &LETTER) && !DIGIT.has(text.at(name));
    // "Look at console.log(x)" is a sentence. A frame is indented, or has a namespace too.
    let dots = text.slice(name, name_end).iter().filter(|&&byte| byte == b'.').count();
    let is_qualified = inner == name_end + 1 && dots + usize::from(!LETTER.has(text.before(name.wrapping_sub(4)))) >= 2;
    let is_built_in = text.has_any(inner, "<anonymous>|native|unknown source|index ");
    let has_own_line = is_indented && text.ends_line(close + 1) && !DIGIT.has(text.at(name));
    if !(has_position || is_built_in || is_qualified || has_own_line) {
        return None;
    }
    let jar = text.after_any(close + 1, " ~[| [").and_then(|jar| text.after(text.skip(jar, &UNBRACKETED), "]"));
    let source = || text.after(close + 1, " in ").and_then(|file| text.find(file, text.skip(file, &LINE), ":line "));
    Some(jar.or_else(|| source().map(|line| position_end(text, line))).unwrap_or(close + 1))
}

/// `file:1:2`. Only a frame that has its own line may have spaces in it, or lack the column.
fn bare_location_end(text: Text, start: usize, is_indented: bool) -> Option<usize> {
    static POSITION: Set = DIGIT.with(":");
    static UNQUOTED: Set = LINE.without("\"{");
    let end = text.trim_end(start, text.skip(start, if is_indented { &UNQUOTED } else { &SYMBOL }), &BLANK);
    let position = text.trim_end(start, end, &POSITION);
    let colons = text.slice(position, end).iter().filter(|&&byte| byte == b':').count();
    let is_file = text.slice(start, position).iter().any(|byte| b"/\\<".contains(byte))
        || location_start(text, text.skip(position, &DIGIT)).is_some();
    let is_anonymous = is_indented && text.has(start, "<anonymous>");
    (is_file && DIGIT.has(text.before(end)) && colons >= 2 - usize::from(is_indented) || is_anonymous).then_some(end)
}

/// The line that announces a stack.
pub fn heading(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    if let Some(state) =
        text.after(at, "goroutine ").and_then(|id| text.after_digits(id)).filter(|&it| text.has(it, " ["))
    {
        return remove(text, at, text.after(text.skip(state + 2, &UNBRACKETED), "]:")?);
    }
    let mut end =
        text.skip(text.after_any(at, "stack backtrace:|stack trace:").filter(|&it| text.ends_line(it))?, &BLANK);
    let symbol_of = |line| numbered_line(text, line).or_else(|| text.after(text.skip(line, &BLANK), "at "));
    while let Some(symbol) = text.next_line(end).and_then(symbol_of) {
        end = text.skip(symbol, &LINE);
    }
    remove(text, at, end)
}

/// What follows `  12: `.
fn numbered_line(text: Text, line: usize) -> Option<usize> {
    text.after(text.after_digits(text.skip(line, &BLANK))?, ": ")
}

/// Lines that only their start gives away: a Rust frame without its heading, and the counts of frames left out.
pub fn line(context: &mut Context, line_break: usize) -> Option<Redaction> {
    let text = context.text;
    let start = text.skip(line_break + 1, &BLANK);
    let end = match text.at(start) {
        b'.' => text.after_any(
            text.after_digits(text.after(start, "... ")?)?,
            " more| common frames omitted| lines matching cause stack trace ...",
        )?,
        b'-' => text.find(text.after(start, "--- end of ")?, start + 100, " ---")? + 4,
        b'[' => text.after(text.after_digits(text.after(start, "[previous line repeated ")?)?, " more times]")?,
        b'0'..=b'9' => {
            let symbol = text.skip(numbered_line(text, start)?, &BLANK);
            let end = text.skip(symbol, &LINE);
            let is_path = text.ends_line(text.skip(symbol, &GRAPHIC)) && text.find(symbol, end, "::").is_some();
            (is_path || text.has(symbol, "0x")).then_some(end)?
        }
        _ => return None,
    };
    remove(text, start, end).filter(|_| text.ends_line(end) || QUOTE.has(text.at(end)))
}

/// Firefox and Safari: `name@url:1:2` and `name@[native code]`
pub fn browser_frame(context: &mut Context, at: usize) -> Option<Redaction> {
    static SCRIPT: Set = SYMBOL.without("@");
    static NAME_WITH_SPACES: Set = SYMBOL.without(":@").with(" ");
    let text = context.text;
    let window = text.until(at + MAX_FRAME);
    let end = window.after(at + 1, "[native code]").or_else(|| {
        let script = window.after(at + 1, "debugger eval code").unwrap_or(at + 1);
        // A script begins with a scheme, a folder, or its name and line.
        let name_end = window.skip(script, &DOTTED_NAME);
        let is_bare = window.at(name_end) == b':' && DIGIT.has(window.at(name_end + 1));
        let script = Some(script).filter(|_| is_bare || window.has_any(name_end, "/|:/|:http"))?;
        let script_end = window.skip(script, if is_bare { &SCRIPT } else { &SYMBOL });
        // An evaluated script is `url line 2 > eval:1:2`.
        let evaluated =
            window.after(script_end, " line ").and_then(|line| window.after(window.after_digits(line)?, " > "));
        let end = evaluated.map_or(script_end, |name| window.skip(name, &SYMBOL));
        let column = window.skip_back(end, &DIGIT, 10);
        let line = window.skip_back(column.checked_sub(1)?, &DIGIT, 10);
        let has_position =
            column < end && line + 1 < column && text.before(column) == b':' && text.before(line) == b':';
        let is_script = script > at + 1
            || text.slice(script, line).contains(&b'/')
            || location_start(text, line.wrapping_sub(1)).is_some();
        (has_position && is_script).then_some(end)
    })?;
    let line_start = text.skip_back(at, &NAME_WITH_SPACES, 128);
    let is_own_line =
        text.is_line_start(line_start) && text.slice(line_start, at).iter().filter(|&&byte| byte == b' ').count() < 5;
    remove(text, if is_own_line { line_start } else { text.skip_back(at, &SYMBOL, 128) }, end)
}

/// `#0 /app/index.php(12): run('argument')`, `#1 [internal function]: …` and `#2 {main}`
pub fn php_frame(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let place = text.after(text.after_digits(at + 1)?, " ")?;
    if let Some(end) = text.after(place, "{main}") {
        return remove(text, at, end);
    }
    // Where line breaks became spaces or escapes, a frame runs up to the next.
    static UNNUMBERED: Set = LINE.without("#");
    let window = text.until(place + 2 * MAX_FRAME);
    let mut end = window.skip(place, &UNNUMBERED);
    while window.at(end) == b'#' && text.before(end) != b' ' && !text.has_before(end, "\\n") {
        end = window.skip(end + 1, &UNNUMBERED);
    }
    if window.at(end) == b'#' {
        end -= if text.before(end) == b' ' { 1 } else { 2 };
    }
    let is_frame = text.has_any(place, "[internal function]| 0x|0x0") || text.find(place, end, ".php(").is_some();
    is_frame.then(|| remove(text, at, end))?
}

/// Frames that begin with their file: Ruby's, Go's, and the source excerpt that Node prints above an error.
pub fn frame_at_location(text: Text, colon: usize) -> Option<Redaction> {
    let end = position_end(text, colon);
    let file = location_start(text, colon);
    if let Some(method) = text.after_any(end, ":in `|:in '") {
        let method_end = text.find(method, text.until(method + 128).skip(method, &LINE), "'")? + 1;
        let file = file.unwrap_or_else(|| text.skip_back(colon, &FILE, MAX_FRAME));
        let line_start = text.skip(text.skip_back(file, &LINE, MAX_FRAME), &BLANK);
        let start = if text.has(line_start, "from ") { line_start } else { file };
        return remove(text, start, text.after_any(method_end, ": |:").unwrap_or(method_end));
    }
    let file = file?;
    // A traceback in a box, whose heading was cut off
    if text.has(end, " in ") && text.has_before(file, "│ ") {
        return remove(text, file - "│ ".len(), box_end(text, end));
    }
    let end = text.after(end, " +0x").map_or(text.skip(end, &BLANK), |offset| text.skip(offset, &LINE));
    if !text.is_line_end(end) {
        return None;
    }
    let Some(line_start) = bare_line_start(text, file) else {
        // Node's output may begin inside a string, or behind a label.
        return Rule::StackFrame.hides(file, excerpt_end(text, end)?);
    };
    if (text.has_before(colon, ".go") || text.has_before(colon, ".s")) && line_start < file {
        let line_break = line_start.saturating_sub(if text.has_before(line_start, "\r\n") { 2 } else { 1 });
        let function_end = text.skip_back(line_break, &BLANK, 64);
        let function = text.skip_back(function_end, &LINE, MAX_FRAME);
        let is_function = text.before(function_end) == b')'
            || text.skip(function, &GRAPHIC) == function_end
            || text.has(function, "created by ");
        return remove(text, if is_function { function } else { file }, end);
    }
    remove(text, file, excerpt_end(text, end).unwrap_or(end))
}

/// The end of the lines that rich draws a box around, from the one at `at` on.
pub fn box_end(text: Text, at: usize) -> usize {
    let mut end = text.skip(at, &LINE);
    while let Some(edge) = text.next_line(end).map(|line| text.skip(line, &BLANK))
        && (text.at(edge) == b'|' || text.has_any(edge, "│|╰|└|+-"))
    {
        end = text.skip(edge, &LINE);
    }
    end
}

/// A line of source, then a line of carets.
fn excerpt_end(text: Text, location_end: usize) -> Option<usize> {
    static POINTER: Set = BLANK.with("^~");
    let pointer = text.next_line(text.skip(text.next_line(location_end)?, &LINE))?;
    let end = text.skip(pointer, &POINTER);
    (text.is_line_end(end) && text.slice(pointer, end).contains(&b'^')).then_some(end)
}
