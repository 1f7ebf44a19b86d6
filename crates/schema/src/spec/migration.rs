//! Migrates specs that were stored in version 1 of the format.

use super::{DateLiterals, NONE, Spec, Weighting};

impl Spec {
    /// Sets the keys that version 1 lacked to the values that reproduce its reading of a file.
    pub(crate) fn with_migrations(mut self) -> Self {
        // A map's `read_as` and a method paragraph's settings have no version, but are fully resolved.
        let is_resolved =
            !self.cluster.is_empty() && self.side.is_some() && self.forecaster.is_some();
        let is_version_1 = self.version.map_or(is_resolved, |version| version == 1);
        if is_version_1 && (self.version.is_some() || self.question.is_empty()) {
            self.weighting.get_or_insert(Weighting::Rows);
            self.closes_at.get_or_insert_with(|| NONE.to_owned());
            if self.may_compare_dates() {
                self.date_literals.get_or_insert(DateLiterals::Instant);
            }
        }
        if !is_version_1 || !self.question.is_empty() {
            return self;
        }
        self.question.clone_from(&self.cluster);
        if self.guessed.iter().any(|key| key == "cluster") {
            self.guessed.push("question".to_owned());
        }
        if self.category.is_empty() && !self.forecast.is_empty() {
            self.category.push(NONE.to_owned());
        }
        if self.join.is_some() && self.join_on.is_empty() {
            self.join_on.push("*".to_owned());
        }
        self.question_type.get_or_insert_with(|| NONE.to_owned());
        self
    }

    /// False if no setting has both a digit and a comparison or an `in` list, so that filters which are
    /// added later get the current default.
    fn may_compare_dates(&self) -> bool {
        self.to_json_map().values().map(ToString::to_string).any(|text| {
            text.contains(|character| "<>=≤≥≠(".contains(character))
                && text.bytes().any(|byte| byte.is_ascii_digit())
        })
    }
}
