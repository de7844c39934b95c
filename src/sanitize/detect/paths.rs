//! File paths, told apart from the API routes that look like them.

use super::prelude::*;
use super::stacks::{frame_at_location, location_start, position_end};

/// Top folders of operating systems, containers and build services.
const ROOTS: Words = words!(
    "home root var etc opt srv usr tmp mnt media dev run lib lib64 bin sbin boot snap nix private volumes library
    applications system app workspace workspaces code src build builds data vercel github rustc go storage scratch work
    sandbox repo kaggle nfs www export cygdrive"
);

/// The folders of the Filesystem Hierarchy Standard, and files that any Unix has in them.
const STANDARD: Words = words!(
    "bin sbin boot etc home lib lib64 libexec include local log opt run share spool cache src system tmp usr var sh bash
    csh zsh env passwd group shadow gshadow login.defs shells hosts resolv.conf nsswitch.conf fstab mtab localtime profile"
);

/// Top segments that belong to a web server, whatever follows.
const ROUTES: Words = words!("api v1 v2 v3 v1beta well-known static assets next docs graphql trpc oauth");

/// What follows one of these words is a route.
const BEFORE_ROUTES: Words = words!("route endpoint url uri page pointer");
const METHODS: Words = words!("get post put patch delete head options");

/// Near one of these words, an unknown root is a folder's.
const FILE_WORDS: Words = words!(
    "enoent eacces eperm eexist eisdir enotdir erofs enospc errno file directory folder mkdir chdir scandir stat lstat
    module repository unlink mount volume cwd"
);

/// These end a path that has spaces in it.
const PROSE: Words = words!(
    "a an and or to from in into on at for of the is was are has does not because but with while as by failed could cannot line"
);

/// Colons, commas and brackets are decided one by one.
static SEGMENT: Set = GRAPHIC.without("\"'`<>|*?:;,()[]{}\\/").with_range(0x80, 0xe1);
static TRAILING: Set = Set::of(".!");
static EXTENDED: Set = Set::of("\\?");

pub fn at_slash(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let before = text.before(at);
    if before == b'~' && !ALNUM.has(text.before(at - 1)) && SEGMENT.has(text.at(at + 1)) {
        // A program's own file in the home folder, such as `~/.psqlrc`, names no user and no layout.
        let name_end = text.skip(at + 2, &LETTER);
        let is_programs = |found: &Redaction| text.at(at + 1) == b'.' && found.end == name_end;
        return path(context, at - 1, at).filter(|found| !is_programs(found));
    }
    let is_glued = match before {
        // `<directory>/.git/`
        b'>' => text.at(at + 1) == b'.',
        // A compiler's `-I/usr/include`
        b'I' | b'L' => text.before(at - 1) != b'-',
        // CJK text and punctuation come before a path without a space. An alphabet's letters do not.
        0x80.. => !(0xe2..=0xef).contains(&text.at(at.wrapping_sub(3))),
        _ => false,
    };
    let root_end = text.skip(at + 1, &SEGMENT);
    let root = text.word(at + 1, root_end);
    let is_kernels = words!("dev proc sys").has(root) && !text.has(at, "/dev/shm/");
    if is_glued || root_end == at + 1 || text.at(root_end) != b'/' || ROUTES.has(root) || is_kernels {
        return None;
    }
    let is_known = ROOTS.has(root)
        || text.slice(at + 1, root_end) == b"Users"
        || root_end == at + 2 && text.has(root_end, "/users/");
    if !is_known && at < context.no_path_until {
        return None;
    }
    if names_route(text, at) {
        context.rescan(at);
        return None;
    }
    let found = path(context, at, at).filter(|found| !is_standard(text.slice(at, found.end)))?;
    if is_known || found.rule == Rule::StackFrame || is_file(text, found, context.no_path_until) {
        return Some(found);
    }
    context.no_path_until = found.end;
    context.rescan(at);
    None
}

/// A short path of standard names alone is on every machine, and says nothing of an app or its users.
fn is_standard(path: &[u8]) -> bool {
    path.len() < 32 && path.split(|&it| it == b'/').all(|it| it.is_empty() || STANDARD.contains(it))
}

/// `DELETE /data/x` is a request, but "could not delete /data/x" is about a file.
fn names_route(text: Text, at: usize) -> bool {
    static GAP: Set = QUOTE.with(" ");
    let word = text.word_before(at);
    METHODS.has(word) && text.before(text.skip_back(at, &GAP, 2)).is_ascii_uppercase() || BEFORE_ROUTES.has(word)
}

/// The words before `unread` were read for an earlier run, which they did not make a path.
fn is_file(text: Text, found: Redaction, unread: usize) -> bool {
    static PATH: Set = SEGMENT.with("/()[] ").with_range(0xe2, 0xff);
    let near = text.skip_back(found.start, &LINE, found.start.saturating_sub(unread).min(64));
    has_extension(text, text.until(found.end).skip(found.start, &PATH))
        || text.has_any(found.end, ": permission denied|: read-only")
        || text.has_word(near, found.start, &LETTER, FILE_WORDS)
        || text.has_word(found.end, text.until(found.end + 40).skip(found.end, &LINE), &LETTER, FILE_WORDS)
}

fn has_extension(text: Text, end: usize) -> bool {
    let start = text.skip_back(end, &ALNUM, 8);
    text.before(start) == b'.' && LETTER.has(text.at(start)) && start < end
}

/// `C:\…`, `file://…`, and a source file with a line number.
pub fn at_colon(context: &mut Context, colon: usize) -> Option<Redaction> {
    let text = context.text;
    match text.at(colon + 1) {
        b'/' if text.has_before(colon, "file") => {
            path(context, colon - 4, text.after_any(colon, ":///|://|:/")? - 1).filter(|it| it.end > colon + 3)
        }
        b'\\' | b'/' => {
            let drive =
                colon.checked_sub(1).filter(|&drive| LETTER.has(text.at(drive)) && !ALNUM.has(text.before(drive)))?;
            let is_folder = !text.has(colon, "://") && !text.has_any(colon, ":\\\"|:\\n ");
            let start = if text.has_before(drive, "?\\") { text.skip_back(drive, &EXTENDED, 8) } else { drive };
            is_folder.then(|| path(context, start, colon + 1).filter(|it| it.end > colon + 2))?
        }
        b'0'..=b'9' => Rule::Path.hides(location_start(text, colon)?, position_end(text, colon)),
        _ => None,
    }
}

/// `\\server\share`, `~\…` and `%APPDATA%\…`
pub fn at_backslash(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    match text.before(at) {
        b'~' if ALNUM.has(text.at(at + 1)) && text.at(at + 1) != b'n' => path(context, at - 1, at),
        b'%' => {
            let name = text.skip_back(at - 1, &LETTER, 24);
            (text.before(name) == b'%' && name + 3 < at).then(|| path(context, name - 1, at))?
        }
        before if !ALNUM.has(before) && text.at(at + 1) == b'\\' => {
            let server = text.skip(at, &EXTENDED);
            let server_end = text.skip(server, &DOTTED_NAME);
            // `\\d\\w` is a regular expression, and `\\nfoo\\n` twice-escaped text.
            let opening = text.slice(at, server).iter().take_while(|&&byte| byte == b'\\').count();
            let is_share = server_end - server > 2
                && text.at(server_end) == b'\\'
                && text.skip(server_end, &EXTENDED) - server_end < opening;
            is_share.then(|| path(context, at, server_end))?
        }
        _ => None,
    }
}

/// The path that begins at `start` and has its first separator at `first`, with any line number after it.
/// It may turn out to open a stack frame.
fn path(context: &Context, start: usize, first: usize) -> Option<Redaction> {
    let text = context.text;
    let is_windows = text.at(first) == b'\\';
    let quote = Some(text.before(start)).filter(|&byte| QUOTE.has(byte));
    let mut end = piece_end(text, first, is_windows);
    while let Some(next) = after_space(text, end, is_windows, quote) {
        end = next;
    }
    let end = text.trim_end(first, end, &TRAILING);
    let is_frame = text.at(end) == b':' && DIGIT.has(text.at(end + 1)) && context.choices.is_on(RuleGroup::Stacks);
    match is_frame.then(|| frame_at_location(text, end)).flatten() {
        Some(frame) => Rule::StackFrame.hides(frame.start.min(start), frame.end),
        None => Rule::Path.hides(start, position_end(text, end)),
    }
}

/// The end of a stretch of path without a space.
fn piece_end(text: Text, from: usize, is_windows: bool) -> usize {
    static OPENING: Set = Set::of("([{");
    static CLOSING: Set = Set::of(")]}");
    static FOLDER_MARKS: Set = NAME.with(". ");
    let mut at = from;
    loop {
        let run_end = text.skip(at, &SEGMENT);
        // A private key that was passed as a file name has a rule of its own.
        if text.has_before(run_end, "-----begin") {
            return run_end - 10;
        }
        at = run_end;
        let next = text.at(at + 1);
        at += match text.at(at) {
            b'/' => 1,
            b'\\' if is_windows && !QUOTE.has(next) && !(text.has_any(at, "\\n|\\r") && has_extension(text, at)) => 1,
            b'\\' if next == b' ' => 2,
            // The drive in `file:///C:/…`
            b':' if matches!(next, b'/' | b'\\') && text.before(at.wrapping_sub(1)) == b'/' => 1,
            b'\'' if ALNUM.has(text.before(at)) && LETTER.has(next) => 1,
            b'(' | b'[' | b'{' => {
                let inner = text.skip(text.until(at + 2).skip(at, &OPENING), &FOLDER_MARKS);
                let closed = text.until(inner + 2).skip(inner, &CLOSING);
                let is_position = DIGIT.has(next) && has_extension(text, at);
                if closed == inner || is_position { return at } else { closed - at }
            }
            0xe2.. => match wide_end(text, at) {
                Some(end) => end - at,
                None => return at,
            },
            _ => return at,
        };
    }
}

/// The end of CJK text inside a path. The sentence around a path has no spaces either, so text that follows a
/// finished name belongs to the path only if more path comes after it.
fn wide_end(text: Text, start: usize) -> Option<usize> {
    let mut at = start;
    while text.at(at) >= 0xe3 && !matches!((text.at(at), text.at(at + 1)), (0xe3, 0x80) | (0xef, 0xbc | 0xbd)) {
        at += if text.at(at) >= 0xf0 { 4 } else { 3 };
    }
    let after = text.skip(at, &NAME);
    let goes_on = matches!(text.at(after), b'/' | b'\\') || text.at(after) == b'.' && ALNUM.has(text.at(after + 1));
    let is_name = matches!(text.before(start), b'/' | b'\\') || goes_on && !has_extension(text, start);
    (at > start && is_name).then_some(at.min(text.len()))
}

/// If the space at `space` is inside the path, the end of the next piece that certainly belongs to it.
fn after_space(text: Text, space: usize, is_windows: bool, quote: Option<u8>) -> Option<usize> {
    const MOST_WORDS: usize = 6;
    if text.at(space) != b' ' || has_extension(text, space) || matches!(text.before(space), b'.' | b'/' | b'!') {
        return None;
    }
    let separator = if is_windows { b'\\' } else { b'/' };
    let is_capitalised = |at: usize| text.at(at).is_ascii_uppercase() || text.at(at) >= 0xc3;
    let in_title = is_capitalised(text.skip_back(space, &SEGMENT, 64));
    let mut end = space;
    let mut second_name = None;
    for index in 0..MOST_WORDS {
        let start = end + 1;
        if text.at(end) != b' ' || matches!(text.at(start), b'/' | b'\\' | b'~') || text.at(start + 1) == b':' {
            break;
        }
        let window = text.until(start + 128);
        end = piece_end(window, start, is_windows);
        let word = text.slice(start, end);
        // "Documents and Settings" is a name; "/srv/app is read/write" is a sentence.
        let joins_title =
            in_title && text.at(end) == b' ' && is_capitalised(end + 1) && words!("and of the for").contains(word);
        if end == start
            || text.at(start) == b'-' && end > start + 1
            || text.has(end, "://")
            || PROSE.contains(word) && text.at(start).is_ascii_lowercase() && !joins_title
        {
            break;
        }
        let word_end = text.trim_end(start, end, &TRAILING);
        if word.contains(&separator) && !text.has_any(start, "i/o|and/or")
            || has_extension(text, word_end)
            || quote == Some(text.at(end))
        {
            return Some(piece_end(text, start, is_windows));
        }
        if index == 0 && in_title && is_capitalised(start) && !text.has(end, ":") {
            second_name = Some(start);
        }
        if word_end < end {
            break;
        }
    }
    second_name.map(|start| piece_end(text, start, is_windows))
}
