//! The options that the statistics take.

mod bins;

pub use bins::Bins;

/// The edge that a bin includes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClosedEdge {
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IntervalMethod {
    Adjusted,
    Percentile,
}
