//! CSV writer that escapes spreadsheet formulas, to prevent formula injection from input text.

use std::{borrow::Cow, io::Write};

use forecheck_schema::{
    ErrorKind,
    error::{Error, Result},
};

pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    pub fn new(output: W) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(output))
    }

    pub fn write_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        for cell in cells {
            self.0
                .write_field(escape_formula(cell.as_ref()).as_bytes())
                .map_err(make_write_error)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(make_write_error)
    }

    pub fn finish(mut self) -> Result<()> {
        self.0.flush().map_err(make_write_error)
    }
}

fn make_write_error(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::WriteFailed, format!("The rows could not be written: {error}."))
}

/// Inserts an apostrophe before each formula in `cell`. A spreadsheet that splits on semicolons or tabs
/// ignores CSV quoting, so the segment after each such delimiter or line break is checked too.
fn escape_formula(cell: &str) -> Cow<'_, str> {
    let segments = cell.split_inclusive([';', '\t', '\n', '\r']);
    if !segments.clone().any(is_formula) {
        return cell.into();
    }
    segments.flat_map(|segment| [if is_formula(segment) { "'" } else { "" }, segment]).collect()
}

fn is_formula(text: &str) -> bool {
    let text =
        text.trim_start_matches(|character: char| character.is_whitespace() || character == '"');
    let mut characters = text.chars();
    match characters.next() {
        Some('=' | '@' | '＝' | '＠') => true,
        Some('+' | '-' | '＋' | '－') => !is_numeric_suffix(characters.as_str()),
        _ => false,
    }
}

/// Whether `text` is safe after a leading sign: `150`, `1,5%`, `$3.50`, `2e-7`, or only dashes.
fn is_numeric_suffix(text: &str) -> bool {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let is_numeric_char = |character: char| {
        character.is_numeric() || character.is_whitespace() || ".,;'%$€£¥".contains(character)
    };
    let has_digit = digits.contains(char::is_numeric);
    text.trim().bytes().all(|byte| byte == b'-')
        || (has_digit
            && digits.chars().all(is_numeric_char)
            && exponent.trim().parse::<i32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_escaped() {
        for formula in ["=1+1", "@SUM(A1)", "+A1", "-2+3", " =A1", "-cmd|' /C calc'!A0", "-E1"] {
            assert_eq!(escape_formula(formula), format!("'{formula}"));
        }
        assert_eq!(escape_formula("a;=B1\t+C1"), "a;'=B1\t'+C1");
    }

    #[test]
    fn numbers_and_plain_text_are_not_escaped() {
        for cell in ["-150", "+130", "-0,5", "-1.5e-7", "-3%", "-$4.50", "-", "--", "", "a=b", "é"]
        {
            assert_eq!(escape_formula(cell), cell);
        }
    }

    #[test]
    fn cells_are_quoted_only_when_required() {
        let mut bytes = Vec::new();
        let mut writer = CsvWriter::new(&mut bytes);
        writer.write_row(["a,b", "say \"hi\"", ""]).unwrap();
        writer.finish().unwrap();
        assert_eq!(bytes, b"\"a,b\",\"say \"\"hi\"\"\",\n");
    }
}
