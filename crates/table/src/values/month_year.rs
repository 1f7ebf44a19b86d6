//! Decides whether the two digits after a month's name, as in `Oct 12`, are a year or a day.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::calendar;

/// How a date of only a month's name and two digits is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MonthYearStyle {
    /// `Oct-12` or `OCT12`, as Excel and SAS write a month.
    Joined,
    /// `Oct 12`, as people write a day.
    Spaced,
}

/// Whether the digits are years. `dates` has each entry's style, and its days since 1970 if they are.
pub fn has_two_digit_years(dates: impl Iterator<Item = (MonthYearStyle, f64)>) -> bool {
    const MIN_CONSECUTIVE_MONTH_COUNT: usize = 12;
    const LEAP_YEAR: f64 = 2000.0;
    let (mut month_indices, mut days, mut is_spaced) = (Vec::new(), Vec::new(), false);
    for (style, date) in dates {
        let Some((year, month, _)) = calendar::to_parts(date) else { continue };
        let day = calendar::from_parts(LEAP_YEAR, month.into(), (year % 100).into());
        if day.is_nan() {
            return true;
        }
        month_indices.push(year * 12 + month as i32);
        days.push(day as i32);
        is_spaced |= style == MonthYearStyle::Spaced;
    }
    let compute_span = |steps: &mut Vec<i32>| {
        steps.sort_shared();
        steps.dedup();
        steps.last().map_or(0, |last| (last - steps[0] + 1) as usize)
    };
    let (month_span, day_span) = (compute_span(&mut month_indices), compute_span(&mut days));
    if is_spaced {
        month_span == month_indices.len() && month_span >= MIN_CONSECUTIVE_MONTH_COUNT
    } else {
        month_span <= day_span
    }
}
