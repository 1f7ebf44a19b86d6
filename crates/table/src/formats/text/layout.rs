//! Infers a file's layout from its head: the delimiter, the header and the first data line.

use std::cmp::Reverse;

use forecheck_cells::{Batch, Record, Splitter};
use hashbrown::HashSet;

use super::{
    alignment::Alignment,
    header::{HeaderLocation, locate_header},
    row::{RowProfile, TypedRow, is_blank_or_rule},
};
use crate::{limits, values::CellKind};

/// Candidate delimiters. On equal scores, the last is selected.
const DELIMITERS: [u8; 4] = *b"|,;\t";
/// The delimiter for single-column files: a control byte that does not occur in text.
const NO_DELIMITER: u8 = 0x1f;
const MAX_SAMPLE_ROWS: usize = 300;
/// Lines above a fixed-width header, other than comments.
const MAX_TITLE_COUNT: usize = 5;

#[derive(Debug, Clone)]
pub struct Layout {
    pub delimiter: u8,
    /// Set if spaces separate the columns.
    pub alignment: Option<Alignment>,
    /// One per column, as bytes, and blank where the file gives none.
    pub names: Vec<Vec<u8>>,
    /// The row above the header, which may name groups of columns.
    pub groups: Vec<Vec<u8>>,
    pub header_line: Option<u32>,
    pub data_line: u32,
    pub profile: RowProfile,
}

impl Layout {
    pub fn detect_from_head(head: &[u8]) -> Self {
        if let Some(delimiter) = parse_declared_delimiter(head) {
            return LayoutSample::new(head, delimiter, None).into_layout();
        }
        let build_sample = |delimiter| LayoutSample::new(head, delimiter, None);
        let present = DELIMITERS.into_iter().filter(|delimiter| head.contains(delimiter));
        let delimited = present
            .map(build_sample)
            .filter(LayoutSample::is_table)
            .max_by_key(LayoutSample::score_delimiter);
        let best = match delimited {
            Some(sample) if sample.has_labels() => Some(sample),
            // The delimiter may be a decimal comma between spaces.
            Some(sample) => {
                detect_alignment(head).filter(LayoutSample::has_labels).or(Some(sample))
            }
            None => detect_alignment(head),
        };
        best.unwrap_or_else(|| build_sample(NO_DELIMITER)).into_layout()
    }
}

/// Spaces occur in any text, so they separate columns only if nearly every row is then complete.
fn detect_alignment(head: &[u8]) -> Option<LayoutSample> {
    memchr::memchr(b' ', head)?;
    let space_runs = LayoutSample::new(head, b' ', Some(Alignment::SpaceRuns));
    if space_runs.is_aligned_table(1.0) {
        return Some(space_runs);
    }
    let unsplit = LayoutSample::new(head, NO_DELIMITER, None);
    let lines: Vec<&[u8]> =
        unsplit.records.iter().map(|record| unsplit.batch.get_cell(record, 0)).collect();
    let detect_fixed_width = |header_index: usize| {
        let alignment = Alignment::detect_fixed_width(lines.get(header_index..)?)?;
        Some(LayoutSample::new(head, NO_DELIMITER, Some(alignment))).filter(|sample| {
            sample.header_location.header_index == Some(header_index)
                && sample.is_aligned_table(1.0)
        })
    };
    let header_indices = (0..lines.len()).filter(|&index| !unsplit.rows[index].has_hash_prefix());
    // A title that is taken for the header hides most of the boundaries under it.
    let samples = header_indices.take(MAX_TITLE_COUNT + 1).filter_map(detect_fixed_width);
    let fixed_width = samples.min_by_key(|sample| Reverse(sample.profile.cell_count));
    fixed_width.or_else(|| Some(space_runs).filter(|sample| sample.is_aligned_table(0.9)))
}

/// Parses Excel's delimiter declaration on the first line, such as `sep=;`.
fn parse_declared_delimiter(head: &[u8]) -> Option<u8> {
    let (key, rest) = head.strip_prefix(b"\"").unwrap_or(head).split_at_checked(4)?;
    let is_usable = |byte: &u8| *byte == b'\t' || byte.is_ascii_punctuation() && *byte != b'"';
    rest.first().copied().filter(|byte| key.eq_ignore_ascii_case(b"sep=") && is_usable(byte))
}

/// The first non-empty rows, split with one candidate delimiter.
struct LayoutSample {
    delimiter: u8,
    alignment: Option<Alignment>,
    batch: Batch,
    records: Vec<Record>,
    rows: Vec<TypedRow>,
    profile: RowProfile,
    header_location: HeaderLocation,
}

impl LayoutSample {
    fn new(head: &[u8], delimiter: u8, alignment: Option<Alignment>) -> Self {
        let mut batch = Batch::default();
        Splitter::new(delimiter).split_chunk(head, &mut batch);
        alignment.iter().for_each(|alignment| alignment.regroup_cells(&mut batch));
        let skip_count = usize::from(parse_declared_delimiter(head).is_some());
        let records = batch
            .records
            .iter()
            .skip(skip_count)
            .filter(|record| !is_blank_or_rule(batch.iter_cells(record)));
        let records: Vec<Record> = records.take(MAX_SAMPLE_ROWS).copied().collect();
        let parse_row = |record: &Record| {
            TypedRow::new(record.line, batch.iter_cells(record).take(limits::MAX_COLUMNS + 1))
        };
        let rows: Vec<TypedRow> = records.iter().map(parse_row).collect();
        let profile = RowProfile::from_rows(&rows);
        let header_location = locate_header(&rows, &profile);
        Self { delimiter, alignment, batch, records, rows, profile, header_location }
    }

    fn get_data_rows(&self) -> &[TypedRow] {
        self.rows.get(self.header_location.data_index..).unwrap_or_default()
    }

    fn is_table(&self) -> bool {
        let is_split = |row: &&TypedRow| row.cells.len() > 1 && !row.cells[0].starts_with("# ");
        let split_row_count = self.rows.iter().filter(is_split).count();
        let line_count = self.rows.iter().filter(|row| !row.has_hash_prefix()).count();
        split_row_count > 0
            && split_row_count * 4 >= line_count
            && !self.is_one_column_of_decimals()
    }

    /// Detects a single named column of decimal-comma numbers, such as `0,25` and `0,5`.
    fn is_one_column_of_decimals(&self) -> bool {
        let is_number = |row: &TypedRow| CellKind::from_cell(&row.cells.join(",")).is_value();
        let has_name =
            self.header_location.header_index.is_none() && self.header_location.data_index > 0;
        self.delimiter == b',' && has_name && self.get_data_rows().iter().all(is_number)
    }

    /// Whether the header names each column, and at least `min_share` of the data rows have a cell for each.
    fn is_aligned_table(&self, min_share: f64) -> bool {
        let column_count = self.profile.cell_count;
        let rows = || self.get_data_rows().iter().filter(|row| !row.cells[0].starts_with("# "));
        let full_row_count = rows().filter(|row| row.cells.len() == column_count).count();
        let has_names =
            match self.header_location.header_index.and_then(|index| self.rows.get(index)) {
                Some(header) => {
                    self.has_labels()
                        && (header.cells.len() == column_count || self.has_row_names(header))
                }
                None => {
                    self.find_comment_header().is_some()
                        || self
                            .rows
                            .iter()
                            .all(|row| row.has_hash_prefix() || row.count_values() == column_count)
                }
            };
        column_count > 1
            && has_names
            && full_row_count as f64 >= rows().count().max(1) as f64 * min_share
    }

    /// NumPy writes the header of space-separated values as a comment. Returns its row index and its names.
    fn find_comment_header(&self) -> Option<(usize, Vec<Vec<u8>>)> {
        self.alignment.as_ref().filter(|_| self.header_location.header_index.is_none())?;
        let index = self.header_location.data_index.checked_sub(1)?;
        let comment = self.batch.get_cell(self.records.get(index)?, 0).strip_prefix(b"#")?;
        let words = comment.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let names: Vec<Vec<u8>> = words.map(<[u8]>::to_vec).collect();
        (names.len() == self.profile.cell_count && !comment.contains(&b':'))
            .then_some((index, names))
    }

    fn has_labels(&self) -> bool {
        self.header_location.header_index.is_some()
            && self.profile.iter_value_columns().next().is_some()
    }

    /// Higher is better. A wrong delimiter splits or merges values, so fewer bytes parse as values.
    fn score_delimiter(&self) -> impl Ord + use<> {
        let cells = self.rows.iter().flat_map(|row| row.cells.iter().zip(&row.kinds));
        let value_bytes: usize =
            cells.filter(|(_, kind)| kind.is_value()).map(|(cell, _)| cell.len()).sum();
        let modal_width_row_count =
            self.rows.iter().filter(|row| row.cells.len() == self.profile.cell_count).count();
        (self.has_labels(), value_bytes, modal_width_row_count, self.profile.cell_count)
    }

    /// R writes each row's name first, with nothing above it. An unquoted decimal comma also makes
    /// rows one cell longer than the header, so with commas the names must be quoted, or the
    /// numbers must have decimal points.
    fn has_row_names(&self, header: &TypedRow) -> bool {
        let data_rows = self.get_data_rows();
        let names: HashSet<&String> = data_rows.iter().map(|row| &row.cells[0]).collect();
        let is_quoted = |record| self.batch.is_first_cell_quoted(record);
        let are_numbered = || data_rows.iter().all(|row| row.cells[0].parse::<u32>().is_ok());
        let has_decimal_point = |row: &TypedRow| {
            row.cells.iter().any(|cell| cell.starts_with("0.") && cell.parse::<f64>().is_ok())
        };
        names.len() == data_rows.len()
            && data_rows.iter().all(|row| row.cells.len() == header.cells.len() + 1)
            && data_rows.iter().any(|row| row.get_trimmed_width() > header.cells.len())
            && (self.records[self.header_location.data_index..].iter().all(is_quoted)
                || are_numbered()
                    && (self.delimiter != b',' || data_rows.iter().any(has_decimal_point)))
    }

    fn get_row_bytes(&self, index: usize) -> Vec<Vec<u8>> {
        self.batch.iter_cells(&self.records[index]).map(|cell| cell.trim_ascii().to_vec()).collect()
    }

    fn into_layout(self) -> Layout {
        let (mut names, mut groups) = (vec![Vec::new(); self.profile.cell_count], Vec::new());
        let mut header = self.header_location.header_index.filter(|&index| index < self.rows.len());
        if let Some(index) = header {
            names = self.get_row_bytes(index);
            if self.has_row_names(&self.rows[index]) {
                names.insert(0, Vec::new());
            }
            // NumPy writes its header as a comment.
            if names[0].starts_with(b"# ") && !names[0].starts_with(b"# of ") {
                names[0].drain(..2);
            }
            let above = self.rows[..index].last().filter(|above| above.count_filled_cells() > 1);
            if above.is_some_and(|above| above.line + 1 == self.rows[index].line) {
                groups = self.get_row_bytes(index - 1);
            }
        }
        if let Some((index, comment_names)) = self.find_comment_header() {
            (header, names) = (Some(index), comment_names);
        }
        let last_skipped = self.rows[..self.header_location.data_index.min(self.rows.len())].last();
        let profile = if self.get_data_rows().is_empty() {
            self.profile.clone()
        } else {
            RowProfile::from_rows(self.get_data_rows())
        };
        Layout {
            delimiter: self.delimiter,
            alignment: self.alignment,
            names,
            groups,
            header_line: header.map(|index| self.rows[index].line),
            data_line: last_skipped.map_or(1, |row| row.line + 1),
            profile,
        }
    }
}
