//! One reader for each file format.

pub mod json;
pub mod reader;
pub mod text;
