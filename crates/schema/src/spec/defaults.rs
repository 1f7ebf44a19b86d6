//! Defaults that do not depend on the input file.

use super::{Bins, Closed, Intervals, Keep, Spec, Weighting, Window};

impl Spec {
    /// The categories that stand side by side. Empty if each forecast is of one outcome.
    pub fn get_categories(&self) -> &[String] {
        if self.category.len() > 1 { &self.category } else { &[] }
    }

    pub fn get_keep(&self) -> Keep {
        self.keep.unwrap_or(Keep::All)
    }

    pub fn is_weighted_by_duration(&self) -> bool {
        self.weighting == Some(Weighting::Duration)
    }

    /// Whether another setting already decides what each forecast weighs.
    pub fn implies_row_weighting(&self) -> bool {
        self.horizon.is_some()
            || self.get_keep() != Keep::All
            || self.weight.is_some()
            || self.equal_clusters == Some(true)
    }

    pub fn get_bins(&self) -> Bins {
        self.bins.clone().unwrap_or(Bins::EqualWidth(10))
    }

    pub fn get_closed_edge(&self) -> Closed {
        self.closed.unwrap_or(Closed::Left)
    }

    pub fn get_reference_start(&self) -> f64 {
        self.reference_start.unwrap_or(0.5)
    }

    pub fn get_interval_method(&self) -> Intervals {
        self.intervals.unwrap_or(Intervals::Adjusted)
    }

    pub fn get_resample_count(&self) -> u32 {
        self.resamples.unwrap_or(1000)
    }

    pub fn get_confidence_level(&self) -> f64 {
        self.level.unwrap_or(0.95)
    }

    pub fn get_seed(&self) -> u32 {
        self.seed.unwrap_or(1)
    }

    pub fn get_window(&self) -> Window {
        self.window.unwrap_or(Window::DEFAULT)
    }
}
