//! Finds the tables in one JSON document: lists of records or rows, and objects of columns or records.

use std::borrow::Cow;

use forecheck_schema::{
    Error, ErrorKind, Result,
    format::{format_count, quote_and_truncate},
    report::saved_map,
};
use hashbrown::HashMap;

use super::{
    count_line_feeds,
    orientation::{have_similar_keys, is_column_oriented, name_key_column},
    records::{MAX_FLATTENED_DEPTH, RecordBuilder},
    value::{Entry, Kind, Value},
};
use crate::{
    file::Sheet,
    limits::{self, CellBudget},
};

/// An object with more scalars or lists than this is a map from ids, not a set of named fields.
const MAX_NAMED_FIELDS: usize = 50;
/// A longer scalar beside a list is a description, which is not kept.
const MAX_CONSTANT_BYTES: usize = 1_000;
/// The least number of entries for which a whole document of one kind of scalar is a map from ids.
const MIN_SCALAR_MAP_ENTRIES: usize = 5;

/// A value, after the index of its column.
type ColumnValue<'a> = (usize, Value<'a>);

/// `text` must be one valid array or object, which starts on `first_line`.
pub fn find_sheets(text: &str, first_line: u32, budget: &mut CellBudget) -> Result<Vec<Sheet>> {
    let root = Value::new(text);
    let lines = LineLocator { text, offset: 0, line: first_line };
    let mut finder = TableFinder {
        lines,
        budget,
        constants: Vec::new(),
        sheets: Vec::new(),
        length_error: None,
    };
    finder.find_tables("", root, 0)?;
    if !finder.sheets.is_empty() {
        return Ok(finder.sheets);
    }
    finder.length_error.take().map_or(Ok(()), Err)?;
    if root.get_kind() == Kind::Array
        || root.collect_entries()?.iter().all(|(_, value)| !is_filled_scalar(*value))
    {
        return Err(Error::new(
            ErrorKind::NoRows,
            "The JSON holds no table: no list of records, and no columns.",
        ));
    }
    let mut builder = RecordBuilder::default();
    builder.add_record(root, first_line, finder.budget)?;
    builder.into_sheets("", finder.budget)
}

/// Parses `{"columns": [names]}`, which is the first line of a decoded Parquet file.
pub fn parse_header_record(record: Value) -> Option<Vec<String>> {
    match &record.collect_entries().ok()?[..] {
        [(key, names)] if key == "columns" => parse_column_names(*names),
        _ => None,
    }
}

/// Parses a list of names, or of objects with a `name`.
fn parse_column_names(list: Value) -> Option<Vec<String>> {
    list.get_element_kind()?;
    let parse_name = |(_, element): Entry| {
        let name = match element.get_kind() {
            Kind::Object => find_entry(&element.collect_entries().ok()?, "name")?,
            _ => element,
        };
        Some(name.to_cell().trim().to_owned())
    };
    list.collect_entries().ok()?.into_iter().map(parse_name).collect()
}

fn find_entry<'a>(entries: &[Entry<'a>], key: &str) -> Option<Value<'a>> {
    entries.iter().find(|(entry_key, _)| entry_key == key).map(|&(_, value)| value)
}

fn collect_members<'a>(values: impl Iterator<Item = Value<'a>>) -> Result<Vec<Vec<Entry<'a>>>> {
    let mut entry_count = 0;
    let collect_entries = |value: Value<'a>| {
        let entries = value.collect_entries()?;
        entry_count += entries.len();
        limits::check_json_entries(entry_count).map(|()| entries)
    };
    values.map(collect_entries).collect()
}

fn is_filled_scalar(value: Value) -> bool {
    value.get_kind().is_scalar() && value.get_kind() != Kind::Null
}

fn join_path(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

fn reject_saved_output(entries: &[Entry]) -> Result<()> {
    let message = if find_entry(entries, "format")
        .is_some_and(|format| format.to_cell() == saved_map::FORMAT)
    {
        "This is a saved recalibration map, not a table. Open the forecasts, then apply the map to them."
    } else if ["spec", "finding", "forecasters"]
        .iter()
        .all(|key| find_entry(entries, key).is_some())
    {
        "This is a saved Forecheck report, which has no rows to score. Open it alone in the page."
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::UnsupportedFormat, message))
}

/// Computes the line numbers of values in `text`, from the last one located.
struct LineLocator<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
}

impl LineLocator<'_> {
    fn locate_value(&mut self, value: Value) -> u32 {
        let offset = value.as_str().as_ptr().addr() - self.text.as_ptr().addr();
        let line_feed_count = count_line_feeds(
            &self.text.as_bytes()[offset.min(self.offset)..offset.max(self.offset)],
        );
        self.line = if offset < self.offset {
            self.line - line_feed_count
        } else {
            self.line + line_feed_count
        };
        self.offset = offset;
        self.line
    }
}

struct TableFinder<'a, 'b> {
    lines: LineLocator<'a>,
    budget: &'b mut CellBudget,
    /// The scalars of the enclosing objects. See `crate::constants`.
    constants: Vec<(String, Value<'a>)>,
    sheets: Vec<Sheet>,
    /// Reported only if the document has no table.
    length_error: Option<Error>,
}

impl<'a> TableFinder<'a, '_> {
    fn find_tables(&mut self, path: &str, value: Value<'a>, depth: usize) -> Result<()> {
        match value.get_kind() {
            Kind::Array if value.get_element_kind().is_some_and(|kind| !kind.is_scalar()) => {
                self.read_list(path, value, RecordBuilder::default(), None)
            }
            Kind::Object if depth < MAX_FLATTENED_DEPTH => {
                let constant_count = self.constants.len();
                self.search_object(path, value.collect_entries()?, depth)?;
                self.constants.truncate(constant_count);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn search_object(&mut self, path: &str, entries: Vec<Entry<'a>>, depth: usize) -> Result<()> {
        if depth == 0 {
            reject_saved_output(&entries)?;
        }
        let filter_entries = |is_match: fn(Value) -> bool| -> Vec<Entry<'a>> {
            entries.iter().filter(|(_, value)| is_match(*value)).cloned().collect()
        };
        let scalars = filter_entries(is_filled_scalar);
        let objects = filter_entries(|value| value.get_kind() == Kind::Object);
        let lists = filter_entries(|value| value.get_kind() == Kind::Array);
        let min_map_entries =
            if depth == 0 { MIN_SCALAR_MAP_ENTRIES } else { MAX_NAMED_FIELDS + 1 };
        let is_scalar_map = objects.is_empty()
            && lists.is_empty()
            && scalars.len() >= min_map_entries
            && scalars
                .iter()
                .filter(|(_, value)| value.get_kind() == scalars[scalars.len() - 1].1.get_kind())
                .count()
                * 10
                >= scalars.len() * 9;
        if is_scalar_map {
            return self.read_keyed_rows(path, &entries);
        }
        if scalars.len() <= MAX_NAMED_FIELDS {
            self.constants.extend(scalars.into_iter().map(|(key, value)| (key.into(), value)));
        }
        let members = collect_members(objects.iter().map(|&(_, object)| object))?;
        if have_similar_keys(&members) {
            if is_column_oriented(&members) {
                let names: Vec<&str> = objects.iter().map(|(name, _)| &**name).collect();
                self.read_columns(path, &names, members)?;
            } else {
                drop(members);
                self.read_keyed_rows(path, &objects)?;
            }
            return self.search_lists(path, lists, depth);
        }
        let mut unsearched_objects = Vec::new();
        for ((key, object), fields) in objects.iter().zip(members) {
            let is_metadata = fields.len() <= MAX_NAMED_FIELDS
                && fields.iter().all(|(_, value)| value.get_kind().is_scalar());
            if !is_metadata {
                unsearched_objects.push((key, *object));
            } else if objects.len() <= MAX_NAMED_FIELDS {
                self.constants
                    .extend(fields.into_iter().map(|(name, value)| (join_path(key, &name), value)));
            }
        }
        self.search_lists(path, lists, depth)?;
        unsearched_objects.into_iter().try_for_each(|(key, object)| {
            self.find_tables(&join_path(path, key), object, depth + 1)
        })
    }

    /// Reads the tables that the sibling `lists` of one object form.
    fn search_lists(&mut self, path: &str, mut lists: Vec<Entry<'a>>, depth: usize) -> Result<()> {
        let header = ["columns", "headers", "header", "fields"]
            .into_iter()
            .find_map(|key| find_entry(&lists, key));
        let rows = lists.iter().find(|(_, list)| list.get_element_kind() == Some(Kind::Array));
        if let Some((_, rows)) = rows
            && let Some(names) = header.and_then(parse_column_names)
        {
            let mut builder = RecordBuilder::default();
            builder.set_header(names)?;
            return self.read_list(path, *rows, builder, find_entry(&lists, "index"));
        }
        let record_lists: Vec<Entry> =
            lists.extract_if(.., |(_, list)| list.is_record_list()).collect();
        let lengths =
            lists.iter().map(|(_, list)| list.count_elements()).collect::<Result<Vec<_>>>()?;
        let is_scalar_list =
            |index: &usize| lists[*index].1.get_element_kind().is_some_and(Kind::is_scalar);
        let longest = (0..lists.len()).filter(is_scalar_list).max_by_key(|&index| lengths[index]);
        let is_column =
            |index: &usize| longest.is_some_and(|longest| lengths[*index] == lengths[longest]);
        let (columns, mut others): (Vec<usize>, Vec<usize>) = (0..lists.len()).partition(is_column);
        let other_scalar_list = others.iter().copied().find(is_scalar_list);
        if lists.len() > MAX_NAMED_FIELDS && lengths.iter().all(|&length| length < lists.len()) {
            self.read_keyed_rows(path, &lists)?;
            others.clear();
        } else if columns.len() > 1 {
            let names: Vec<&str> = columns.iter().map(|&index| &*lists[index].0).collect();
            self.read_columns(
                path,
                &names,
                collect_members(columns.iter().map(|&index| lists[index].1))?,
            )?;
        } else if let (Some(longest), Some(other)) = (longest, other_scalar_list) {
            let [first, second] = [longest, other].map(|index| {
                format!(
                    "{} has {}",
                    quote_and_truncate(&lists[index].0),
                    format_count(lengths[index], "value")
                )
            });
            let message = format!("The lists in the JSON differ in length: {first}, but {second}.");
            self.length_error = Some(Error::new(ErrorKind::NoRows, message));
        }
        if record_lists.len() > MAX_NAMED_FIELDS {
            self.read_keyed_rows(path, &record_lists)?;
        }
        let named_lists = record_lists.iter().filter(|_| record_lists.len() <= MAX_NAMED_FIELDS);
        named_lists
            .chain(others.iter().map(|&index| &lists[index]))
            .try_for_each(|(key, list)| self.find_tables(&join_path(path, key), *list, depth + 1))
    }

    /// `index` has a key for each row, as in pandas' `split` orientation.
    fn read_list(
        &mut self,
        path: &str,
        list: Value<'a>,
        mut builder: RecordBuilder,
        index: Option<Value<'a>>,
    ) -> Result<()> {
        let index = index.map(Value::collect_entries).transpose()?.unwrap_or_default();
        let keys: Vec<Cow<str>> = index.iter().map(|(_, key)| key.to_cell()).collect();
        let key_column = name_key_column(keys.iter());
        let (is_multiline, mut position) = (list.as_str().contains('\n'), 0);
        list.for_each_element(|record| {
            position += 1;
            let line = if is_multiline { self.lines.locate_value(record) } else { position as u32 };
            builder.add_record(record, line, self.budget)?;
            let key = key_column.zip(keys.get(position - 1));
            key.map_or(Ok(()), |(name, key)| builder.add_text_field(name, key, self.budget))
        })?;
        self.add_sheets(path, builder)
    }

    fn read_keyed_rows(&mut self, path: &str, rows: &[Entry<'a>]) -> Result<()> {
        let key_column = name_key_column(rows.iter().map(|(key, _)| key));
        let is_multiline =
            self.lines.locate_value(rows[0].1) < self.lines.locate_value(rows[rows.len() - 1].1);
        let mut builder = RecordBuilder::default();
        for (position, (key, row)) in (1..).zip(rows) {
            builder.start_row(
                if is_multiline { self.lines.locate_value(*row) } else { position },
                self.budget,
            )?;
            if let Some(name) = key_column {
                builder.add_text_field(name, key, self.budget)?;
            }
            match row.get_kind() {
                Kind::Object => builder.add_fields(*row, self.budget)?,
                _ => builder.add_field("value", *row, self.budget)?,
            }
        }
        self.add_sheets(path, builder)
    }

    /// The cells of `columns` are aligned by key or, if their keys are empty, by position.
    fn read_columns(
        &mut self,
        path: &str,
        names: &[&str],
        columns: Vec<Vec<Entry<'a>>>,
    ) -> Result<()> {
        let mut rows: Vec<(Cow<str>, Vec<ColumnValue>)> = Vec::new();
        let mut row_indices = HashMap::new();
        for (column, cells) in columns.into_iter().enumerate() {
            for (position, (key, value)) in cells.into_iter().enumerate() {
                let is_aligned = key.is_empty()
                    || rows.get(position).is_some_and(|(row_key, _)| *row_key == key);
                let row = if is_aligned {
                    position.min(rows.len())
                } else {
                    *row_indices.entry(key.clone()).or_insert(rows.len())
                };
                if row == rows.len() {
                    rows.push((key, Vec::new()));
                }
                rows[row].1.push((column, value));
            }
        }
        let key_column = name_key_column(rows.iter().map(|(key, _)| key));
        let mut builder = RecordBuilder::default();
        for (position, (key, cells)) in (1..).zip(rows) {
            builder.start_row(position, self.budget)?;
            if let Some(name) = key_column {
                builder.add_text_field(name, &key, self.budget)?;
            }
            cells.into_iter().try_for_each(|(column, value)| {
                builder.add_field(names[column], value, self.budget)
            })?;
        }
        self.add_sheets(path, builder)
    }

    fn add_sheets(&mut self, path: &str, mut builder: RecordBuilder) -> Result<()> {
        let constants =
            self.constants.iter().filter(|(_, value)| value.as_str().len() <= MAX_CONSTANT_BYTES);
        builder.constants =
            constants.map(|(name, value)| (name.clone(), value.to_cell().into())).collect();
        self.sheets.extend(builder.into_sheets(path, self.budget)?);
        limits::check_sheet_count(self.sheets.len())
    }
}
