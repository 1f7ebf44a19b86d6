//! Push-based adapter for [`decode_bom`], for callers such as browsers that cannot provide a blocking reader.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{self, Read},
    rc::Rc,
};

use crate::decode_bom;

/// The decoder checks for a BOM only once, so it must not start with fewer bytes than this.
const MAX_BOM_BYTES: usize = 3;

pub struct BomDecoder {
    queue: InputQueue,
    reader: Box<dyn Read>,
}

/// Buffered input bytes and an end-of-input flag. The decoder reads them through a cloned handle.
#[derive(Clone, Default)]
struct InputQueue(Rc<RefCell<(VecDeque<u8>, bool)>>);

impl Read for InputQueue {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut *self.0.borrow_mut() {
            (bytes, false) if bytes.is_empty() => Err(io::ErrorKind::WouldBlock.into()),
            (bytes, _) => bytes.read(buffer),
        }
    }
}

impl Default for BomDecoder {
    fn default() -> Self {
        Self::new()
    }
}

impl BomDecoder {
    pub fn new() -> Self {
        let queue = InputQueue::default();
        Self { reader: Box::new(decode_bom(queue.clone())), queue }
    }

    /// Appends `bytes` to the input and returns the text that can be decoded so far.
    pub fn push_bytes(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.queue.0.borrow_mut().0.extend(bytes);
        let can_detect_bom = self.queue.0.borrow().0.len() >= MAX_BOM_BYTES;
        if can_detect_bom { self.drain_decoder() } else { Vec::new() }
    }

    /// Marks the end of the input and returns the remaining text.
    pub fn finish_input(mut self) -> Vec<u8> {
        self.queue.0.borrow_mut().1 = true;
        self.drain_decoder()
    }

    fn drain_decoder(&mut self) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.queue.0.borrow().0.len() + 8);
        // The only error is `WouldBlock` from an empty queue. Bytes read before it remain in `text`.
        let _ = self.reader.read_to_end(&mut text);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoding_is_independent_of_chunk_size() {
        let text = "équipe,p\r\nNîmes 🏉,0.25\r\n".repeat(999);
        let text_with_bom = format!("\u{feff}{text}");
        let [utf16_le, utf16_be] = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|to_bytes| text_with_bom.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>());
        let legacy = b"\xe9quipe,p";
        let [text, text_with_bom] = [text.as_bytes(), text_with_bom.as_bytes()];
        for (bytes, expected) in
            [(text_with_bom, text), (&utf16_le, text), (&utf16_be, text), (legacy, legacy)]
        {
            for chunk_size in [1, 2, 5, 9_999] {
                let mut decoder = BomDecoder::new();
                let mut actual: Vec<u8> =
                    bytes.chunks(chunk_size).flat_map(|chunk| decoder.push_bytes(chunk)).collect();
                actual.extend(decoder.finish_input());
                assert!(actual == expected, "output differs with chunk size {chunk_size}");
            }
        }
    }
}
