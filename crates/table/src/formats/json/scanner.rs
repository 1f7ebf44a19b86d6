//! Finds the end of each top-level value in pushed input, since `serde_json` cannot suspend a parse.
//! It also replaces the `NaN` and `Infinity` that Python writes with valid JSON of the same length.

use std::ops::Range;

use crate::limits::MAX_JSON_DEPTH;

const NON_FINITE_LITERALS: [(&[u8], &[u8]); 3] =
    [(b"NaN", b"\"\" "), (b"Infinity", b"\"inf\"   "), (b"-Infinity", b"\"-inf\"   ")];
const MAX_LITERAL_BYTES: usize = 9;

/// Whether `line` is a comment or a Markdown fence, which may precede or follow a top-level value.
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

/// Each variant has the byte offset of the error.
pub enum ScanError {
    UnexpectedText(usize),
    TooDeep(usize),
}

#[derive(Default)]
pub struct Scanner {
    /// Exceeds the buffer's length by 1 if the buffer ends with a backslash in a string.
    offset: usize,
    value_start: usize,
    depth: usize,
    is_in_string: bool,
}

impl Scanner {
    /// Returns the range of the next complete array or object. Its syntax is not validated.
    pub fn find_next_value(
        &mut self,
        buffer: &mut [u8],
        is_closed: bool,
    ) -> Result<Option<Range<usize>>, ScanError> {
        while let Some(rest @ &mut [byte, ..]) = buffer.get_mut(self.offset..) {
            if self.is_in_string {
                let length = memchr::memchr2(b'"', b'\\', rest).unwrap_or(rest.len());
                self.is_in_string = rest.get(length) != Some(&b'"');
                self.offset +=
                    length + rest.get(length).map_or(0, |&byte| 1 + usize::from(byte == b'\\'));
                continue;
            }
            match byte {
                b'[' | b'{' if self.depth == MAX_JSON_DEPTH => {
                    return Err(ScanError::TooDeep(self.offset));
                }
                b'[' | b'{' => {
                    if self.depth == 0 {
                        self.value_start = self.offset;
                    }
                    self.depth += 1;
                }
                // Concatenated files can have a byte-order mark between values.
                b' ' | b'\t' | b'\r' | b'\n' | b',' | 0xef | 0xbb | 0xbf => {}
                _ if self.depth == 0 && rest.len() < 3 && !is_closed => break,
                _ if self.depth == 0 && is_comment(rest) => match memchr::memchr(b'\n', rest) {
                    Some(length) => self.offset += length,
                    None => break,
                },
                _ if self.depth == 0 => return Err(ScanError::UnexpectedText(self.offset)),
                b']' | b'}' => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        self.offset += 1;
                        return Ok(Some(self.value_start..self.offset));
                    }
                }
                b'"' => self.is_in_string = true,
                b'N' | b'I' | b'-' if rest.len() < MAX_LITERAL_BYTES && !is_closed => break,
                b'N' | b'I' | b'-' => {
                    let mut literals = NON_FINITE_LITERALS.into_iter();
                    if let Some((_, json)) = literals.find(|(literal, _)| rest.starts_with(literal))
                    {
                        rest[..json.len()].copy_from_slice(json);
                        self.is_in_string = true;
                    }
                }
                _ => {}
            }
            self.offset += 1;
        }
        Ok(None)
    }

    pub fn get_open_value_start(&self) -> Option<usize> {
        (self.depth > 0).then_some(self.value_start)
    }

    /// Returns the number of bytes before the open value, which the caller must remove from the buffer.
    pub fn release_consumed_bytes(&mut self) -> usize {
        let consumed_bytes = self.get_open_value_start().unwrap_or(self.offset);
        (self.offset, self.value_start) = (self.offset - consumed_bytes, 0);
        consumed_bytes
    }
}
