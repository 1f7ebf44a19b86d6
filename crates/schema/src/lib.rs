//! The types that every other crate shares: [`Spec`], [`Report`] and [`Error`], and how their values are formatted.

pub mod cache;
pub mod calendar;
pub mod error;
mod error_kind;
pub mod fingerprint;
pub mod format;
pub mod metric;
pub mod note;
pub mod report;
pub mod spec;
mod validation;

pub use error::{Error, Result};
pub use error_kind::{ErrorKind, LimitedResource};
pub use metric::Metric;
pub use report::Report;
pub use spec::Spec;
