//! Parses and formats a bin's range in the notations that published tables use.

use forecheck_schema::{format::format_bin_label, spec::Closed};
use forecheck_table::DecimalSeparator;

use super::RoundedValue;

const UPPER_BOUND_KEYWORDS: [&str; 5] = ["under", "below", "less", "lower", "up"];
const LOWER_BOUND_KEYWORDS: [&str; 5] = ["over", "above", "more", "higher", "least"];
const IGNORED_KEYWORDS: [&str; 10] =
    ["to", "and", "or", "than", "at", "from", "between", "p", "x", "percent"];

/// The largest gap between the printed edges of adjacent bins, as in `10–19%` and `20–29%`.
pub const MAX_BIN_EDGE_GAP: f64 = 0.010_001;

/// `from` and `to` are probabilities in [0, 1].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BinRange {
    pub from: f64,
    pub to: f64,
    /// Set when brackets specify which edge is included.
    pub closed: Option<Closed>,
}

/// A range whose scale (percent or fraction) is not yet resolved. `90%+` has no upper edge.
#[derive(Debug, Clone, Copy)]
pub struct ParsedEdges {
    pub from: Option<RoundedValue>,
    pub to: Option<RoundedValue>,
    pub closed: Option<Closed>,
}

impl ParsedEdges {
    /// A lone number is a bin of one value.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (numbers, rest) = split_numbers(&text)?;
        let words: Vec<&str> = rest
            .split(|character: char| !character.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        let is_known = |word| {
            [&UPPER_BOUND_KEYWORDS[..], &LOWER_BOUND_KEYWORDS, &IGNORED_KEYWORDS]
                .iter()
                .any(|keywords| keywords.contains(word))
        };
        if !words.iter().all(is_known) || rest.contains(['/', ':', '$', '€', '£']) {
            return None;
        }
        let has_keyword = |keywords: [&str; 5]| words.iter().any(|word| keywords.contains(word));
        let (from, to) = match numbers[..] {
            [from, to] if from.value <= to.value => (Some(from), Some(to)),
            [from] if rest.contains(['>', '≥', '+']) || has_keyword(LOWER_BOUND_KEYWORDS) => {
                (Some(from), None)
            }
            [from] if text.ends_with("and up") => (Some(from), None),
            [to] if rest.contains(['<', '≤']) || has_keyword(UPPER_BOUND_KEYWORDS) => {
                (None, Some(to))
            }
            [value] => (Some(value), Some(value)),
            _ => return None,
        };
        let closed = match (text.chars().next()?, text.chars().last()?) {
            ('[', ')' | '[') => Some(Closed::Left),
            ('(' | ']', ']') => Some(Closed::Right),
            _ => None,
        };
        Some(Self { from, to, closed })
    }

    /// The threshold exceeds 1 because pandas extends the outer edges slightly beyond 0 and 1.
    pub fn is_percent(&self) -> bool {
        self.iter_edges().any(|edge| edge.percent || edge.value > 1.011)
    }

    pub fn iter_edges(&self) -> impl Iterator<Item = RoundedValue> {
        self.from.into_iter().chain(self.to)
    }

    pub fn with_scale(self, is_percent: bool) -> Self {
        let scale_edge = |edge: RoundedValue| if is_percent { edge.as_percent() } else { edge };
        Self { from: self.from.map(scale_edge), to: self.to.map(scale_edge), ..self }
    }

    /// `None` if these are not probabilities.
    pub fn to_range(self) -> Option<BinRange> {
        let round_edge = |edge: RoundedValue| (edge.value.clamp(0.0, 1.0) * 1e12).round() / 1e12;
        self.iter_edges().all(|edge| (-0.011..=1.011).contains(&edge.value)).then(|| BinRange {
            from: self.from.map_or(0.0, round_edge),
            to: self.to.map_or(1.0, round_edge),
            closed: self.closed,
        })
    }
}

impl BinRange {
    /// One range on its own, where `10–19%` is taken to run up to 20%, and `11–20%` from 10%.
    pub fn parse(text: &str) -> Option<Self> {
        let edges = ParsedEdges::parse(text)?;
        let edges = edges.with_scale(edges.is_percent());
        let (range, gap) =
            (edges.to_range()?, edges.iter_edges().map(|edge| edge.step).fold(0.01, f64::min));
        Some(match (is_round_edge(range.from), is_round_edge(range.to)) {
            (true, false) if is_round_edge(range.to + gap) => Self { to: range.to + gap, ..range },
            (false, true) if is_round_edge(range.from - gap) => {
                Self { from: range.from - gap, closed: Some(Closed::Right), ..range }
            }
            _ => range,
        })
    }

    /// Whether both edges are multiples of 0.025, which indicates chosen edges rather than rounded quantiles.
    pub fn has_round_edges(&self) -> bool {
        is_round_edge(self.from) && is_round_edge(self.to)
    }

    pub fn is_near(&self, from: f64, to: f64) -> bool {
        (self.from - from).abs() < 1e-9 && (self.to - to).abs() < 1e-9
    }

    pub fn format_label(&self) -> String {
        format_bin_label(self.from, self.to)
    }
}

pub fn is_round_edge(edge: f64) -> bool {
    (edge * 40.0 - (edge * 40.0).round()).abs() < 1e-9
}

/// Returns the numbers in `text` and the remaining characters. Only a dash before the first is a minus sign.
fn split_numbers(text: &str) -> Option<(Vec<RoundedValue>, String)> {
    let is_bracketed = text.starts_with(['[', '(', ']']) && text.matches(',').count() == 1;
    let decimal = if text.contains('.') || is_bracketed { b'.' } else { b',' };
    let text = text.replace("..", "–");
    let (bytes, mut index) = (text.as_bytes(), 0);
    let is_digit = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let get_token_length = |index: usize, is_inside: bool| match bytes.get(index..)? {
        [b'0'..=b'9', ..] => Some(1),
        [byte, ..] if *byte == decimal && is_digit(index + 1) => Some(1),
        [b'-', ..] if index <= 1 && !is_digit(0) && !is_inside && is_digit(index + 1) => Some(1),
        [b'e', b'-', ..] if is_inside && is_digit(index + 2) => Some(2),
        _ => None,
    };
    let (mut numbers, mut rest) = (Vec::new(), String::new());
    while let Some(character) = text[index..].chars().next() {
        let start = index;
        while let Some(length) = get_token_length(index, index > start) {
            index += length;
        }
        if index == start {
            rest.push(character);
            index += character.len_utf8();
        } else {
            numbers.push(RoundedValue::parse(
                &text[start..index].replace(',', "."),
                DecimalSeparator::Point,
            )?);
        }
    }
    if rest.contains('%') {
        numbers.iter_mut().for_each(|number| *number = number.as_percent());
    }
    Some((numbers, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parse_accepts_common_range_notations() {
        let parse_label = |text| BinRange::parse(text).map(|range| range.format_label());
        for text in [
            "10–20%",
            "10%-20%",
            "10 to 20",
            "0.1 - 0.2",
            ".1–.2",
            "[0.1, 0.2)",
            "(10,20]",
            "0,1–0,2",
            "[0,1; 0,2[",
            "10–<20%",
            "10% ≤ p < 20%",
            "10–19%",
            "11–20%",
            "10–19.9%",
        ] {
            assert_eq!(parse_label(text).as_deref(), Some("10–20%"), "{text}");
        }
        for text in ["0-5%", "0-.05", "<5%", "≤ 0.05", "Under 5%", "(-0.001, 0.05]", "5% or less"]
        {
            assert_eq!(parse_label(text).as_deref(), Some("0–5%"), "{text}");
        }
        for text in ["90%+", "≥90%", "over 0.9", "90% and up"] {
            assert_eq!(parse_label(text).as_deref(), Some("90–100%"), "{text}");
        }
        for text in ["2019-2020", "3-1", "2024-01-05", "10:30", "Week 1", "1/2", ""] {
            assert_eq!(parse_label(text), None, "{text}");
        }
    }
}
