//! Turns workbooks (xlsx, xlsb, xls, ods) and archives (zip, gz) into named streams: CSV for a sheet,
//! and its own bytes for a member.
//!
//! It is a separate crate so that a browser downloads it only when such a file is dropped.

mod archive;
mod errors;
mod limits;
mod source;
mod workbook;

use std::io::Read;

pub use errors::convert_io_error;
use forecheck_schema::{Error, ErrorKind, Result};
use limits::ByteBudget;
use source::Source;

const MAGIC_BYTES: u64 = 4;

/// A sheet or a member, which may itself be packed.
struct Entry {
    name: String,
    is_hidden: bool,
    source: Source,
}

/// A sheet, or a file in an archive.
pub struct Part {
    pub name: String,
    pub is_hidden: bool,
    source: Source,
    budget: ByteBudget,
}

impl Part {
    /// Every error of the reader wraps an [`Error`].
    pub fn open(&self) -> Box<dyn Read> {
        match self.source {
            // A sheet's text was counted when it was built.
            Source::Plain(_) => self.source.open(),
            _ => Box::new(self.budget.wrap_reader(self.source.open())),
        }
    }

    /// The declared length of the text in bytes, for reserving memory.
    pub fn get_size(&self) -> Option<u64> {
        self.source.get_size()
    }
}

#[derive(Clone, Copy)]
enum Format {
    Zip,
    LegacyWorkbook,
    Gzip,
}

fn detect_format(magic_bytes: &[u8]) -> Option<Format> {
    match magic_bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Format::Zip),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Format::LegacyWorkbook),
        [0x1f, 0x8b, ..] => Some(Format::Gzip),
        _ => None,
    }
}

/// Returns the parts that may contain a table: at least one, each with a unique name.
pub fn unpack(name: &str, bytes: Vec<u8>) -> Result<Vec<Part>> {
    let budget = ByteBudget::new(bytes.len());
    if let Some(Format::Gzip) = detect_format(&bytes) {
        budget.check_gzip_size(&bytes)?;
    }
    let mut parts = Vec::new();
    let file = Entry { name: name.to_owned(), is_hidden: false, source: bytes.into() };
    collect_parts(file, 0, &budget, &mut parts)?;
    if parts.is_empty() {
        return Err(Error::new(
            ErrorKind::NoRows,
            "The file holds no table: no filled sheet, and no CSV, JSON or Parquet file.",
        ));
    }
    Ok(parts)
}

fn collect_parts(
    entry: Entry,
    depth: usize,
    budget: &ByteBudget,
    parts: &mut Vec<Part>,
) -> Result<()> {
    let Entry { name, is_hidden, source } = entry;
    let mut magic_bytes = Vec::new();
    let is_invalid = matches!(source, Source::Invalid(_));
    if !is_invalid {
        source.open().take(MAGIC_BYTES).read_to_end(&mut magic_bytes).map_err(convert_io_error)?;
    }
    let Some(format) = detect_format(&magic_bytes) else {
        let is_duplicate_name = parts.iter().any(|part| part.name == name);
        let name = if is_duplicate_name { format!("{name} ({})", parts.len() + 1) } else { name };
        if is_invalid || !magic_bytes.is_empty() {
            parts.push(Part { name, is_hidden, source, budget: budget.clone() });
        }
        return limits::check_part_count(parts.len());
    };
    limits::check_depth(depth)?;
    let entries = match format {
        Format::Gzip => {
            let (name, source) = (name.trim_suffix(".gz").to_owned(), Source::Gzip(source.into()));
            return collect_parts(Entry { name, is_hidden, source }, depth + 1, budget, parts);
        }
        Format::LegacyWorkbook => workbook::read_xls_sheets(source.into_bytes(budget)?, budget)?,
        Format::Zip => archive::read_entries(source.into_bytes(budget)?, budget)?,
    };
    entries.into_iter().try_for_each(|entry| {
        let name = if depth == 0 { entry.name } else { format!("{name}/{}", entry.name) };
        collect_parts(Entry { name, ..entry }, depth + 1, budget, parts)
    })
}
