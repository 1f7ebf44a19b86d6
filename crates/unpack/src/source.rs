//! Streaming readers over plain or compressed bytes.

use std::{
    io::{self, Cursor, Read},
    ops::Range,
    rc::Rc,
};

use flate2::{CrcReader, bufread::DeflateDecoder, read::MultiGzDecoder};
use forecheck_schema::{Error, Result};

use crate::{errors::convert_io_error, limits::ByteBudget};

/// Part of a shared buffer.
#[derive(Clone)]
pub struct SharedBytes(Rc<Vec<u8>>, Range<usize>);

impl SharedBytes {
    pub fn slice(&self, start: u64, length: u64) -> Option<Self> {
        let start = self.1.start.checked_add(start.try_into().ok()?)?;
        let end = start.checked_add(length.try_into().ok()?)?;
        (end <= self.1.end).then(|| Self(self.0.clone(), start..end))
    }
}

impl From<Vec<u8>> for SharedBytes {
    fn from(bytes: Vec<u8>) -> Self {
        let range = 0..bytes.len();
        Self(Rc::new(bytes), range)
    }
}

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

pub enum Source {
    Plain(SharedBytes),
    /// The `zip` crate's reader borrows its archive, so it cannot be stored between calls from JavaScript.
    ZipMember {
        bytes: SharedBytes,
        is_deflated: bool,
        size: u64,
        crc: u32,
    },
    Gzip(Box<Source>),
    /// A sheet that cannot be used. The other sheets of its workbook still can.
    Invalid(Error),
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Plain(bytes.into())
    }
}

impl Source {
    pub fn open(&self) -> Box<dyn Read> {
        match self {
            Self::Plain(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::Invalid(error) => Box::new(FailingReader(error.clone())),
            Self::Gzip(inner) => Box::new(MultiGzDecoder::new(inner.open())),
            Self::ZipMember { bytes, is_deflated, size, crc } => {
                let raw = Cursor::new(bytes.clone());
                let text: Box<dyn Read> =
                    if *is_deflated { Box::new(DeflateDecoder::new(raw)) } else { Box::new(raw) };
                Box::new(CrcVerifyingReader(CrcReader::new(text.take(*size)), *crc))
            }
        }
    }

    pub fn get_size(&self) -> Option<u64> {
        match self {
            Self::Plain(bytes) => Some(bytes.as_ref().len() as u64),
            Self::ZipMember { size, .. } => Some(*size),
            Self::Gzip(inner) => inner.read_gzip_size(),
            Self::Invalid(_) => None,
        }
    }

    /// The trailer gives the size of the last member, modulo 2³². A damaged one gives noise, which is dropped.
    fn read_gzip_size(&self) -> Option<u64> {
        const MAX_PLAUSIBLE_RATIO: u64 = 30;
        const MAX_HINTED_BYTES: u64 = 1 << 30;
        let Self::Plain(bytes) = self else { return None };
        let size = u64::from(u32::from_le_bytes(*bytes.as_ref().last_chunk()?));
        (size <= MAX_HINTED_BYTES.min(MAX_PLAUSIBLE_RATIO * bytes.as_ref().len() as u64))
            .then_some(size)
    }

    pub fn into_bytes(self, budget: &ByteBudget) -> Result<SharedBytes> {
        if let Self::Plain(bytes) = self {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        budget.wrap_reader(self.open()).read_to_end(&mut bytes).map_err(convert_io_error)?;
        Ok(bytes.into())
    }
}

struct FailingReader(Error);

impl Read for FailingReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.clone()))
    }
}

/// Fails at the end of a stream whose checksum is not the expected one.
struct CrcVerifyingReader<R>(CrcReader<R>, u32);

impl<R: Read> Read for CrcVerifyingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => {
                Err(io::Error::other("the archive is damaged, as its checksum does not match"))
            }
            count => Ok(count),
        }
    }
}
