//! One input file, and sheet selection within it.

use std::rc::Rc;

use forecheck_schema::{
    Error, Result, Spec,
    format::{format_count, format_list, quote_and_truncate},
    note::{MAX_EXAMPLE_COUNT, Note, SuggestedFix},
};

use crate::{
    Table,
    stack::{has_same_header, stack_tables},
};

/// As `spec.sheet`, stacks every sheet with the first one's header. Before a sheet's name, stacks the
/// visible sheets with that sheet's header.
pub const ALL_SHEETS: &str = "*";

#[derive(Debug)]
pub struct InputFile {
    pub name: String,
    pub sheets: Vec<Sheet>,
}

/// A sheet, a member of an archive, a table in a JSON file, or the whole of a text file.
#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    pub role: SheetRole,
    /// An error is reported only if this sheet is selected.
    pub table: Result<Rc<Table>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SheetRole {
    Table,
    /// A list inside JSON or Parquet records, with their fields repeated in its rows.
    NestedList,
    Hidden,
    /// A nested list that has no numbers like probabilities.
    Auxiliary,
}

impl From<Result<Table>> for Sheet {
    fn from(table: Result<Table>) -> Self {
        Self { name: String::new(), role: SheetRole::Table, table: table.map(Rc::new) }
    }
}

impl Sheet {
    /// False for a cover page or a list of notes. True for an unreadable sheet, which may be the data.
    fn can_contain_data(&self) -> bool {
        self.table.as_ref().map_or(true, |table| {
            let mut columns =
                table.get_columns().iter().map(|column| column.get_numbers().values.get_values());
            table.get_columns().len() > 1
                && columns.any(|values| values.iter().any(|value| !value.is_nan()))
        })
    }

    fn can_stack_with(&self, other: &Self) -> bool {
        matches!((&self.table, &other.table), (Ok(left), Ok(right)) if has_same_header(left, right))
    }

    pub fn get_nonempty_table(&self) -> Result<Rc<Table>> {
        let table = self.table.clone()?;
        table.require_rows()?;
        Ok(table)
    }
}

/// One way to read a file: a sheet, or the stack of the sheets that share a header.
#[derive(Debug, Clone)]
pub struct SheetGroup<'a> {
    /// The value of `spec.sheet` that selects this group.
    pub spec_value: String,
    sheets: Vec<&'a Sheet>,
}

impl SheetGroup<'_> {
    pub fn get_role(&self) -> SheetRole {
        self.sheets[0].role
    }

    pub fn is_stack(&self) -> bool {
        self.sheets.len() > 1
    }

    pub fn can_contain_data(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.can_contain_data())
    }

    /// The error of an unreadable sheet, with the sheet's name.
    pub fn get_read_error(&self) -> Option<Error> {
        let error = self.sheets[0].table.as_ref().err()?;
        Some(add_file_context(&self.sheets[0].name, error.clone()))
    }

    pub fn count_rows(&self) -> usize {
        self.sheets.iter().flat_map(|sheet| &sheet.table).map(|table| table.len()).sum()
    }

    pub fn to_choice(&self) -> SuggestedFix {
        let names = format_names(self.sheets.iter().copied());
        let row_count = format_count(self.count_rows(), "row");
        let label = match self.get_read_error() {
            Some(_) => format!("Read {names}"),
            None if self.is_stack() => format!("Read {names} together, {row_count}"),
            None => format!("Read {names}, {row_count}"),
        };
        SuggestedFix::new(label, Spec { sheet: Some(self.spec_value.clone()), ..Spec::default() })
    }

    fn build_table(&self) -> Result<Rc<Table>> {
        self.get_read_error().map_or(Ok(()), Err)?;
        stack_sheets(&self.sheets)
    }
}

/// Returns a warning that `groups` were not read, or `None` if there are none.
pub fn build_unread_sheets_note(groups: &[&SheetGroup]) -> Option<Note> {
    let sheets = groups.iter().flat_map(|group| group.sheets.iter().copied());
    let verb = if sheets.clone().count() == 1 { "was" } else { "were" };
    let message = format!("The file also has {}, which {verb} not read.", format_names(sheets));
    let errors = groups.iter().filter_map(|group| group.get_read_error());
    let mut note = Note::new_warning("other-sheets", message)
        .with_examples(errors.map(|error| error.to_string()));
    let readable_groups = groups.iter().filter(|group| group.get_read_error().is_none());
    note.evidence.suggested_fixes =
        readable_groups.take(MAX_EXAMPLE_COUNT).map(|group| group.to_choice()).collect();
    (!groups.is_empty()).then_some(note)
}

fn format_names<'a>(mut sheets: impl Iterator<Item = &'a Sheet>) -> String {
    const MAX_LISTED_NAMES: usize = 3;
    let listed = sheets.by_ref().take(MAX_LISTED_NAMES);
    let mut names: Vec<String> = listed.map(|sheet| quote_and_truncate(&sheet.name)).collect();
    let other_count = sheets.count();
    names.extend((other_count > 0).then(|| format_count(other_count, "other")));
    format_list(&names, "and")
}

impl InputFile {
    /// Whether `name` equals this file's name, ignoring directories.
    pub fn has_base_name(&self, name: &str) -> bool {
        self.name.rsplit(['/', '\\']).next() == name.rsplit(['/', '\\']).next()
    }

    pub fn find_sheet(&self, name: &str) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.name == name)
    }

    /// Whether `spec_value` names a sheet of this file, or a stack.
    pub fn has_sheet(&self, spec_value: &str) -> bool {
        let mut names = [spec_value, spec_value.trim_prefix(ALL_SHEETS)].into_iter();
        spec_value == ALL_SHEETS || names.any(|name| self.find_sheet(name).is_some())
    }

    /// Groups the sheets other than `joined_sheet` by header, in the file's order. Omits empty sheets.
    pub fn group_sheets<'a>(&'a self, joined_sheet: Option<&Sheet>) -> Vec<SheetGroup<'a>> {
        let mut groups: Vec<Vec<&Sheet>> = Vec::new();
        let is_empty = |sheet: &Sheet| sheet.table.as_ref().is_ok_and(|table| table.is_empty());
        for sheet in self.iter_sheets_except(joined_sheet).filter(|sheet| !is_empty(sheet)) {
            let is_match = |group: &&mut Vec<&Sheet>| {
                ![group[0].role, sheet.role].contains(&SheetRole::Hidden)
                    && group[0].can_stack_with(sheet)
            };
            match groups.iter_mut().find(is_match) {
                Some(group) => group.push(sheet),
                None => groups.push(vec![sheet]),
            }
        }
        let build_group = |sheets: Vec<&'a Sheet>| {
            let is_default_stack = |all: Vec<&Sheet>| {
                all.len() == sheets.len()
                    && all.iter().zip(&sheets).all(|(left, right)| std::ptr::eq(*left, *right))
            };
            let spec_value = match sheets[..] {
                [only] => only.name.clone(),
                _ if self.list_default_stack(joined_sheet).is_ok_and(is_default_stack) => {
                    ALL_SHEETS.to_owned()
                }
                _ => format!("{ALL_SHEETS}{}", sheets[0].name),
            };
            SheetGroup { spec_value, sheets }
        };
        groups.into_iter().map(build_group).collect()
    }

    /// Returns the table of `requested_sheet`, or else of the first group of sheets with data.
    pub fn select_table(
        &self,
        requested_sheet: Option<&str>,
        joined_sheet: Option<&Sheet>,
    ) -> Result<Rc<Table>> {
        if let [only] = &self.sheets[..] {
            return only.get_nonempty_table();
        } else if let Some(sheet) = requested_sheet.and_then(|name| self.find_sheet(name)) {
            return sheet.get_nonempty_table();
        } else if requested_sheet == Some(ALL_SHEETS) {
            return stack_sheets(&self.list_default_stack(joined_sheet)?);
        }
        let mut groups = self.group_sheets(joined_sheet);
        let stacked_name = requested_sheet.and_then(|value| value.strip_prefix(ALL_SHEETS));
        let is_requested = |group: &&SheetGroup| {
            group.sheets.iter().any(|sheet| Some(&*sheet.name) == stacked_name)
        };
        if let Some(group) = groups.iter().find(is_requested) {
            return group.build_table();
        }
        groups.retain(SheetGroup::can_contain_data);
        let [first, others @ ..] = &groups[..] else { return self.sheets[0].get_nonempty_table() };
        let choices = others.iter().take(MAX_EXAMPLE_COUNT).map(SheetGroup::to_choice);
        let table = first.build_table().map_err(|error| error.with_choices(choices))?;
        let others: Vec<_> =
            others.iter().filter(|group| group.get_role() != SheetRole::Auxiliary).collect();
        let Some(note) = build_unread_sheets_note(&others) else { return Ok(table) };
        let mut table = Rc::unwrap_or_clone(table);
        table.notes.push(note);
        Ok(Rc::new(table))
    }

    /// The sheets that `ALL_SHEETS` selects. Fails if any sheet is unreadable, since it may be one of them.
    fn list_default_stack(&self, joined_sheet: Option<&Sheet>) -> Result<Vec<&Sheet>> {
        let mut sheets: Vec<&Sheet> = self
            .iter_sheets_except(joined_sheet)
            .filter(|sheet| sheet.can_contain_data())
            .collect();
        for sheet in &sheets {
            sheet.table.clone().map_err(|error| add_file_context(&sheet.name, error))?;
        }
        let Some(&first) = sheets.first() else { return Ok(vec![&self.sheets[0]]) };
        sheets.retain(|sheet| first.can_stack_with(sheet));
        Ok(sheets)
    }

    fn iter_sheets_except(&self, excluded: Option<&Sheet>) -> impl Iterator<Item = &Sheet> {
        let excluded = excluded.map(std::ptr::from_ref);
        self.sheets.iter().filter(move |sheet| excluded != Some(std::ptr::from_ref(*sheet)))
    }
}

fn stack_sheets(sheets: &[&Sheet]) -> Result<Rc<Table>> {
    if let [only] = sheets {
        return only.get_nonempty_table();
    }
    let parts = sheets
        .iter()
        .map(|sheet| Ok((&*sheet.name, sheet.table.as_deref().map_err(Error::clone)?)));
    let mut table = stack_tables(&parts.collect::<Result<Vec<_>>>()?, "sheet")?;
    let names = format_names(sheets.iter().copied());
    table.notes.push(Note::new_detail(
        "stacked-sheets",
        format!("{names} have the same header, so they were read as one table."),
    ));
    Ok(Rc::new(table))
}

pub fn build_sheet_choices<'a>(
    names: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = SuggestedFix> {
    names.take(MAX_EXAMPLE_COUNT).map(|name| {
        let spec = Spec { sheet: Some(name.to_owned()), ..Spec::default() };
        SuggestedFix::new(format!("Read {}", quote_and_truncate(name)), spec)
    })
}

/// Prefixes the message of `error` with the file or sheet `name`.
pub fn add_file_context(name: &str, mut error: Error) -> Error {
    error.0.message = format!("In {}: {}", quote_and_truncate(name), error.0.message);
    error
}
