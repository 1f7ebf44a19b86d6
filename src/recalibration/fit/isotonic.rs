//! Isotonic maps, as scikit-learn's `IsotonicRegression(out_of_bounds="clip")` fits them.

use forecheck_numerics::{
    batches::collect_in_batches,
    stats::{
        isotonic::{IsotonicFit, Pool},
        isotonic_refits::fit_without_each_part,
    },
};
use forecheck_schema::report::mapping::Mapping;

use super::{AuditRow, Partition};

pub fn fit_map(rows: &[AuditRow]) -> Option<Mapping> {
    to_mapping(&IsotonicFit::fit_pools(rows.iter().map(to_pool)))
}

pub fn fit_leave_one_out(
    rows: &[AuditRow],
    parts: &Partition,
    on_fit: &mut dyn FnMut(Option<Mapping>),
) {
    let pools = collect_in_batches(rows.len(), |row| (to_pool(&rows[row]), parts.part_by_row[row]));
    fit_without_each_part(&pools, 0..parts.count as u32, &mut |fit| on_fit(to_mapping(fit)));
}

fn to_pool(row: &AuditRow) -> Pool {
    Pool::new(row.forecast, row.outcome, row.weight)
}

fn to_mapping(fit: &IsotonicFit) -> Option<Mapping> {
    let (mut points, mut rate) = (Vec::new(), 0.0);
    for pool in &fit.0 {
        // Clamp so that rounding cannot make the curve decrease or exceed 1.
        rate = pool.compute_rate().clamp(rate, 1.0);
        points.extend([[pool.min_forecast, rate], [pool.max_forecast, rate]]);
    }
    points.dedup();
    (!points.is_empty()).then_some(Mapping::Isotonic { points })
}
