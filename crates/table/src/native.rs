//! Reads files from blocking streams, with every decoder linked in. `www/engine/file-loader.ts` is the
//! counterpart that loads the decoders on demand.

use std::io::{self, Read, Seek, SeekFrom};

use forecheck_encodings::{LegacyDecoder, decode_bom};
use forecheck_parquet::{EncodedColumn, ParquetDecoder};
use forecheck_schema::{Error, ErrorKind, Result};
use forecheck_unpack::unpack;

use crate::{
    Container, FileReader, Files, MAGIC_BYTES, PartInfo, detect_container, file::add_file_context,
    limits,
};

const CHUNK_BYTES: usize = 65_536;

impl Files {
    /// Adds a file of any supported format.
    pub fn add_file(&mut self, name: &str, mut bytes: impl Read + Seek) -> Result<()> {
        let size = bytes.seek(SeekFrom::End(0)).and_then(|size| bytes.rewind().map(|()| size)).ok();
        self.add_stream(name, &mut bytes, size)
    }

    /// Like `add_file`, for a pipe. Only workbooks, archives and Parquet files are buffered whole.
    /// `size` is a hint in bytes, for reserving memory.
    pub fn add_stream(
        &mut self,
        name: &str,
        stream: &mut dyn Read,
        size: Option<u64>,
    ) -> Result<()> {
        let add_context = |error| add_file_context(name, error);
        let (container, mut stream) = peek_container(stream).map_err(add_context)?;
        if container != Some(Container::Archive) {
            return self.add_from_reader(name, None, read_source(container, &mut stream, size));
        }
        let bytes = buffer_stream(&mut stream, size).map_err(add_context)?;
        let parts = unpack(name, bytes).map_err(add_context)?;
        parts.iter().try_for_each(|part| {
            let reader = match peek_container(part.open()) {
                Ok((container, mut stream)) => read_source(container, &mut stream, part.get_size()),
                Err(error) => create_failed_reader(error),
            };
            let info = PartInfo { name: &part.name, is_hidden: part.is_hidden };
            self.add_from_reader(name, Some(info), reader)
        })
    }

    /// Adds a file of delimited text or JSON, or one visible `part` of a file.
    pub fn add_text(
        &mut self,
        name: &str,
        part: Option<&str>,
        mut bytes: impl Read,
        size: Option<u64>,
    ) -> Result<()> {
        let part = part.map(|name| PartInfo { name, is_hidden: false });
        self.add_from_reader(name, part, read_source(None, &mut bytes, size))
    }
}

fn peek_container(mut stream: impl Read) -> Result<(Option<Container>, impl Read)> {
    let mut magic_bytes = Vec::new();
    stream
        .by_ref()
        .take(MAGIC_BYTES as u64)
        .read_to_end(&mut magic_bytes)
        .map_err(make_read_error)?;
    Ok((detect_container(&magic_bytes), io::Cursor::new(magic_bytes).chain(stream)))
}

fn buffer_stream(stream: &mut dyn Read, size: Option<u64>) -> Result<Vec<u8>> {
    limits::check_bytes(size.unwrap_or(0))?;
    let mut bytes = Vec::new();
    stream.take(limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(make_read_error)?;
    limits::check_bytes(bytes.len() as u64).map(|()| bytes)
}

/// An error is stored in the reader, because it matters only if this part of a file is selected.
fn read_source(
    container: Option<Container>,
    stream: &mut dyn Read,
    size: Option<u64>,
) -> FileReader {
    let reader = match container {
        Some(Container::Parquet) => buffer_stream(stream, size).and_then(read_parquet),
        _ => read_text(&mut decode_bom(stream), size),
    };
    reader.unwrap_or_else(create_failed_reader)
}

fn read_parquet(bytes: Vec<u8>) -> Result<FileReader> {
    let mut decoder = ParquetDecoder::new(bytes)?;
    let mut reader = FileReader::new(None);
    if decoder.is_flat() {
        while let Some(EncodedColumn { name, entries, codes }) = decoder.read_column()?
            && reader.add_column(&name, entries, codes)
        {}
        return Ok(reader);
    }
    loop {
        let chunk = decoder.read_chunk()?;
        if chunk.is_empty() || !reader.push(&chunk) {
            return Ok(reader);
        }
    }
}

fn read_text(stream: &mut dyn Read, size: Option<u64>) -> Result<FileReader> {
    let (mut reader, mut chunk) = (FileReader::new(size), vec![0; CHUNK_BYTES]);
    reader.set_decoder(Box::new(LegacyDecoder::default()));
    loop {
        match stream.read(&mut chunk) {
            Ok(byte_count) if byte_count > 0 && reader.push(&chunk[..byte_count]) => {}
            Ok(_) => return Ok(reader),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(make_read_error(error)),
        }
    }
}

fn create_failed_reader(error: Error) -> FileReader {
    let mut reader = FileReader::new(None);
    reader.set_error(error);
    reader
}

fn make_read_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| {
        Error::new(ErrorKind::ReadFailed, format!("The file cannot be read: {error}."))
    })
}
