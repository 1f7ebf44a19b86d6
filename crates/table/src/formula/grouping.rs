//! Builds and recognizes the `by` formulas that bin a column into groups.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{compose::format_literal, parse::quote_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum GroupingMethod {
    /// One group per distinct value.
    Each,
    Edges,
    Width,
    /// Periods of a number of days, counted from a Monday.
    Days,
    Month,
    Year,
    /// The argument is the whole formula.
    Formula,
}

/// The state of the page's group picker.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct GroupingChoice {
    pub column: String,
    pub method: GroupingMethod,
    /// The edges, width, day count or formula, as typed.
    pub argument: String,
}

impl GroupingMethod {
    /// `operand` and `argument` are formula text.
    pub fn build_formula(self, operand: &str, argument: &str) -> String {
        const MONDAY: &str = "date(1970, 1, 5)";
        match self {
            Self::Each => operand.to_owned(),
            Self::Edges => format!("cut({operand}, {argument})"),
            Self::Width => format!("floor({operand} / {argument}) * {argument}"),
            Self::Days => {
                format!("{MONDAY} + floor(({operand} - {MONDAY}) / {argument}) * {argument}")
            }
            Self::Month => format!("date(year({operand}), month({operand}), 1)"),
            Self::Year => format!("year({operand})"),
            Self::Formula => argument.to_owned(),
        }
    }

    /// Returns the argument that `formula` would have if this method had built it from `operand`.
    fn extract_argument(self, formula: &str, operand: &str) -> Option<String> {
        let argument = match self {
            Self::Edges => formula.strip_prefix(&format!("cut({operand}, "))?.strip_suffix(')')?,
            Self::Width | Self::Days => formula.rsplit_once(") * ")?.1,
            _ => "",
        };
        Some(argument.replace('\'', ""))
    }
}

impl GroupingChoice {
    /// Returns the `by` formula, or an empty string if the choice is incomplete.
    pub fn to_formula(&self) -> String {
        use GroupingMethod::*;
        let argument = if self.method == Edges {
            let edges = self.argument.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
            edges.filter(|edge| !edge.is_empty()).map(format_literal).collect::<Vec<_>>().join(", ")
        } else {
            self.argument.trim().to_owned()
        };
        match self.method {
            Formula => argument,
            _ if self.method == Each || self.column.is_empty() => self.column.clone(),
            Edges | Width | Days if argument.is_empty() => String::new(),
            method => method.build_formula(&quote_name(&self.column), &argument),
        }
    }

    /// The inverse of [`Self::to_formula`].
    pub fn from_formula(formula: &str, columns: &[String]) -> Self {
        use GroupingMethod::*;
        if formula.is_empty() || columns.iter().any(|column| column == formula) {
            return Self { column: formula.to_owned(), method: Each, argument: String::new() };
        }
        let mut candidates = columns.iter().flat_map(|column| {
            [Edges, Width, Days, Month, Year].into_iter().filter_map(move |method| {
                let argument = method.extract_argument(formula, &quote_name(column))?;
                Some(Self { column: column.clone(), method, argument })
            })
        });
        candidates.find(|choice| choice.to_formula() == formula).unwrap_or_else(|| Self {
            column: String::new(),
            method: Formula,
            argument: formula.to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{GroupingMethod::*, *};

    #[test]
    fn choices_round_trip_through_formulas() {
        let columns = ["a", "start day"].map(str::to_owned);
        for (column, method, argument, expected) in [
            ("start day", Each, "", "start day"),
            ("a", Edges, "4, 7.5", "cut(a, 4, 7.5)"),
            ("start day", Edges, "2024-01-01", "cut(`start day`, '2024-01-01')"),
            ("a", Width, "5", "floor(a / 5) * 5"),
            ("a", Days, "7", "date(1970, 1, 5) + floor((a - date(1970, 1, 5)) / 7) * 7"),
            ("a", Month, "", "date(year(a), month(a), 1)"),
            ("start day", Year, "", "year(`start day`)"),
            ("", Formula, "a > 4", "a > 4"),
        ] {
            let choice =
                GroupingChoice { column: column.into(), method, argument: argument.into() };
            assert_eq!(choice.to_formula(), expected);
            assert_eq!(GroupingChoice::from_formula(expected, &columns), choice);
        }
    }
}
