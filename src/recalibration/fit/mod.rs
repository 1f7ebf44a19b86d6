//! Fits a recalibration map to all rows, or with each part held out in turn.

mod isotonic;
mod logistic;

use forecheck_schema::{
    format::format_count,
    report::mapping::Mapping,
    spec::{AuditThresholds, Method},
};

use super::{partition::Partition, rows::AuditRow};

/// The reason that fitting failed, as a clause of a sentence.
pub type FitError = String;

/// `rows` must be sorted by ascending forecast.
pub fn fit_map(
    rows: &[AuditRow],
    method: Method,
    rules: &AuditThresholds,
) -> Result<Mapping, FitError> {
    let mut class_counts = ClassCounts::default();
    rows.iter().for_each(|row| class_counts.add_row(row));
    class_counts.check_sufficient(method, rules)?;
    let map = match method {
        Method::Isotonic => isotonic::fit_map(rows),
        Method::Platt | Method::Beta => logistic::fit_map(rows, method),
    };
    map.ok_or_else(|| "the forecasts vary too little, or split the outcomes perfectly".to_owned())
}

/// Returns, for each part, the map fitted to all other parts. `on_refit` is called after each fit.
pub fn fit_leave_one_out(
    rows: &[AuditRow],
    parts: &Partition,
    method: Method,
    rules: &AuditThresholds,
    on_refit: &dyn Fn(),
) -> Vec<Option<Mapping>> {
    let (mut total_counts, mut part_counts) =
        (ClassCounts::default(), vec![ClassCounts::default(); parts.count]);
    for (row, &part) in rows.iter().zip(&parts.part_by_row) {
        total_counts.add_row(row);
        part_counts[part as usize].add_row(row);
    }
    let mut maps = Vec::with_capacity(parts.count);
    let mut on_fit = |map: Option<Mapping>| {
        let is_sufficient = total_counts
            .subtract_counts(part_counts[maps.len()])
            .check_sufficient(method, rules)
            .is_ok();
        maps.push(map.filter(|_| is_sufficient));
        on_refit();
    };
    match method {
        Method::Isotonic => isotonic::fit_leave_one_out(rows, parts, &mut on_fit),
        Method::Platt | Method::Beta => {
            logistic::fit_leave_one_out(rows, parts, method, &mut on_fit)
        }
    }
    maps
}

/// Row counts for outcomes 0, 0.5 (tie) and 1.
#[derive(Debug, Clone, Copy, Default)]
struct ClassCounts([usize; 3]);

impl ClassCounts {
    fn add_row(&mut self, row: &AuditRow) {
        self.0[(row.outcome * 2.0) as usize] += 1;
    }

    fn subtract_counts(self, part: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class] - part.0[class]))
    }

    fn check_sufficient(self, method: Method, rules: &AuditThresholds) -> Result<(), FitError> {
        let (row_count, min_rows) = (self.0.iter().sum(), rules.get_min_row_count(method).max(1));
        if row_count < min_rows {
            let (name, min_rows) = (method.get_name(), format_count(min_rows, "row"));
            return Err(format!(
                "the {name} method needs {min_rows} to fit on, and had {row_count}"
            ));
        }
        if self.0.contains(&row_count) {
            return Err("every row to fit on had the same outcome".to_owned());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
