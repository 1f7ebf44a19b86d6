//! Columns that are separated by spaces rather than by a delimiter.

use std::ops::Range;

use forecheck_cells::{Batch, CellSpan};

use super::row::is_blank_or_rule;

#[derive(Debug, Clone, PartialEq)]
pub enum Alignment {
    /// Every run of spaces separates two cells.
    SpaceRuns,
    /// The ascending character positions, one between each two columns, at which every row has a space.
    /// Cells may be blank or contain spaces.
    FixedWidth(Vec<usize>),
}

impl Alignment {
    /// Finds the positions that are blank in all of `lines`, of which the first is the header.
    pub fn detect_fixed_width(lines: &[&[u8]]) -> Option<Self> {
        let is_row = |line: &&&[u8]| !is_comment(line) && !is_blank_or_rule([**line].into_iter());
        let mut rows = lines.iter().filter(is_row).map(|line| flag_filled_positions(line));
        let mut header = rows.next()?;
        let mut data = vec![false; header.len()];
        for row in rows {
            data.resize(data.len().max(row.len()), false);
            data.iter_mut().zip(row).for_each(|(is_filled, flag)| *is_filled |= flag);
        }
        header.resize(data.len(), false);
        let mut segments: Vec<Range<usize>> = Vec::new();
        for position in (0..data.len()).filter(|&position| header[position] || data[position]) {
            match segments.last_mut() {
                Some(last) if last.end == position => last.end += 1,
                _ => segments.push(position..position + 1),
            }
        }
        let columns = merge_segments(segments, &header, &data);
        // Values wider than any sampled usually grow leftwards, so a boundary follows its left column.
        let boundaries: Vec<usize> =
            columns.split_last()?.1.iter().map(|column| column.end).collect();
        (!boundaries.is_empty()).then_some(Self::FixedWidth(boundaries))
    }

    /// Replaces the cells of each record in `batch`, which was split at every space for `SpaceRuns`, and only
    /// into lines for `FixedWidth`. A comment becomes one cell.
    pub fn regroup_cells(&self, batch: &mut Batch) {
        let (text, mut cells) = (&batch.text, Vec::with_capacity(batch.cells.len()));
        for record in &mut batch.records {
            let spans = &batch.cells[record.first_cell as usize..][..record.cell_count as usize];
            let is_filled = |span: &&CellSpan| {
                let range = span.to_range();
                !range.is_empty() || text.get(range.end) == Some(&b'"')
            };
            let first_cell = cells.len();
            match (self, spans.iter().find(is_filled).map(|span| span.to_range())) {
                (_, None) => cells.push(CellSpan::default()),
                (_, Some(first))
                    if is_comment(&text[first.clone()])
                        && !text[..first.start].ends_with(b"\"") =>
                {
                    let length = memchr::memchr2(b'\n', b'\r', &text[first.start..]);
                    cells.push(CellSpan::new(
                        first.start..length.map_or(first.end, |length| first.start + length),
                    ));
                }
                (Self::SpaceRuns, _) => cells.extend(spans.iter().filter(is_filled)),
                (Self::FixedWidth(boundaries), Some(line)) => {
                    split_line(text, line, boundaries, &mut cells)
                }
            }
            record.first_cell = first_cell as u32;
            record.cell_count = (cells.len() - first_cell) as u32;
        }
        batch.cells = cells;
    }
}

/// A segment that lacks a name or data is one word of a longer cell, if a single space leads to the side that
/// cells are aligned on. `header` and `data` flag the filled positions.
fn merge_segments(
    segments: Vec<Range<usize>>,
    header: &[bool],
    data: &[bool],
) -> Vec<Range<usize>> {
    const MAX_ROW_NUMBER_WIDTH: usize = 7;
    let count_flush = |get_edge: fn(&Range<usize>) -> usize| {
        segments.iter().map(get_edge).filter(|&edge| header[edge] && data[edge]).count()
    };
    let is_right_aligned =
        count_flush(|segment| segment.end - 1) > count_flush(|segment| segment.start);
    let is_partial = |range: &Range<usize>| {
        let has_name = header[range.clone()].contains(&true);
        let is_row_number = !has_name && range.end <= MAX_ROW_NUMBER_WIDTH;
        !(is_row_number || has_name && data[range.clone()].contains(&true))
    };
    let mut columns: Vec<Range<usize>> = Vec::new();
    for segment in segments {
        match columns.last_mut() {
            Some(last)
                if segment.start == last.end + 1
                    && is_partial(if is_right_aligned { last } else { &segment }) =>
            {
                last.end = segment.end;
            }
            _ => columns.push(segment),
        }
    }
    columns
}

/// `#1` starts a row of data.
fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#'] | [b'#', b' ' | b'#' | b'a'..=b'z', ..])
}

fn is_character_start(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

fn flag_filled_positions(line: &[u8]) -> Vec<bool> {
    line.iter().filter(|&&byte| is_character_start(byte)).map(|&byte| byte != b' ').collect()
}

/// Appends the trimmed cells of `line`. A line with text on a boundary is left as one cell.
fn split_line(text: &[u8], line: Range<usize>, boundaries: &[usize], cells: &mut Vec<CellSpan>) {
    let first_cell = cells.len();
    let mut offsets = line.clone().filter(|&offset| is_character_start(text[offset]));
    let (mut start, mut position) = (line.start, 0);
    for boundary in boundaries.iter().map(Some).chain([None]) {
        let end =
            boundary.and_then(|boundary| offsets.nth(boundary - position)).unwrap_or(line.end);
        if end < line.end && text[end] != b' ' {
            cells.truncate(first_cell);
            return cells.push(CellSpan::new(line));
        }
        let trimmed_start = end - text[start..end].trim_ascii_start().len();
        cells.push(CellSpan::new(
            trimmed_start..trimmed_start + text[start..end].trim_ascii().len(),
        ));
        (start, position) = (end, boundary.map_or(0, |boundary| boundary + 1));
    }
}
