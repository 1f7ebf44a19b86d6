//! Renders a `Report` as charts, tables, documents and CSV.

pub mod chart;
pub mod csv_writer;
pub mod document;
pub mod key_metrics;
pub mod metric_text;
pub mod tables;
