//! The one line worth reading in a proxy's error page.

use crate::base::text::{Text, part, trim};
use crate::sanitize::entity_at;

/// Where a page begins, if `text` holds one.
pub fn page_start(text: Text) -> Option<usize> {
    let opens_page =
        |at: usize| text.has_any(at, "<!doctype html|<html|<head>|<body|<title|<h1|<center>|<?xml|<error>");
    (0..text.len()).find(|&at| text.at(at) == b'<' && opens_page(at))
}

/// The text of the first element with this opening, such as `<title`. One that is cut off has none, since the cut
/// may leave half a secret that the sanitizer would not know.
pub fn element_text(page: &str, opening: &str) -> Option<String> {
    let text = Text(page.as_bytes());
    let mut at = text.find(0, text.len(), opening)?;
    let end = text.find(at, text.len(), &["</", part(opening, 1, opening.len())].concat())?;
    let mut content = String::new();
    while at < end {
        let (character, next) = match text.at(at) {
            b'<' => {
                (if text.has(at, "<br") { '\n' } else { ' ' }, text.find(at, end, ">").map_or(end, |close| close + 1))
            }
            b'&' => entity_at(text, at).unwrap_or(('&', at + 1)),
            _ => part(page, at, end).chars().next().map(|it| (it, at + it.len_utf8()))?,
        };
        content.push(character);
        at = next;
    }
    Some(trim(&content).to_owned()).filter(|content| !content.is_empty())
}
