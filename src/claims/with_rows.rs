//! Checks claims against row-level data.

use forecheck_schema::{
    Metric, Report, Result, Spec,
    format::{format_count, format_list, format_percent},
    note::{Note, SuggestedFix},
    report::{CheckedClaim, ClaimVerdict, Estimate},
};
use forecheck_table::Files;

use super::{
    Claim, ClaimSubject, Convention, convention, false_match,
    false_match::{MatchSelection, WeakMatchReason},
    interval,
    interval::{IntervalCheck, IntervalMethod, ReportCache},
    mark_doubtful,
    parse::make_refused_claim,
    search::{ClaimEvaluation, ConventionSearch},
};
use crate::select::Forecasts;

#[inline(never)]
pub fn check_claims(
    claims: &[Claim],
    files: &Files,
    forecasts: &Forecasts,
    report: &Report,
) -> (Vec<CheckedClaim>, Option<Note>) {
    let has_common_rows = forecasts.forecasters.iter().all(|forecaster| forecaster.rows.is_none());
    let subjects =
        claims.iter().map(|claim| ClaimSubject::from_claim(claim, report, has_common_rows));
    let subjects: Vec<Result<ClaimSubject>> = subjects.collect();
    let resolved = claims.iter().zip(&subjects);
    let resolved = resolved.filter_map(|(claim, subject)| Some((claim, subject.clone().ok()?)));
    let search = ConventionSearch::run_search(files, forecasts, report, resolved);
    let (selections, joint_set) = false_match::select_matches(&search);

    let mut report_cache = ReportCache::new(files, forecasts, report);
    let check_claim = |(evaluation, selection): (&ClaimEvaluation, MatchSelection)| {
        let conventions = search.list_members(selection.attempt.map_or(0, |attempt| attempt.set));
        let checked = build_checked_claim(evaluation, &selection, &search, report);
        let interval = selection.attempt.and_then(|attempt| {
            report_cache.check_interval(
                (evaluation.claim, &evaluation.subject),
                &conventions,
                attempt.value,
            )
        });
        let checked = match interval {
            Some(interval_check) => apply_interval_check(checked, evaluation.claim, interval_check),
            None => checked,
        };
        let is_defined = checked.computed.as_ref().is_some_and(|estimate| estimate.value.is_some());
        match (checked.verdict, evaluation.claim.source) {
            (ClaimVerdict::Differs, Some(_)) if !is_defined => {
                let sentence = "The rows do not give this figure.".to_owned();
                CheckedClaim::new(&checked.claim, ClaimVerdict::Unchecked, sentence)
            }
            (ClaimVerdict::Differs, Some(source)) if source.is_tentative => mark_doubtful(checked),
            _ => checked,
        }
    };
    let conflict = joint_set.is_none().then(|| {
        let message = "No one convention gives all the published figures that match. They were \
                       computed in different ways, or some match by chance.";
        Note::new_warning("claims-conflict", message)
    });
    let mut verdicts = search.evaluations.iter().zip(selections).map(check_claim);
    let get_verdict = |(claim, subject): (&Claim, &Result<ClaimSubject>)| match subject {
        Ok(_) => verdicts.next().expect("each resolved claim has an evaluation"),
        Err(error) => make_refused_claim(&claim.text, error.0.message.clone()),
    };
    (claims.iter().zip(&subjects).map(get_verdict).collect(), conflict)
}

fn build_checked_claim(
    evaluation: &ClaimEvaluation,
    selection: &MatchSelection,
    search: &ConventionSearch,
    report: &Report,
) -> CheckedClaim {
    let (claim, figure) = (evaluation.claim, evaluation.claim.figure);
    let computed = get_computed_estimate(evaluation, report);
    let tried = evaluation.list_distinct_attempts(u32::MAX).len().max(1);
    let conventions = search.list_members(selection.attempt.map_or(0, |attempt| attempt.set));
    let computed_text = match (computed.value, computed.to_interval_estimate()) {
        (Some(value), Some(measured)) => {
            format!(
                "{} (interval {})",
                figure.format_value(value),
                figure.format_range(measured.interval)
            )
        }
        (Some(value), None) => figure.format_value(value),
        (None, _) => "no such figure".to_owned(),
    };
    let (verdict, mut sentence) = match selection.attempt {
        Some(attempt) if attempt.set == 0 => {
            (ClaimVerdict::Matches, format!("We get {computed_text}."))
        }
        Some(attempt) => {
            let (value, convention_labels) =
                (figure.format_value(attempt.value), format_convention_list(&conventions));
            let tried = format_count(tried, "convention");
            let sentence = format!(
                "With {convention_labels}, we get {value}; as set, {computed_text}. We tried {tried}."
            );
            (ClaimVerdict::MatchesUnder, sentence)
        }
        None => {
            let explanation = computed.reason.as_ref().filter(|_| computed.value.is_none());
            let explanation = explanation.map_or_default(|reason| format!(" {reason}"));
            let is_rows_read =
                claim.metric == Metric::Rows && figure.value == report.rows.read as f64;
            let search_text = match (selection.rejected, tried) {
                (Some(attempt), _) => format!(
                    "It would match with {}, but among {tried} conventions that is too easily luck.",
                    format_convention_list(&search.list_members(attempt.set))
                ),
                _ if is_rows_read => format!(
                    "The file has {} before any is left out.",
                    format_count(report.rows.read, "row")
                ),
                (None, 1) => "No other convention changes that.".to_owned(),
                (None, _) => {
                    format!("None of the {tried} conventions tried gives {}.", figure.to_text())
                }
            };
            (ClaimVerdict::Differs, format!("We get {computed_text}.{explanation} {search_text}"))
        }
    };
    sentence.extend(selection.weakness.map(format_weakness));
    CheckedClaim {
        claim: claim.text.clone(),
        verdict,
        settings: convention::collect_settings(conventions.iter().copied()),
        weak: selection.weakness.is_some(),
        tried,
        sentence,
        computed: Some(computed),
        suggested_fix: build_suggested_fix(&conventions),
    }
}

fn get_computed_estimate(evaluation: &ClaimEvaluation, report: &Report) -> Estimate {
    let value =
        evaluation.attempts.first().filter(|attempt| attempt.set == 0).map(|attempt| attempt.value);
    let reported = interval::find_estimate(report, evaluation.claim.metric, &evaluation.subject);
    match (reported.filter(|estimate| estimate.value.is_some() == value.is_some()), value) {
        (Some(reported), _) => reported,
        (None, Some(_)) => Estimate { value, ..Estimate::new_absent("It is given no interval.") },
        (None, None) => Estimate::new_absent("It is undefined on these rows."),
    }
}

fn format_convention_list(conventions: &[&Convention]) -> String {
    format_list(
        &conventions.iter().map(|convention| convention.format_label()).collect::<Vec<_>>(),
        "and",
    )
}

fn build_suggested_fix(conventions: &[&Convention]) -> Option<SuggestedFix> {
    let settings: Vec<_> =
        conventions.iter().copied().filter(|convention| convention.is_spec_setting()).collect();
    (!settings.is_empty()).then(|| {
        SuggestedFix::new(
            format!("Score with {}", format_convention_list(&settings)),
            convention::build_spec_patch(&settings),
        )
    })
}

fn format_weakness(weakness: WeakMatchReason) -> String {
    let explanation = match weakness {
        WeakMatchReason::Contradicted => "the other figures do not match that way".to_owned(),
        WeakMatchReason::Ambiguous(alternative_count) => {
            format!(
                "its digits cannot tell this from {}",
                format_count(alternative_count, "other convention")
            )
        }
        WeakMatchReason::FalseMatchRate(rate) => {
            format!("{} of the figures near it would match too", format_percent(rate))
        }
        WeakMatchReason::OneDigit => "it has too few digits to say much".to_owned(),
    };
    format!(" The match is weak: {explanation}.")
}

fn apply_interval_check(
    mut checked: CheckedClaim,
    claim: &Claim,
    interval_check: IntervalCheck,
) -> CheckedClaim {
    const INDEPENDENCE_MESSAGE: &str =
        "It looks as though rows that depend on each other were treated as independent.";
    let sentence = match interval_check {
        IntervalCheck::Unchecked => {
            "Its interval is not checked, as we give this figure none.".to_owned()
        }
        IntervalCheck::Differs { computed: recomputed_interval, looks_independent } => {
            checked.verdict = ClaimVerdict::Differs;
            let explanation = if looks_independent {
                INDEPENDENCE_MESSAGE
            } else {
                "Resampling noise does not explain it."
            };
            format!(
                "The figure matches, but its interval is not our {}. {explanation}",
                claim.figure.format_range(recomputed_interval)
            )
        }
        IntervalCheck::Matches(IntervalMethod {
            percentile: false, independent: false, ..
        }) => "Its interval agrees within resampling noise.".to_owned(),
        IntervalCheck::Matches(method) => {
            checked.verdict = ClaimVerdict::MatchesUnder;
            checked.settings.extend(method.to_spec_patch().to_json_map());
            checked
                .settings
                .extend(method.symmetric.then(|| ("symmetric".to_owned(), true.into())));
            if method.independent {
                checked.settings.insert("cluster".to_owned(), forecheck_schema::spec::NONE.into());
                format!(
                    "Its interval is the one that resampling single rows gives. {INDEPENDENCE_MESSAGE}"
                )
            } else if method.symmetric {
                "Its interval agrees as a margin on either side of the figure.".to_owned()
            } else {
                let existing_fix = checked
                    .suggested_fix
                    .take()
                    .unwrap_or(SuggestedFix::new("Score", Spec::default()));
                let label = format!("{}, using percentile intervals", existing_fix.label);
                checked.suggested_fix = Some(SuggestedFix::new(
                    label,
                    existing_fix.spec.merge_with(&method.to_spec_patch()),
                ));
                "Its interval agrees with a plain percentile bootstrap.".to_owned()
            }
        }
    };
    CheckedClaim { sentence: format!("{} {sentence}", checked.sentence), ..checked }
}
