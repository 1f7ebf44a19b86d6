//! Machine-readable error causes, so that callers never match on message text.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The cause of an error. `line` is a 1-based line of the file, and `column` is a column name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum ErrorKind {
    /// The input does not determine `key`. One of `choices`, or an explicit value, resolves it.
    Prompt,
    LimitExceeded {
        resource: LimitedResource,
        limit: u64,
    },

    // Files.
    NoInput,
    ReadFailed,
    WriteFailed,
    UnsupportedFormat,
    EmptyFile,
    /// The file has a header only.
    NoRows,
    UnclosedQuote {
        line: u32,
    },
    RowTooLong {
        line: u32,
        limit: usize,
    },
    /// Most rows have more cells than the header.
    TooManyCells {
        line: u32,
        expected_count: usize,
    },
    ReorderedHeader {
        line: u32,
    },
    SecondTable {
        line: u32,
    },
    InvalidJson {
        line: u32,
    },
    /// Each line is one quoted cell.
    QuotedLines,
    /// The workbook has formulas without saved results.
    UncalculatedFormulas,
    UnknownSheet {
        sheet: String,
    },
    UnknownColumn {
        column: String,
    },
    MissingJoinFile {
        file: String,
    },
    NoJoinKey,
    NoJoinMatch,

    // Settings.
    /// The spec, or another argument, does not match its schema.
    InvalidArgument,
    /// The input was written in a later format version.
    UnsupportedVersion,
    /// The value of `key` is malformed or out of range.
    InvalidSetting,
    /// Another setting, or the query, requires `key`.
    MissingSetting,
    /// The value of `key` does not apply to this data or to the other settings.
    IncompatibleSetting,
    FormulaSyntax,
    /// An operand has the wrong type for its operator or function.
    FormulaType,

    // Rows.
    NoUsableForecast,
    NonBinaryOutcome,
    /// The outcome formula compares `column` with a value that it never holds.
    UnknownOutcomeValue {
        column: String,
    },
    InvalidTime,
    AllRowsExcluded,
    NoGroups,
    UnknownForecaster {
        forecaster: String,
    },
    /// The report has no such chart, bin, cluster or map.
    NotFound,

    // Claims and saved maps.
    InvalidClaim,
    InvalidBinTable,
    InvalidBinRow {
        line: u32,
    },
    InvalidMap,
    /// The saved map was fitted with other groups, times or filters.
    IncompatibleMap,
    /// A stored report, link or embed is corrupt.
    InvalidStoredData,

    /// A failure of Forecheck or its host, such as a wasm trap. The input may be valid.
    Internal,
}

/// What the `limit` of a `limit-exceeded` error counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum LimitedResource {
    Bytes,
    Rows,
    Columns,
    Cells,
    Sheets,
    /// Levels of JSON values, Parquet groups or archives inside each other.
    NestingDepth,
    Bins,
    Groups,
    BreakdownCells,
    Resamples,
    Claims,
    FormulaLength,
    FormulaDepth,
}

impl LimitedResource {
    pub fn to_error_kind(self, limit: usize) -> ErrorKind {
        ErrorKind::LimitExceeded { resource: self, limit: limit as u64 }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Error;

    #[test]
    fn kind_serializes_as_a_tagged_object() {
        let error = Error::for_key(LimitedResource::BreakdownCells.to_error_kind(9), "by", "Text.");
        let kind = json!({ "code": "limit-exceeded", "resource": "breakdown-cells", "limit": 9 });
        assert_eq!(
            json!(error.0),
            json!({ "kind": kind, "message": "Text.", "key": "by", "choices": [] })
        );
        assert_eq!(json!(ErrorKind::Prompt), json!({ "code": "prompt" }));
    }
}
