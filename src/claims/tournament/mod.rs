//! Checks claims of the scores that forecasting tournaments publish. They depend on the whole field and on
//! time, so they have their own variants in place of the search over conventions.

mod scores;
mod variants;

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Metric, Report, Result,
    format::{format_count, quote_and_truncate},
    report::{CheckedClaim, ClaimVerdict, Estimate},
    spec::{Keep, Scale},
};
use scores::{FieldScores, Timing, Tournament};
use variants::Variant;

use super::{Claim, ClaimSubject, parse::make_claim_error};
use crate::{infer, select::Forecasts};

/// A match under another variant is weak with fewer significant digits than this.
const MIN_DIGIT_COUNT: usize = 3;

pub fn is_tournament_metric(metric: Metric) -> bool {
    matches!(
        metric,
        Metric::BaselineScore | Metric::PeerScore | Metric::DailyBrier | Metric::RelativeBrier
    )
}

/// Returns the verdict on each of `claims`. `other_verdicts` are those of the claims of other metrics, in
/// order. A Brier score that differs is also tried as Good Judgment's.
#[inline(never)]
pub fn merge_verdicts(
    claims: &[Claim],
    other_verdicts: Vec<CheckedClaim>,
    forecasts: &Forecasts,
    report: &Report,
) -> Result<Vec<CheckedClaim>> {
    let may_be_daily = |claim: &Claim, checked: &CheckedClaim| {
        claim.metric == Metric::Brier
            && checked.verdict == ClaimVerdict::Differs
            && claim.interval.is_none()
            && forecasts.spec.scale != Some(Scale::Score)
            && forecasts.questions.is_some()
            && forecasts.has_question_ends()
    };
    let mut other_verdicts = other_verdicts.into_iter();
    let verdicts = claims
        .iter()
        .map(|claim| if is_tournament_metric(claim.metric) { None } else { other_verdicts.next() });
    let verdicts: Vec<Option<CheckedClaim>> = verdicts.collect();
    let needs_scores = |(claim, verdict): (&Claim, &Option<CheckedClaim>)| {
        verdict.as_ref().is_none_or(|checked| may_be_daily(claim, checked))
    };
    if !claims.iter().zip(&verdicts).any(needs_scores) {
        return Ok(verdicts.into_iter().flatten().collect());
    }
    let all_forecasts = forecasts.select_all_forecasts()?;
    let mut checker = Checker::new(forecasts, all_forecasts.as_ref().unwrap_or(forecasts), report);
    let check_claim =
        |(claim, verdict): (&Claim, Option<CheckedClaim>)| match (verdict, &mut checker) {
            (Some(checked), Ok(checker)) if may_be_daily(claim, &checked) => {
                checker.retry_as_daily_brier(claim, checked)
            }
            (Some(checked), _) => checked,
            (None, checker) => {
                let checker = checker.as_mut().map_err(|error| error.clone());
                match checker.and_then(|checker| checker.check_claim(claim)) {
                    Ok(checked) if checked.verdict.is_failure() && claim.is_tentative() => {
                        super::mark_doubtful(checked)
                    }
                    Ok(checked) => checked,
                    Err(error) => super::parse::make_refused_claim(&claim.text, error.0.message),
                }
            }
        };
    Ok(claims.iter().zip(verdicts).map(check_claim).collect())
}

struct Attempt {
    /// `None` for the leaderboard's own relative Brier score.
    variant: Option<Variant>,
    value: f64,
}

struct Checker<'a> {
    report: &'a Report,
    /// The scored rows, for `Timing::Spot`.
    scored: Tournament<'a>,
    /// Every forecast, for the other timings. `None` without the questions' ends.
    timed: Option<Tournament<'a>>,
    /// The column that says when each question opened.
    opening_column: Option<String>,
    cache: Vec<((Metric, Timing), FieldScores)>,
}

impl<'a> Checker<'a> {
    fn new(
        forecasts: &'a Forecasts,
        all_forecasts: &'a Forecasts,
        report: &'a Report,
    ) -> Result<Self> {
        if forecasts.spec.scale == Some(Scale::Score) {
            return Err(make_claim_error("A tournament’s scores need probabilities.".to_owned()));
        }
        let standing = if all_forecasts.has_question_ends() {
            all_forecasts.compute_standing()?
        } else {
            None
        };
        let (opening_column, opened_at) = find_opening_times(all_forecasts).unzip();
        Ok(Self {
            report,
            scored: Tournament::new(forecasts, None, None),
            timed: standing
                .map(|standing| Tournament::new(all_forecasts, Some(standing), opened_at)),
            opening_column,
            cache: Vec::new(),
        })
    }

    /// Returns the variants of `metric` that give distinct values.
    fn list_attempts(&mut self, metric: Metric, name: &str) -> Vec<Attempt> {
        let spec = &self.report.spec;
        let is_spot_first =
            spec.horizon.is_some() || matches!(spec.get_keep(), Keep::First | Keep::Last);
        let own_estimate = self.find_own_estimate(metric, name).and_then(|estimate| estimate.value);
        let mut attempts =
            Vec::from_iter(own_estimate.map(|value| Attempt { variant: None, value }));
        for variant in Variant::list_for_metric(metric, is_spot_first) {
            let tournament = if variant.timing == Timing::Spot {
                Some(&self.scored)
            } else {
                self.timed.as_ref()
            };
            let Some(tournament) = tournament else { continue };
            let key = (metric, variant.timing);
            let cache_index =
                self.cache.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
                    self.cache.push((key, tournament.compute_scores(metric, variant.timing)));
                    self.cache.len() - 1
                });
            let scores = tournament
                .forecasts
                .find_forecaster(name)
                .map(|index| &self.cache[cache_index].1[index]);
            let value = scores.and_then(|scores| variant.aggregate_scores(scores));
            let is_new =
                |value: &f64| attempts.iter().all(|attempt| (attempt.value - value).abs() > 1e-12);
            attempts.extend(
                value.filter(is_new).map(|value| Attempt { variant: Some(variant), value }),
            );
        }
        attempts
    }

    fn find_own_estimate(&self, metric: Metric, name: &str) -> Option<&'a Estimate> {
        let unranked = || self.report.unranked.iter().find(|entry| entry.name == name);
        let estimate = match self.report.find_ranked(name) {
            Some(entry) => entry.relative_brier.as_ref(),
            None => unranked().map(|entry| &entry.relative_brier),
        };
        estimate.filter(|_| metric == Metric::RelativeBrier)
    }

    fn check_claim(&mut self, claim: &Claim) -> Result<CheckedClaim> {
        let subject = ClaimSubject::from_claim(claim, self.report, false)?;
        let text = quote_and_truncate(&claim.text);
        if subject.group.is_some() || subject.category.is_some() {
            return Err(make_claim_error(format!(
                "{text} is a tournament’s score, which is checked only over all the scored questions. Filter the rows instead."
            )));
        }
        let is_relative = matches!(claim.metric, Metric::PeerScore | Metric::RelativeBrier);
        if is_relative && self.scored.forecasts.forecasters.len() < 2 {
            return Err(make_claim_error(format!(
                "{text} compares forecasters, but the file has only one."
            )));
        }
        let attempts = self.list_attempts(claim.metric, &subject.forecaster);
        let Some(first) = attempts.first() else {
            return Err(make_claim_error(format!(
                "{text} cannot be checked: no forecast of that forecaster has a score."
            )));
        };
        let describe_attempt = |attempt: &Attempt| {
            let label = attempt.variant.map(|variant| variant.format_label(claim.metric));
            let label =
                label.unwrap_or_else(|| "the leaderboard’s relative Brier score".to_owned());
            format!("As {label}, we get {}.", claim.figure.format_value(attempt.value))
        };
        let matches = list_matches(claim, &attempts);
        let tried_text = format_count(attempts.len(), "convention");
        let (verdict, mut sentence) = match matches.first() {
            Some(&attempt) if std::ptr::eq(attempt, first) => {
                (ClaimVerdict::Matches, describe_attempt(first))
            }
            Some(attempt) => (
                ClaimVerdict::MatchesUnder,
                format!("{} We tried {tried_text}.", describe_attempt(attempt)),
            ),
            None => (
                ClaimVerdict::Differs,
                format!(
                    "{} We tried {tried_text}.{}",
                    describe_attempt(first),
                    self.describe_assumptions(claim.metric)
                ),
            ),
        };
        let is_weak = match verdict {
            ClaimVerdict::MatchesUnder => is_weak_match(claim, matches.len()),
            _ => verdict == ClaimVerdict::Matches && claim.figure.count_significant_digits() < 2,
        };
        sentence.extend(is_weak.then_some(WEAK_MATCH_SENTENCE));
        sentence.extend(claim.interval.map(|_| " Its interval is not checked."));
        let variant = matches
            .first()
            .filter(|_| verdict == ClaimVerdict::MatchesUnder)
            .and_then(|attempt| attempt.variant);
        let point_estimate = Estimate {
            value: Some(first.value),
            ..Estimate::new_absent("It is given no interval.")
        };
        let own_estimate = self
            .find_own_estimate(claim.metric, &subject.forecaster)
            .filter(|_| first.variant.is_none());
        Ok(CheckedClaim {
            claim: claim.text.clone(),
            verdict,
            settings: variant.map_or_default(Variant::to_settings),
            weak: is_weak,
            tried: attempts.len(),
            sentence,
            computed: Some(own_estimate.cloned().unwrap_or(point_estimate)),
            suggested_fix: None,
        })
    }

    fn retry_as_daily_brier(&mut self, claim: &Claim, checked: CheckedClaim) -> CheckedClaim {
        let subject = ClaimSubject::from_claim(claim, self.report, false).ok();
        let Some(subject) =
            subject.filter(|subject| subject.group.is_none() && subject.category.is_none())
        else {
            return checked;
        };
        let mut attempts = self.list_attempts(Metric::DailyBrier, &subject.forecaster);
        attempts.retain(|attempt| {
            attempt.variant.is_some_and(|variant| variant.timing != Timing::Spot)
        });
        let matches = list_matches(claim, &attempts);
        let Some(&&Attempt { variant: Some(variant), value }) = matches.first() else {
            return checked;
        };
        let (tried, weak) = (checked.tried + attempts.len(), is_weak_match(claim, 1));
        let sentence = format!(
            "As {}, we get {}. We tried {}.{}",
            variant.format_label(Metric::DailyBrier),
            claim.figure.format_value(value),
            format_count(tried, "convention"),
            if weak { WEAK_MATCH_SENTENCE } else { "" }
        );
        CheckedClaim {
            verdict: ClaimVerdict::MatchesUnder,
            settings: variant.to_settings(),
            tried,
            weak,
            sentence,
            ..checked
        }
    }

    /// Names what the table may lack of the inputs that the publisher had.
    fn describe_assumptions(&self, metric: Metric) -> String {
        let timing = match (&self.timed, &self.opening_column) {
            (None, _) => " Averaging over time needs each forecast’s date and each question’s end."
                .to_owned(),
            _ if metric == Metric::DailyBrier => String::new(),
            (_, Some(name)) => {
                format!(" Questions were taken to open at {}.", quote_and_truncate(name))
            }
            (_, None) => " Each question was taken to open at its first forecast.".to_owned(),
        };
        match metric {
            Metric::PeerScore | Metric::RelativeBrier => {
                timing + " The score also depends on any forecasters that the file omits."
            }
            _ => timing,
        }
    }
}

const WEAK_MATCH_SENTENCE: &str = " The match is weak: its digits cannot rule out luck.";

fn list_matches<'a>(claim: &Claim, attempts: &'a [Attempt]) -> Vec<&'a Attempt> {
    let interval = claim.figure.get_rounding_interval();
    attempts.iter().filter(|attempt| interval.contains(attempt.value)).collect()
}

fn is_weak_match(claim: &Claim, match_count: usize) -> bool {
    match_count > 1
        || claim.figure.bound.is_some()
        || claim.figure.count_significant_digits() < MIN_DIGIT_COUNT
}

/// Returns the name and values of a column named for an opening, if it has one value per question.
fn find_opening_times(forecasts: &Forecasts) -> Option<(String, DictionaryColumn<f64>)> {
    let questions = forecasts.questions.as_ref()?;
    infer::list_opening_times(forecasts.source.get_frame(), &forecasts.spec).into_iter().find(
        |(_, times)| {
            let latest_times = questions.compute_group_max(times);
            let mut rows = questions.get_ids().iter().zip(times.iter());
            rows.all(|(&id, time)| time.to_bits() == latest_times[id as usize].to_bits())
        },
    )
}
