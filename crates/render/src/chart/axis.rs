//! Axis range and tick label generation.

use forecheck_schema::{
    calendar,
    format::{format_decimal, round_up_step},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub from: f64,
    pub to: f64,
    pub ticks: TickFormat,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TickFormat {
    Percent,
    Number,
    /// Values are negated numbers, so that the labels fall along the axis.
    Countdown,
    /// Values are days since 1970.
    Date,
    /// The name at index `i` labels the axis value `i`.
    Names(Vec<String>),
}

impl Axis {
    pub const PROBABILITY: Self = Self { from: 0.0, to: 1.0, ticks: TickFormat::Percent };

    /// Spans the minimum to the maximum finite entry of `values`. The range never has zero length.
    pub fn from_values(values: impl IntoIterator<Item = f64>, ticks: TickFormat) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let bounds = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (from, to) = bounds.unwrap_or((0.0, 1.0));
        let margin = match ticks {
            _ if to - from > 1e-9 * to.abs() => 0.0,
            TickFormat::Date => 1.0,
            _ => (to.abs() * 0.05).max(0.01),
        };
        Self { from: from - margin, to: to + margin, ticks }
    }

    /// Creates a categorical axis with one unit-width interval per entry of `names`.
    pub fn from_names(names: Vec<String>) -> Self {
        Self { from: -0.5, to: names.len().max(1) as f64 - 0.5, ticks: TickFormat::Names(names) }
    }

    /// Extends `from` and `to` to multiples of a round tick step.
    pub fn with_rounded_bounds(self) -> Self {
        let step = round_up_step((self.to - self.from) / 6.0);
        let from = (self.from / step + 1e-9).floor() * step;
        Self { from, to: (self.to / step - 1e-9).ceil() * step, ..self }
    }

    /// Maps `value` linearly so that `from` gives 0 and `to` gives 1.
    pub fn normalize_value(&self, value: f64) -> f64 {
        (value - self.from) / (self.to - self.from)
    }

    pub fn contains_value(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.normalize_value(value))
    }

    /// Returns `(value, label)` ticks that divide the axis into at most `max_intervals` intervals.
    pub fn build_tick_labels(&self, max_intervals: usize) -> Vec<(f64, String)> {
        let min_step = (self.to - self.from) / max_intervals.max(1) as f64;
        match &self.ticks {
            TickFormat::Percent => self.build_number_labels(min_step, 100.0, "%"),
            TickFormat::Number => self.build_number_labels(min_step, 1.0, ""),
            TickFormat::Countdown => self.build_number_labels(min_step, -1.0, ""),
            TickFormat::Date => self.build_date_labels(min_step),
            TickFormat::Names(names) => {
                let indexed_names =
                    names.iter().enumerate().step_by(min_step.ceil().max(1.0) as usize);
                indexed_names.map(|(index, name)| (index as f64, name.clone())).collect()
            }
        }
    }

    fn build_number_labels(&self, min_step: f64, factor: f64, unit: &str) -> Vec<(f64, String)> {
        let step = round_up_step(min_step);
        let decimal_places = (-libm::log10(step * factor.abs()) - 1e-9).ceil().max(0.0) as usize;
        let make_tick = |value| (value, format_decimal(value * factor, decimal_places) + unit);
        iter_multiples(self.from, self.to, step).map(make_tick).collect()
    }

    fn build_date_labels(&self, min_step_days: f64) -> Vec<(f64, String)> {
        const DAYS_PER_MONTH: f64 = 365.25 / 12.0;
        const MINUTES_PER_DAY: f64 = 1440.0;
        let mut minute_steps = [1.0, 5.0, 15.0, 30.0, 60.0, 180.0, 360.0, 720.0].into_iter();
        if let Some(step) = minute_steps
            .find(|step| self.to - self.from < 1.0 && *step >= min_step_days * MINUTES_PER_DAY)
        {
            let make_tick = |minutes: f64| {
                let minute_of_day = minutes.rem_euclid(MINUTES_PER_DAY) as u32;
                (
                    minutes / MINUTES_PER_DAY,
                    format!("{:02}:{:02}", minute_of_day / 60, minute_of_day % 60),
                )
            };
            return iter_multiples(self.from * MINUTES_PER_DAY, self.to * MINUTES_PER_DAY, step)
                .map(make_tick)
                .collect();
        } else if min_step_days < 15.0 {
            let days = iter_multiples(self.from, self.to, round_up_step(min_step_days.max(1.0)));
            return days.map(|day| (day, calendar::format_date(day))).collect();
        }
        let months = [1.0, 2.0, 3.0, 6.0]
            .into_iter()
            .find(|months| months * DAYS_PER_MONTH >= min_step_days);
        let step =
            months.unwrap_or_else(|| 12.0 * round_up_step((min_step_days / 365.25).max(1.0)));
        let to_month_index = |days: f64| 1970.0 * 12.0 + days / DAYS_PER_MONTH;
        let make_month_tick = |month_index: f64| {
            let (year, month) = (month_index.div_euclid(12.0), month_index.rem_euclid(12.0) + 1.0);
            let label = months.map_or(format!("{year}"), |_| format!("{year}-{month:02}"));
            (calendar::from_parts(year, month, 1.0), label)
        };
        iter_multiples(to_month_index(self.from) - 1.0, to_month_index(self.to) + 1.0, step)
            .map(make_month_tick)
            .filter(|(day, _)| self.contains_value(*day))
            .collect()
    }
}

fn iter_multiples(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    let (first, last) = ((from / step - 1e-9).ceil() as i64, (to / step + 1e-9).floor() as i64);
    (first..=last).map(move |index| index as f64 * step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join_tick_labels(axis: Axis, max_intervals: usize) -> String {
        axis.build_tick_labels(max_intervals)
            .into_iter()
            .map(|(_, label)| label)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn label_precision_matches_tick_step() {
        assert_eq!(join_tick_labels(Axis::PROBABILITY, 3), "0% 50% 100%");
        let small_range =
            Axis::from_values([0.001, 0.0093], TickFormat::Percent).with_rounded_bounds();
        assert_eq!(join_tick_labels(small_range, 2), "0.0% 0.5% 1.0%");
        assert_eq!(
            join_tick_labels(Axis::from_values([-0.25, 0.3], TickFormat::Number), 4),
            "−0.2 0.0 0.2"
        );
    }

    #[test]
    fn date_ticks_align_to_years_or_months() {
        assert_eq!(
            join_tick_labels(Axis::from_values([0.0, 7400.0], TickFormat::Date), 3),
            "1970 1980 1990"
        );
        assert_eq!(
            join_tick_labels(Axis::from_values([10.0, 200.0], TickFormat::Date), 3),
            "1970-04 1970-07"
        );
    }

    #[test]
    fn range_under_a_day_gets_times_of_day() {
        assert_eq!(
            join_tick_labels(Axis::from_values([20_000.5, 20_000.6], TickFormat::Date), 3),
            "12:00 13:00 14:00"
        );
    }

    #[test]
    fn single_value_or_empty_input_gives_nonempty_range() {
        assert!(Axis::from_values([0.0], TickFormat::Number).normalize_value(0.0).is_finite());
        assert_eq!(Axis::from_values([f64::NAN], TickFormat::Percent), Axis::PROBABILITY);
    }
}
