//! Statistical computations, independent of tables, browsers and text output.
//!
//! A [`Sample`] is sorted once into a [`Series`]. Each statistic reduces that to sums per unit, and
//! one set of [`Resamples`] turns any such sums into an interval.

pub mod auroc;
pub mod autocorrelation;
pub mod bins;
mod calibration_score_tests;
pub mod categorical;
pub mod corp;
pub mod cumulative_skill;
pub mod curves;
pub mod distributions;
pub mod edges;
pub mod effective_size;
pub mod holm;
pub mod interval;
pub mod isotonic;
pub mod isotonic_refits;
pub mod logistic;
pub mod margin;
pub mod null_simulation;
pub mod paired;
mod partitions;
mod proportion;
mod rare_event_variance;
pub mod ratio;
mod resamples;
pub mod scores;
mod series;
mod skill;
pub mod slope;
mod sort;
pub mod support;
#[cfg(test)]
mod testing;
mod totals;
pub mod uncertainty;
mod units;
pub mod verdict;

pub use interval::{Bootstrap, Interval, IntervalEstimate};
pub use partitions::Periods;
pub use resamples::Resamples;
pub use series::{Run, Sample, Series, is_certain_miss};
pub use units::Units;
