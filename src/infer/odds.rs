//! Finds books: the betting odds of every side of one question.

use forecheck_table::formula::{Formula, TableView, ValueKind};

use super::{
    Numbers,
    forecast_columns::ForecastColumn,
    forecast_sets::ForecastSet,
    names::{Keywords, NameHint},
    profile::ColumnProfile,
    row_counts::{compute_share_where, has_row_where, holds_for_nearly_all_rows},
    sides::{SideFamily, find_side_families},
};

/// The sums of implied probabilities that a whole book can have. The best prices of several can be under 1.
const BOOK_SUM_RANGE: std::ops::RangeInclusive<f64> = 0.93..=1.3;
const ODDS_KEYWORDS: Keywords = "odds odd moneyline ml price sp bsp quote* cote cuota";
/// These markets name the two teams, but are not about which of them wins.
const HANDICAP_KEYWORDS: Keywords = "spread handicap hcap ats ah asian line puckline runline";

/// One side's odds, read by `function`.
struct OddsColumn<'a> {
    profile: &'a ColumnProfile<'a>,
    function: &'static str,
    implied: Numbers,
}

/// Returns the books whose columns are named by side or, if there are none and `has_probabilities` is false,
/// the adjacent ones, and then single columns that are named as odds.
pub fn find_books(
    view: &TableView,
    profiles: &[ColumnProfile],
    has_probabilities: bool,
) -> Vec<ForecastSet> {
    let headers: Vec<&str> = profiles.iter().map(ColumnProfile::get_header).collect();
    let mut books: Vec<ForecastSet> = Vec::new();
    for family in find_side_families(&headers) {
        let sides = || family.members.iter().map(|&(index, _)| &profiles[index]);
        let is_taken = |profile: &ColumnProfile| {
            books
                .iter()
                .flat_map(|book| &book.members)
                .any(|member| member.header == profile.get_header())
        };
        if !sides().any(is_taken) {
            books.extend(read_book(view, &sides().collect::<Vec<_>>(), Some(&family)));
        }
    }
    if books.iter().any(|book| book.members.len() == 3) {
        books.retain(|book| {
            book.members.len() == 3 || book.axis.is_some_and(|axis| !axis.is_contest())
        });
    }
    if !books.is_empty() || has_probabilities {
        return books;
    }
    let profiles: Vec<&ColumnProfile> = profiles.iter().collect();
    books.extend(
        [3, 2]
            .into_iter()
            .flat_map(|size| profiles.windows(size))
            .filter_map(|sides| read_book(view, sides, None)),
    );
    if books.is_empty() {
        let named = profiles.iter().filter(|profile| profile.name.has_keyword(ODDS_KEYWORDS));
        books.extend(
            named.filter_map(|profile| build_set(view, &[read_odds_column(view, profile)?], None)),
        );
    }
    books
}

fn read_odds_column<'a>(
    view: &TableView,
    profile: &'a ColumnProfile<'a>,
) -> Option<OddsColumn<'a>> {
    let numbers = profile.get_numbers();
    let function = if profile.kind != ValueKind::Number
        && profile
            .column
            .get_numbers()
            .unreadable
            .iter()
            .take(20)
            .any(|&code| profile.column.get_entry(code).contains('/'))
    {
        "fractional_odds"
    } else if has_row_where(&numbers, |value| value <= -100.0) {
        "american_odds"
    } else if has_row_where(&numbers, |value| value > 1.0 && value.fract() > 0.0)
        && compute_share_where(&numbers, |value| value >= 1.0) > 0.9
    {
        "decimal_odds"
    } else if profile.name.has_keyword(ODDS_KEYWORDS)
        && compute_share_where(&numbers, |value| value >= 100.0) > 0.9
    {
        "american_odds"
    } else {
        return None;
    };
    let implied = evaluate_forecast(view, &format!("{function}({})", profile.to_term()))?;
    Some(OddsColumn { profile, function, implied })
}

fn read_book(
    view: &TableView,
    sides: &[&ColumnProfile],
    family: Option<&SideFamily>,
) -> Option<ForecastSet> {
    let columns: Vec<OddsColumn> =
        sides.iter().map(|profile| read_odds_column(view, profile)).collect::<Option<_>>()?;
    let is_whole_book = |row| {
        let sum: f64 = columns.iter().map(|column| column.implied.get(row)).sum();
        (!sum.is_nan()).then(|| BOOK_SUM_RANGE.contains(&sum))
    };
    if columns.iter().any(|column| column.function != columns[0].function)
        || !holds_for_nearly_all_rows(view.len(), is_whole_book)
    {
        return None;
    }
    let book = build_set(view, &columns, family)?;
    // A handicap evens out the two sides, whatever its columns are called.
    let is_even = view.len() >= 30
        && compute_share_where(&book.members[0].values, |value| (0.42..=0.58).contains(&value))
            > 0.95;
    let has_handicap_name = family.is_some_and(|family| {
        family.stem.has_keyword(HANDICAP_KEYWORDS) && !family.stem.has_keyword("money")
    });
    let is_handicap = book.axis.is_some_and(|axis| axis.is_contest())
        && (has_handicap_name || (is_even && sides.len() == 2));
    (!is_handicap).then_some(book)
}

fn build_set(
    view: &TableView,
    columns: &[OddsColumn],
    family: Option<&SideFamily>,
) -> Option<ForecastSet> {
    let build_member = |index: usize| {
        let mut terms: Vec<String> =
            columns.iter().map(|column| column.profile.to_term()).collect();
        terms[..=index].rotate_right(1);
        let text = format!("{}({})", columns[index].function, terms.join(", "));
        let values = evaluate_forecast(view, &text)?;
        Some(ForecastColumn::new(text, columns[index].profile.get_header(), values, NameHint::Weak))
    };
    let members = (0..columns.len()).map(build_member).collect::<Option<_>>()?;
    Some(match family {
        Some(family) => ForecastSet::from_family(family, members, true),
        None => ForecastSet { members, axis: None, is_odds: true },
    })
}

pub fn evaluate_forecast(view: &TableView, text: &str) -> Option<Numbers> {
    Formula::new(view, "forecast", text).ok()?.evaluate_numbers().ok()
}

/// Whether `text` removes the margin from odds that mostly imply well under 100% in all.
pub fn is_incomplete_book(view: &TableView, text: &str) -> bool {
    let compute_sums = || {
        let formula = Formula::new(view, "forecast", text).ok().filter(Formula::is_odds)?;
        let function = text.split('(').next()?;
        let columns = Some(formula.list_columns()).filter(|columns| columns.len() > 1)?;
        let terms: Vec<String> = columns
            .iter()
            .map(|column| {
                format!("{function}({})", forecheck_table::formula::quote_name(column.get_name()))
            })
            .collect();
        evaluate_forecast(view, &terms.join(" + "))
    };
    compute_sums()
        .is_some_and(|sums| compute_share_where(&sums, |sum| sum < *BOOK_SUM_RANGE.start()) > 0.5)
}
