//! Warnings and details about a result, with their evidence and suggested fixes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::spec::Spec;

/// Maximum number of lines, cells or ids listed in a note or an exclusion log entry.
pub const MAX_EXAMPLE_COUNT: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Note {
    pub code: String,
    pub severity: Severity,
    /// May name columns and forecasters, but never a cell, line or id: it is published with the report.
    pub message: String,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Could change the conclusion, so it is shown next to the summary and included in embeds.
    Warning,
    Detail,
}

/// Row-level data, stored separately from `Note::message` so that it can be omitted when publishing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Evidence {
    pub lines: Vec<u32>,
    pub examples: Vec<String>,
    #[serde(rename = "remedies")]
    pub suggested_fixes: Vec<SuggestedFix>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmatched_values: Option<UnmatchedValues>,
}

/// The text values of a join key that only one file has, for the user to pair. Both lists are sorted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct UnmatchedValues {
    /// In the first file.
    pub left: Vec<UnmatchedValue>,
    /// In the second file.
    pub right: Vec<String>,
    /// The current `join_pair`, which new pairs are appended to.
    pub pairs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct UnmatchedValue {
    pub value: String,
    /// The second file's value that probably means the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
}

/// A spec patch that the user can apply with one click.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct SuggestedFix {
    pub label: String,
    /// Only the keys that change.
    #[serde(deserialize_with = "Spec::deserialize_nested")]
    pub spec: Spec,
    /// The columns that `spec` reads, for a prompt to highlight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
}

impl SuggestedFix {
    pub fn new(label: impl Into<String>, spec: Spec) -> Self {
        Self { label: label.into(), spec, columns: Vec::new() }
    }
}

impl Note {
    pub fn new_warning(code: &str, message: impl Into<String>) -> Self {
        let (code, message) = (code.to_owned(), message.into());
        Self { code, severity: Severity::Warning, message, evidence: Evidence::default() }
    }

    pub fn new_detail(code: &str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Detail, ..Self::new_warning(code, message) }
    }

    pub fn with_lines(mut self, lines: impl IntoIterator<Item = u32>) -> Self {
        self.evidence.lines = lines.into_iter().take(MAX_EXAMPLE_COUNT).collect();
        self
    }

    pub fn with_examples(mut self, examples: impl IntoIterator<Item = String>) -> Self {
        self.evidence.examples = examples.into_iter().take(MAX_EXAMPLE_COUNT).collect();
        self
    }

    pub fn with_suggested_fix(mut self, label: impl Into<String>, spec: Spec) -> Self {
        self.evidence.suggested_fixes.push(SuggestedFix::new(label, spec));
        self
    }
}
