//! Finds a named secret that a model spells out over several events. An event whose piece of the answer ends in what
//! could begin a secret waits for the next one.

use super::secrets::{Mask, SecretFilter};
use super::text::offset;
use crate::protocols::packets::{Framing, Packet};
use crate::protocols::table::{Protocol, Sign};
use crate::protocols::tables::{COMMON, PROTOCOLS};
use std::ops::Range;

/// The most bytes of events that are held back for one secret.
const MAX_HELD_BYTES: usize = 256 << 10;

pub struct Spelled {
    filter: SecretFilter,
    /// Whole events.
    held: Vec<u8>,
    /// Where their pieces are.
    pieces: Vec<Range<usize>>,
    /// The pieces joined, as far as they are known to be safe.
    safe: Vec<u8>,
}

impl Spelled {
    pub fn new(secrets: &[String]) -> Self {
        let filter = SecretFilter::new(secrets, Mask::Placeholder);
        Self { filter, held: Vec::new(), pieces: Vec::new(), safe: Vec::new() }
    }

    pub fn push(&mut self, event: &[u8], protocol: Option<&Protocol>, output: &mut Vec<u8>) {
        // Finding the piece takes a third of an event's time.
        if self.held.is_empty() && !self.filter.could_begin_in(event) {
            return output.extend_from_slice(event);
        }
        let text = std::str::from_utf8(event).unwrap_or_default();
        let packet = Packet::of(text).filter(|it| !it.payload.is_empty());
        let find = |signs: &[Sign]| {
            let event = packet.as_ref()?.event();
            signs.iter().filter_map(|sign| event.find(sign.pattern)).map(|it| it.value).find(|it| !it.is_container())
        };
        let piece = match &packet {
            Some(it) if it.framing != Framing::Json && !it.event().payload.is_container() => Some(it.event().payload),
            _ => find(protocol.map_or(&[], |it| it.pieces))
                .or_else(|| find(PROTOCOLS[COMMON].pieces))
                .filter(|it| it.is_string()),
        };
        let piece = piece.and_then(|it| Some((offset(it.label(), text)?, it.label().as_bytes())));
        if let Some((start, piece)) = piece {
            self.pieces.push(self.held.len() + start..self.held.len() + start + piece.len());
            self.safe.extend(self.filter.push(piece, false).as_deref().unwrap_or(piece));
        }
        self.held.extend_from_slice(event);
        let ends_answer = piece.is_none() && packet.is_some() && find(PROTOCOLS[COMMON].idle).is_none();
        if ends_answer || !self.filter.is_holding() || self.held.len() > MAX_HELD_BYTES {
            self.flush(output);
        }
    }

    /// If the pieces had a secret, the first gets all that is left of them, since an escape must stay whole.
    pub fn flush(&mut self, output: &mut Vec<u8>) {
        self.safe.extend(self.filter.push(b"", true).unwrap_or_default());
        let mut copied = 0;
        if !self.pieces.iter().flat_map(|piece| &self.held[piece.clone()]).eq(&self.safe) {
            for piece in &self.pieces {
                output.extend_from_slice(&self.held[copied..piece.start]);
                output.append(&mut self.safe);
                copied = piece.end;
            }
        }
        output.extend_from_slice(&self.held[copied..]);
        self.held.clear();
        self.pieces.clear();
        self.safe.clear();
    }
}
