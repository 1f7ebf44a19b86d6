//! Applies a map to a file: writes every input row unchanged, plus the `ADDED_COLUMN_NAMES` columns.

use std::{borrow::Cow, io::Write, rc::Rc};

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_render::csv_writer::CsvWriter;
use forecheck_schema::{
    Error, Report, Result, Spec,
    format::{format_count, format_integer, quote_and_truncate},
    report::{DeploymentStatus, MappedRows, PreviewRow, RowPage, SavedGroup, SavedMap},
    spec::OutsideBand,
};
use forecheck_table::{Files, Table};
use hashbrown::HashMap;

use crate::{scoring::Grouping, select};

const ADDED_COLUMN_NAMES: [&str; 3] = ["recalibrated", "served", "recalibration_status"];
const PREVIEW_ROW_COUNT: usize = 10;

pub struct RecalibratedExport {
    table: Rc<Table>,
    map: SavedMap,
    outside_band: OutsideBand,
    forecaster_name: String,
    /// How the settings differ from those that `map` was audited with.
    remarks: Vec<String>,
    /// For each table row, its forecast and its index in `map.groups`, or the reason that it is unmapped.
    rows: Vec<std::result::Result<(f64, u32), &'static str>>,
}

impl RecalibratedExport {
    /// `analysis` is the result of analyzing `spec`. A saved map is applied even if no row has an outcome.
    pub fn new(files: &Files, spec: &Spec, analysis: &Result<Report>) -> Result<Self> {
        match (analysis, &spec.map) {
            (Ok(report), _) => {
                Self::from_map(files, &report.spec, super::get_applied_map(report)?.clone())
            }
            (Err(Error(input_error)), Some(json))
                if input_error.key.as_deref() == Some("outcome") =>
            {
                Self::from_map(
                    files,
                    input_error.spec.as_ref().unwrap_or(spec),
                    SavedMap::from_json(json)?,
                )
            }
            (Err(input_error), _) => Err(input_error.clone()),
        }
    }

    fn from_map(files: &Files, spec: &Spec, map: SavedMap) -> Result<Self> {
        let (forecasts, reasons) = select::select_prediction_rows(files, spec)
            .map_err(|error| super::add_missing_column_context(error, spec))?;
        let forecaster = super::saved::match_forecaster(&map, &forecasts)?;
        let grouping = Grouping::new(&forecasts)?.filter(|_| !map.by.is_empty());
        let groups = grouping.map(|grouping| {
            let group_indices: HashMap<&str, u32> =
                map.groups.iter().map(|saved_group| &*saved_group.name).zip(0..).collect();
            let find_group_index =
                |group| group_indices.get(&*grouping.get_group_name(group)).copied();
            let group_indices: Vec<_> =
                (0..grouping.get_group_count()).map(find_group_index).chain([None]).collect();
            grouping.group_indices.map(|&group| group_indices[group as usize])
        });

        let to_unmapped =
            |reason: Option<&'static str>| Err(reason.unwrap_or(OTHER_FORECASTER_REASON));
        let mut rows: Vec<_> = reasons.into_iter().map(to_unmapped).collect();
        let mut forecaster_rows = forecasts.get_forecaster_rows(forecaster);
        let get_table_row = |row: u32| forecasts.source.get_table_row(row) as usize;
        // Side selection fails only if sides are indistinguishable; each row is then mapped independently.
        if let Some(Ok(picked)) =
            map.picked_side.then(|| forecasts.select_picked_rows(forecaster, &forecaster_rows))
        {
            forecaster_rows
                .iter()
                .for_each(|&row| rows[get_table_row(row)] = Err(select::NOT_PICKED_REASON));
            forecaster_rows = picked;
        }
        for row in forecaster_rows {
            let group = groups.as_ref().map_or(Some(0), |groups| groups.get(row as usize));
            let forecast = forecasts.forecasters[forecaster].forecast.get(row as usize);
            rows[get_table_row(row)] =
                group.map(|group| (forecast, group)).ok_or("its group has no map");
        }
        Ok(Self {
            table: forecasts.source.get_table().clone(),
            outside_band: spec.outside_band.unwrap_or_default(),
            forecaster_name: forecasts.forecasters[forecaster].name.clone(),
            remarks: super::saved::describe_differences(&map, &forecasts, forecaster),
            map,
            rows,
        })
    }

    /// Counts the rows by what became of them, and lists the first few.
    pub fn summarize_rows(&self) -> MappedRows {
        let (mut served_count, mut outside_count) = (0, 0);
        let mut unserved_counts: Vec<(&str, usize)> = Vec::new();
        for row in &self.rows {
            let reason = match *row {
                Ok((forecast, group)) => {
                    let group = &self.map.groups[group as usize];
                    let Some(reason) = find_unserved_reason(group) else {
                        served_count += 1;
                        outside_count += usize::from(!is_certified(group, forecast));
                        continue;
                    };
                    reason
                }
                Err(reason) => reason,
            };
            match unserved_counts.iter_mut().find(|entry| entry.0 == reason) {
                Some(entry) => entry.1 += 1,
                None => unserved_counts.push((reason, 1)),
            }
        }
        unserved_counts.sort_shared_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        let headline = format!(
            "The map gave a value to serve for {} of {} of {}.",
            format_integer(served_count),
            format_count(self.rows.len(), "row"),
            quote_and_truncate(&self.forecaster_name)
        );
        let outside_text = (outside_count > 0).then(|| {
            let served_text = match self.outside_band {
                OutsideBand::Map => "the map’s value",
                OutsideBand::BaseRate => "the base rate",
            };
            format!(
                "Outside the certified band: {}, marked and given {served_text}.",
                format_count(outside_count, "row")
            )
        });
        let unserved_texts = unserved_counts.iter().map(|&(reason, count)| {
            format!("Left blank: {} ({reason}).", format_count(count, "row"))
        });
        let details = outside_text.into_iter().chain(unserved_texts).chain(self.remarks.clone());
        MappedRows { headline, details: details.collect(), page: self.build_preview() }
    }

    fn build_preview(&self) -> RowPage {
        let build_row = |row: usize| {
            let forecast =
                self.rows[row].map_or_default(|(forecast, _)| format_probability(forecast));
            PreviewRow {
                line: self.table.get_line_number(row as u32),
                cells: [forecast].into_iter().chain(self.build_added_cells(row)).collect(),
            }
        };
        RowPage {
            range: None,
            columns: ["raw"].into_iter().chain(ADDED_COLUMN_NAMES).map(String::from).collect(),
            total: self.rows.len(),
            rows: (0..self.rows.len().min(PREVIEW_ROW_COUNT)).map(build_row).collect(),
            values: Vec::new(),
            clusters: None,
            trace: None,
        }
    }

    /// Returns the cells for `ADDED_COLUMN_NAMES`.
    fn build_added_cells(&self, row: usize) -> [String; 3] {
        match self.rows[row] {
            Ok((forecast, group)) => {
                build_mapped_cells(&self.map.groups[group as usize], forecast, self.outside_band)
            }
            Err(reason) => build_unmapped_cells(reason),
        }
    }

    pub fn write_csv(&self, output: impl Write) -> Result<()> {
        let (mut writer, columns) = (CsvWriter::new(output), self.table.get_columns());
        let names = columns.iter().map(|column| column.get_name().to_owned());
        writer.write_row(forecheck_table::make_names_unique(
            names.chain(ADDED_COLUMN_NAMES.map(String::from)).collect(),
        ))?;
        for row in 0..self.rows.len() as u32 {
            let added_cells = self.build_added_cells(row as usize);
            writer.write_row(
                columns.iter().map(|column| column.get_cell(row)).chain(added_cells.map(Cow::from)),
            )?;
        }
        writer.finish()
    }
}

const OTHER_FORECASTER_REASON: &str = "no forecast from the audited forecaster";

const CROSS_VALIDATED_REASON: &str = "cross-validated only: no deploy verdict";

/// Returns why `group` serves no value, or `None` if it is approved.
fn find_unserved_reason(group: &SavedGroup) -> Option<&'static str> {
    match (&group.demoted_at, group.verdict, &group.map) {
        (Some(_), ..) => Some("the map was demoted"),
        (_, Some(DeploymentStatus::Refused), _) => Some("the map was refused"),
        (.., None) => Some("too little data to fit a map"),
        (_, None, _) => Some(CROSS_VALIDATED_REASON),
        _ => None,
    }
}

fn is_certified(group: &SavedGroup, forecast: f64) -> bool {
    group.certified.is_some_and(|band| band.contains_forecast(forecast))
}

fn build_mapped_cells(group: &SavedGroup, forecast: f64, outside_band: OutsideBand) -> [String; 3] {
    let format_value =
        |rule| group.serve_forecast(forecast, rule).map_or_default(format_probability);
    match (find_unserved_reason(group), &group.demoted_at) {
        (Some(reason), Some(period)) => build_unmapped_cells(&format!("{reason} at {period}")),
        (Some(CROSS_VALIDATED_REASON), _) => {
            [format_value(OutsideBand::Map), String::new(), CROSS_VALIDATED_REASON.to_owned()]
        }
        (Some(reason), _) => build_unmapped_cells(reason),
        (None, _) => {
            let recalibrated = format_value(OutsideBand::Map);
            let (served, suffix) = match outside_band {
                _ if is_certified(group, forecast) => (recalibrated.clone(), ""),
                OutsideBand::Map => (recalibrated.clone(), ": outside the certified band"),
                OutsideBand::BaseRate => (
                    format_value(outside_band),
                    ": outside the certified band so the base rate is served",
                ),
            };
            [
                recalibrated,
                served,
                group.verdict.map_or("", DeploymentStatus::get_name).to_owned() + suffix,
            ]
        }
    }
}

fn build_unmapped_cells(reason: &str) -> [String; 3] {
    [String::new(), String::new(), format!("not mapped: {reason}")]
}

fn format_probability(probability: f64) -> String {
    forecheck_table::formula::round_to_12_digits(probability).to_string()
}
