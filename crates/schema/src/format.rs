//! Number and list formatting for messages and report text.

/// How a number is displayed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberFormat {
    /// Rounded, with group separators: `27,750`.
    Integer,
    /// `0.2113`.
    Score,
    /// With this number of decimals.
    Decimal(usize),
    /// A proportion, as by [`format_percent`]: `70%`.
    Percent,
    /// A proportion with one decimal, or more where that would round up to 100%: `70.4%`.
    PrecisePercent,
    /// A difference of proportions, multiplied by 100: `−1.3`.
    PercentagePoints,
    /// A proportion with the decimals that it needs, up to four: `12.5%`.
    ExactPercent,
}

impl NumberFormat {
    /// Whether the value is a proportion that is multiplied by 100 for display.
    pub fn is_proportion(self) -> bool {
        !matches!(self, Self::Integer | Self::Score | Self::Decimal(_))
    }

    /// Drops the decimals beyond the second significant digit of the width of `[low, high]`.
    pub fn limit_to_interval(self, [low, high]: [f64; 2]) -> Self {
        match (self, high - low) {
            (Self::Score, 0.1..) => Self::Decimal(2),
            (Self::Score, 0.01..) => Self::Decimal(3),
            (Self::PrecisePercent, 0.02..) => Self::Percent,
            _ => self,
        }
    }

    /// Formats the interval `[low, high]`. A percentage under −100% is only said to be below it.
    pub fn format_interval(self, [low, high]: [f64; 2]) -> String {
        let is_percentage = matches!(self, Self::Percent | Self::PrecisePercent);
        match (is_percentage && low < -1.0, is_percentage && high < -1.0) {
            (_, true) => "entirely below −100%".to_owned(),
            (true, _) => format!("below −100% to {}", self.format_value(high)),
            _ => format!("{} to {}", self.format_value(low), self.format_value(high)),
        }
    }

    pub fn format_value(self, value: f64) -> String {
        match self {
            Self::Integer => format_integer(value.round() as usize),
            Self::Score => format_score(value),
            Self::Decimal(decimal_places) => format_decimal(value, decimal_places),
            Self::Percent => format_percent(value),
            Self::PrecisePercent if (0.9995..1.0).contains(&value) => format_percent(value),
            Self::PrecisePercent => format_decimal(value * 100.0, 1) + "%",
            Self::PercentagePoints => format_decimal(value * 100.0, 1),
            Self::ExactPercent => {
                let digits = format_decimal(value * 100.0, 4);
                format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
            }
        }
    }
}

/// `27750` as `27,750`.
pub fn format_integer(count: usize) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 row`, `2,400 rows`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_integer(count), if count == 1 { "" } else { "s" })
}

/// Formats `value` with `decimal_places` decimals, a Unicode minus sign and no negative zero.
pub fn format_decimal(value: f64, decimal_places: usize) -> String {
    let digits = format!("{:.decimal_places$}", value.abs());
    let is_zero = digits.bytes().all(|byte| matches!(byte, b'0' | b'.'));
    if value < 0.0 && !is_zero { format!("−{digits}") } else { digits }
}

/// Formats a score with four decimals.
pub fn format_score(value: f64) -> String {
    format_decimal(value, 4)
}

/// Formats `share` as a percentage, with decimals only near 0% and 100%.
pub fn format_percent(share: f64) -> String {
    let points = share * 100.0;
    let margin = points.abs().min((100.0 - points).abs());
    let decimal_places = match margin {
        0.0 => 0,
        ..0.005 => 4,
        ..0.1 => 2,
        ..2.0 => 1,
        _ => 0,
    };
    format!("{}%", format_decimal(points, decimal_places))
}

/// The label of a calibration bin: `10–20%`, or `10%` for a bin of one value.
pub fn format_bin_label(from: f64, to: f64) -> String {
    let [from, to] = [from, to].map(|edge| NumberFormat::ExactPercent.format_value(edge));
    if from == to { to } else { format!("{}–{to}", from.trim_end_matches('%')) }
}

/// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `min_step`.
pub fn round_up_step(min_step: f64) -> f64 {
    let power = libm::exp10(libm::log10(min_step).floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    steps.into_iter().find(|&step| step >= min_step * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

/// `a`, `a and b`, `a, b and c`.
pub fn format_list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

pub fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Quotes user text for a message, truncated to `MAX_LENGTH` characters.
pub fn quote_and_truncate(text: &str) -> String {
    const MAX_LENGTH: usize = 60;
    match text.char_indices().nth(MAX_LENGTH) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_count_groups_digits_and_pluralizes() {
        assert_eq!(format_count(1, "row"), "1 row");
        assert_eq!(format_count(2_393_438, "row"), "2,393,438 rows");
    }

    #[test]
    fn format_percent_does_not_round_to_0_or_100() {
        let formatted = [0.0, 0.0004, 0.004, 0.7, 0.996, 1.0, -0.25].map(format_percent);
        assert_eq!(formatted, ["0%", "0.04%", "0.4%", "70%", "99.6%", "100%", "−25%"]);
        assert_eq!(
            [0.9999, 1.0].map(|share| NumberFormat::PrecisePercent.format_value(share)),
            ["99.99%", "100.0%"]
        );
    }

    #[test]
    fn format_interval_truncates_percentages_below_minus_one() {
        let formatted = [[-0.5, 0.3], [-4.98, 0.97], [-9.0, -2.0]]
            .map(|bounds| NumberFormat::Percent.format_interval(bounds));
        assert_eq!(formatted, ["−50% to 30%", "below −100% to 97%", "entirely below −100%"]);
        assert_eq!(NumberFormat::Decimal(1).format_interval([-3.0, 1.0]), "−3.0 to 1.0");
    }

    #[test]
    fn limit_to_interval_drops_digits_that_the_width_does_not_support() {
        let format = |format: NumberFormat, width: f64| {
            format.limit_to_interval([0.0, width]).format_value(0.12344)
        };
        assert_eq!(
            [0.3, 0.048, 0.002].map(|width| format(NumberFormat::Score, width)),
            ["0.12", "0.123", "0.1234"]
        );
        assert_eq!(
            [0.25, 0.009].map(|width| format(NumberFormat::PrecisePercent, width)),
            ["12%", "12.3%"]
        );
    }

    #[test]
    fn format_score_omits_sign_of_zero() {
        assert_eq!(format_score(-0.00001), "0.0000");
    }
}
