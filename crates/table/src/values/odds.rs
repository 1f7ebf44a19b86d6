//! Converts betting odds to implied probabilities, which include the bookmaker's margin.

use forecheck_numerics::sort_keys::sort_integers;

use super::{null_word::is_null_word, number::parse_number};
use crate::Column;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OddsFormat {
    Decimal,
    American,
    Fractional,
}

const EVEN_ODDS_WORDS: [&str; 5] = ["even", "evens", "evs", "evn", "ev"];
/// Racing results mark the favourite, a joint favourite or a co-favourite, as in `5/2F`.
const FAVOURITE_SUFFIXES: [&str; 6] = ["fav", "jf", "cf", "f", "j", "c"];

impl OddsFormat {
    /// Returns NaN for impossible `odds`. In fractional odds, 5 means 5/1.
    pub fn convert_number(self, odds: f64) -> f64 {
        match (self, odds) {
            (Self::Decimal, 1.0..) => 1.0 / odds,
            (Self::American, 100.0..) => 100.0 / (odds + 100.0),
            (Self::American, ..=-100.0) => odds / (odds - 100.0),
            (Self::Fractional, _) if odds > 0.0 => 1.0 / (odds + 1.0),
            _ => f64::NAN,
        }
    }

    /// Converts odds that are not a plain number: `EVEN` in any format, or a fraction. Otherwise returns NaN.
    pub fn convert_text(self, text: &str) -> f64 {
        let text = text.trim_start_matches('\'').to_ascii_lowercase();
        let unmarked = FAVOURITE_SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix));
        let text = unmarked.unwrap_or(&text).trim();
        if EVEN_ODDS_WORDS.contains(&text) {
            return 0.5;
        }
        let parts = text.split_once(['/', '⁄', '-', '–', ':']).or_else(|| text.split_once(" to "));
        match parts.map(|(profit, stake)| (parse_number(profit), parse_number(stake))) {
            Some((Some(profit), Some(stake)))
                if self == Self::Fractional && profit > 0.0 && stake > 0.0 =>
            {
                stake / (profit + stake)
            }
            _ => f64::NAN,
        }
    }

    /// Returns the probability of each entry of `column`, and the ascending codes of filled entries without one.
    pub(crate) fn convert_column(self, column: &Column) -> (Vec<f64>, Vec<u32>) {
        let numbers = column.get_numbers();
        let odds = numbers.values.get_values();
        let mut probabilities: Vec<f64> =
            odds.iter().map(|&odds| self.convert_number(odds)).collect();
        let is_impossible =
            |&code: &u32| probabilities[code as usize].is_nan() && !odds[code as usize].is_nan();
        let mut unreadable: Vec<u32> = (0..odds.len() as u32).filter(is_impossible).collect();
        for &code in &numbers.unreadable {
            let text = column.get_entry(code);
            probabilities[code as usize] = self.convert_text(&text);
            if probabilities[code as usize].is_nan() && !is_null_word(&text) {
                unreadable.push(code);
            }
        }
        sort_integers(&mut unreadable);
        (probabilities, unreadable)
    }
}
