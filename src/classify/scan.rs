//! Lists every term that a text could be said to have, with its place.

use super::rules::COMPOUNDS;
use super::terms::{ANY_ENDING, Class, Letters, MAX_WORDS, PREFIX_BYTES, SENTENCE_END, Term, Token, Tokens};

/// Where a term's first and last words end, in half words.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Counts on from `position`, and returns where the text ends.
pub fn for_each_term(text: &str, mut position: u32, on_term: &mut dyn FnMut(Term, Span)) -> u32 {
    let text = ["\n", text, "\n"].concat();
    let tokens = tokens_of(&text);
    for (start, first) in tokens.iter().enumerate() {
        let (mut letters, mut end) = (Letters::NONE, position);
        position += width(first);
        let mut offer = |letters: Letters, end| on_term(letters.term(), Span { start: position, end });
        for at in (start..tokens.len().min(start + MAX_WORDS)).filter(|_| first.class != Class::Joined) {
            if tokens[at].class == Class::FullStop {
                offer(letters.then(SENTENCE_END), end);
            }
            end += width(&tokens[at]);
            if at < start + 2 {
                for prefix in PREFIX_BYTES.map_while(|length| tokens[at].word.get(..length)) {
                    offer(letters.then(Letters::of(prefix)).then(ANY_ENDING), end);
                }
            }
            letters = letters.then(tokens[at].letters);
            if tokens.get(at + 1).is_none_or(|next| next.class != Class::Joined) {
                offer(letters, end);
            }
        }
    }
    position
}

fn tokens_of(text: &str) -> Vec<Token<'_>> {
    let (mut reader, mut tokens, mut previous) = (Tokens(text.as_bytes()), Vec::new(), Letters::NONE);
    while let Some(mut token) = reader.take_one() {
        if previous.then(token.letters).is_among(COMPOUNDS) {
            token.class = Class::Joined;
        }
        previous = token.letters;
        tokens.push(token);
    }
    tokens
}

/// How far a token sets its neighbours apart, in half words. No terms meet across a full stop.
fn width(token: &Token) -> u32 {
    match token.class {
        Class::Attached | Class::Joined => 0,
        Class::Character => 1,
        Class::Word | Class::Comma => 2,
        Class::Colon => 8,
        Class::FullStop => 1024,
    }
}
