//! CSV export of a table: one number per column, at full precision. Values that are displayed as
//! percentages or percentage points are written as proportions, and their header says so.

use forecheck_schema::format::NumberFormat;

use super::{CellDetail, CellFlag, CellValue, RelatedNumber, ReportCell, ReportTable, SortOrder};
use crate::csv_writer::CsvWriter;

const PROPORTION_SUFFIX: &str = " (proportion)";

/// The CSV columns that one table column can be split into, in output order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellPart {
    Value,
    Low,
    High,
    ConditionalLow,
    ConditionalHigh,
    PValue,
    Related(RelatedNumber),
    Flag,
    Detail,
}

#[derive(Debug, Clone, Default)]
struct Field {
    text: String,
    /// `None` if the field is not a number.
    is_proportion: Option<bool>,
}

struct CsvColumn {
    header: String,
    fields: Vec<Field>,
}

impl ReportTable {
    pub fn to_csv(&self, order: Option<SortOrder>) -> String {
        let row_indices = self.sort_row_indices(order);
        let split_column = |column| self.split_column(column, &row_indices);
        let mut columns: Vec<CsvColumn> = (0..self.head.len()).flat_map(split_column).collect();
        add_unit_names(&mut columns);
        // The byte order mark tells a spreadsheet that the text is UTF-8.
        let mut bytes = Vec::from("\u{feff}");
        let mut writer = CsvWriter::new(&mut bytes);
        writer
            .write_row(columns.iter().map(|column| &column.header))
            .and_then(|()| {
                (0..self.rows.len()).try_for_each(|row| {
                    writer.write_row(columns.iter().map(|column| &column.fields[row].text))
                })
            })
            .and_then(|()| writer.finish())
            .unwrap_or_else(|_| unreachable!("writing to memory cannot fail"));
        String::from_utf8(bytes).expect("CSV output must be valid UTF-8")
    }

    /// Returns one CSV column for the values, and one for each other part that any cell has.
    fn split_column(&self, column: usize, row_indices: &[usize]) -> Vec<CsvColumn> {
        let empty_fields = || vec![Field::default(); row_indices.len()];
        let mut fields_by_part =
            std::collections::BTreeMap::from([(CellPart::Value, empty_fields())]);
        for (position, &row) in row_indices.iter().enumerate() {
            for (part, field) in self.rows[row].get(column).map_or_default(split_cell) {
                fields_by_part.entry(part).or_insert_with(empty_fields)[position] = field;
            }
        }
        let name = match &self.head[column].value {
            CellValue::PointsHeader(name) => (*name).to_owned(),
            value => value.format_text(),
        };
        let build_column = |(part, fields): (CellPart, _)| CsvColumn {
            header: format!("{name}{}", part.get_header_suffix()),
            fields,
        };
        fields_by_part.into_iter().map(build_column).collect()
    }
}

/// Names the unit in the column header or, where rows are different metrics, in the row header.
fn add_unit_names(columns: &mut [CsvColumn]) {
    let mut labeled_rows = std::collections::BTreeSet::new();
    for column in &mut *columns {
        let units = column.fields.iter().map(|field| field.is_proportion);
        let proportion_rows = units.clone().enumerate().filter(|(_, unit)| *unit == Some(true));
        if units.clone().any(|unit| unit == Some(false)) {
            labeled_rows.extend(proportion_rows.map(|(row, _)| row));
        } else if proportion_rows.count() > 0 {
            column.header += PROPORTION_SUFFIX;
        }
    }
    for row in labeled_rows {
        columns[0].fields[row].text += PROPORTION_SUFFIX;
    }
}

fn split_cell(cell: &ReportCell) -> Vec<(CellPart, Field)> {
    let make_text = |text: &str| Field { text: text.to_owned(), is_proportion: None };
    let make_number = |value: f64, format: NumberFormat| Field {
        // Adding zero turns −0 into 0.
        text: (value + 0.0).to_string(),
        is_proportion: Some(format.is_proportion()),
    };
    let split_bounds = |[low, high]: [f64; 2], format| {
        [(CellPart::Low, make_number(low, format)), (CellPart::High, make_number(high, format))]
    };
    let mut parts = Vec::new();
    match cell.value {
        CellValue::Absent => {}
        CellValue::Number(value, format) => {
            parts.push((CellPart::Value, make_number(value, format)))
        }
        CellValue::Range(bounds, format) => parts.extend(split_bounds(bounds, format)),
        ref label => parts.push((CellPart::Value, make_text(&label.format_text()))),
    }
    if let CellValue::Bin(edges) = cell.value {
        parts.extend(split_bounds(edges, NumberFormat::ExactPercent));
    }
    match cell.detail {
        None => {}
        Some(CellDetail::Text(ref text) | CellDetail::Reason(ref text)) => {
            parts.push((CellPart::Detail, make_text(text)));
        }
        Some(CellDetail::Interval { bounds, format, p_value }) => {
            parts.extend(split_bounds(bounds, format));
            parts.extend(p_value.map(|p| (CellPart::PValue, make_number(p, NumberFormat::Score))));
        }
        Some(CellDetail::ConditionalInterval([low, high], format)) => parts.extend([
            (CellPart::ConditionalLow, make_number(low, format)),
            (CellPart::ConditionalHigh, make_number(high, format)),
        ]),
        Some(CellDetail::Number(meaning, value)) => {
            parts.push((CellPart::Related(meaning), make_number(value, NumberFormat::Score)));
        }
    }
    parts.extend(cell.flag.map(|flag| match flag {
        CellFlag::Significant => (CellPart::Flag, make_text("yes")),
        CellFlag::Sparse => (CellPart::Flag, make_text("too few to tell")),
    }));
    parts
}

impl CellPart {
    fn get_header_suffix(self) -> &'static str {
        match self {
            Self::Value => "",
            Self::Low => ": low",
            Self::High => ": high",
            Self::ConditionalLow => ": low if independent",
            Self::ConditionalHigh => ": high if independent",
            Self::PValue => ": p",
            Self::Related(RelatedNumber::NullMean) => ": by chance",
            Self::Related(RelatedNumber::PositiveCount) => ": happened",
            Self::Related(RelatedNumber::TotalCount) => ": out of",
            Self::Related(RelatedNumber::MaxCount) => ": at most",
            Self::Flag => ": flagged",
            Self::Detail => ": detail",
        }
    }
}

#[cfg(test)]
mod tests {
    use forecheck_schema::{format::NumberFormat::*, report::Estimate};

    use super::{
        super::cell::{make_count_cell, make_estimate_cell, make_number_cell},
        *,
    };

    #[test]
    fn numbers_have_full_precision_and_the_header_names_the_unit() {
        let gap = Estimate {
            value: Some(-1.0 / 3.0),
            low: Some(-0.5),
            high: Some(0.00712),
            ..Estimate::default()
        };
        let flagged =
            make_number_cell(0.04, PercentagePoints).with_flag_if(CellFlag::Significant, true);
        let rows = vec![
            vec!["=A1".into(), make_count_cell(27_750), make_estimate_cell(&gap, PercentagePoints)],
            vec!["1,234".into(), ReportCell::default(), flagged],
        ];
        let mut table = ReportTable::new("", &["Group", "Rows"], rows);
        table.head.push(CellValue::PointsHeader("Gap").into());
        assert_eq!(
            table.to_csv(None),
            "\u{feff}Group,Rows,Gap (proportion),Gap: low (proportion),Gap: high (proportion),Gap: flagged\n\
             '=A1,27750,-0.3333333333333333,-0.5,0.00712,\n\
             \"1,234\",,0.04,,,yes\n"
        );
    }

    #[test]
    fn row_header_names_the_unit_if_a_column_has_several() {
        let rows = vec![
            vec!["Slope".into(), make_number_cell(0.987, Decimal(2))],
            vec!["Largest gap".into(), make_number_cell(0.1234, PrecisePercent)],
        ];
        assert_eq!(
            ReportTable::new("", &["Measure", "a"], rows).to_csv(None),
            "\u{feff}Measure,a\nSlope,0.987\nLargest gap (proportion),0.1234\n"
        );
    }

    #[test]
    fn text_that_resembles_a_number_is_unchanged() {
        let rows = vec![vec!["2".into(), "0,125".into(), "70%".into()]];
        let table = ReportTable::new("", &["Line", "a", "b"], rows);
        assert_eq!(table.to_csv(None), "\u{feff}Line,a,b\n2,\"0,125\",70%\n");
    }
}
