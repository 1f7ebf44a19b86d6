//! The tables of a recalibration audit, and of a saved map's replay.

use forecheck_schema::{
    Report,
    format::{NumberFormat, capitalize, format_percent},
    report::{
        Audit, DeploymentStatus, Estimate, HeldOutPeriod, MethodCandidate, RateBand, ReplayStep,
        ThresholdResult,
    },
    spec::{Method, OutsideBand, Spec},
};

use super::{
    AuditPart, CellEmphasis, CellValue, RelatedNumber, ReportCell, ReportTable,
    cell::{make_count_cell, make_estimate_cell, make_number_cell, make_range_cell},
};

const DELTA_NOTE: &str =
    "Delta is the recalibrated Brier score less the raw one, so negative is better.";

fn make_status_cell(verdict: Option<DeploymentStatus>) -> ReportCell {
    capitalize(verdict.map_or("no verdict", DeploymentStatus::get_name)).into()
}

pub fn build_decision_table(report: &Report) -> Option<ReportTable> {
    let build_row = |group: &Audit| {
        let is_approved = group.verdict > Some(DeploymentStatus::Refused);
        let holdout_test = group.forward.as_ref().or(group.cross_validation.as_ref());
        let delta = holdout_test
            .map(|holdout_test| Estimate { reason: None, ..holdout_test.delta.clone() });
        let certified = group.certified.filter(|_| is_approved);
        vec![
            group.name.as_str().into(),
            make_status_cell(group.verdict)
                .with_detail(&group.reason)
                .with_emphasis_if(CellEmphasis::Strong, is_approved),
            delta.map_or_default(|delta| make_estimate_cell(&delta, NumberFormat::Score)),
            make_count_cell(group.rows),
            make_count_cell(group.periods),
            certified
                .map_or_default(|band| make_range_cell(band.from, band.to, NumberFormat::Percent)),
            if group.bands.is_empty() {
                "Refused".into()
            } else {
                make_count_cell(group.bands.len())
            },
        ]
    };
    let header =
        ["Group", "Verdict", "Delta, held out", "Rows", "Periods", "Certified for", "Bands"];
    let rows = report.recalibration.as_ref()?.groups.iter().map(build_row).collect();
    Some(ReportTable::new("The decision for each group", &header, rows).with_note(DELTA_NOTE))
}

#[inline(never)]
pub fn build_audit_table(
    report: &Report,
    part: AuditPart,
    group: Option<usize>,
) -> Option<ReportTable> {
    let recalibration = report.recalibration.as_ref()?;
    let audit =
        group.map_or(Some(&recalibration.audit), |group| recalibration.groups.get(group))?;
    match part {
        AuditPart::Methods => build_method_table(audit, recalibration.method, &report.spec),
        AuditPart::HeldOut => Some(build_held_out_table(audit)),
        AuditPart::Thresholds => Some(build_threshold_table(audit)),
        AuditPart::Favourites => build_high_probability_table(audit),
        AuditPart::Bands => Some(build_band_table(audit)),
    }
}

fn build_method_table(audit: &Audit, chosen: Method, spec: &Spec) -> Option<ReportTable> {
    let holdout_test = audit.forward.as_ref().or(audit.cross_validation.as_ref())?;
    let build_row = |name: String, delta: &Estimate, is_audited: bool| {
        vec![
            ReportCell::from(capitalize(&name))
                .with_optional_detail(is_audited.then_some("audited"))
                .with_emphasis_if(CellEmphasis::Strong, is_audited),
            make_number_cell(
                holdout_test.raw_brier.zip(delta.value).map(|(raw, delta)| raw + delta),
                NumberFormat::Score,
            ),
            match delta.value {
                // The audit's sentence gives the reason, which is too long for a cell.
                None => ReportCell::default().with_detail("not tested"),
                Some(_) => make_estimate_cell(delta, NumberFormat::Score),
            },
        ]
    };
    let serves_base_rate =
        spec.outside_band == Some(OutsideBand::BaseRate) && audit.base_rate_delta.is_some();
    let method_rows = audit.methods.iter().map(|MethodCandidate { method, delta, .. }| {
        build_row(method.get_name().to_owned(), delta, *method == chosen && !serves_base_rate)
    });
    let base_rate_row = audit.base_rate_delta.as_ref().map(|delta| {
        let name = format!("{}, with the base rate outside the band", chosen.get_name());
        build_row(name, delta, serves_base_rate)
    });
    let raw = vec![
        "None: the raw forecasts".into(),
        make_number_cell(holdout_test.raw_brier, NumberFormat::Score),
        ReportCell::default(),
    ];
    let rows = [raw].into_iter().chain(method_rows).chain(base_rate_row).collect();
    let title = if audit.forward.is_some() { "The forward test" } else { "Cross-validation" };
    let table = ReportTable::new(title, &["Map", "Brier score", "Delta"], rows);
    Some(table.with_note(format!("{} {DELTA_NOTE}", holdout_test.sentence)))
}

fn build_held_out_table(audit: &Audit) -> ReportTable {
    let build_row = |period: &HeldOutPeriod| {
        let flag_labels = period.get_flag_labels().join(", ");
        let result = ReportCell::from(capitalize(if flag_labels.is_empty() {
            "helped"
        } else {
            &flag_labels
        }));
        vec![
            period.period.as_str().into(),
            make_count_cell(period.rows),
            make_number_cell(period.delta, NumberFormat::Score),
            make_number_cell(period.favourite_gap, NumberFormat::PrecisePercent),
            result
                .with_emphasis_if(CellEmphasis::Faint, period.uninformative)
                .with_emphasis_if(CellEmphasis::Strong, period.reversal || period.sign_flip),
        ]
    };
    let header = ["Period", "Rows", "Delta", "Favourites’ gap without it", "Result"];
    ReportTable::new(
        "Leave one period out",
        &header,
        audit.leave_one_out.iter().map(build_row).collect(),
    )
}

fn build_threshold_table(audit: &Audit) -> ReportTable {
    let build_row = |threshold: &ThresholdResult| {
        vec![
            make_count_cell(threshold.rows),
            make_status_cell(Some(threshold.verdict)),
            make_count_cell(threshold.informative),
            make_count_cell(threshold.reversals),
            make_number_cell(threshold.expected_reversals, NumberFormat::Decimal(1))
                .with_related_count(RelatedNumber::MaxCount, threshold.allowed),
            make_count_cell(threshold.sign_flips),
        ]
    };
    let header =
        ["Rows a period needs", "Verdict", "Periods", "Reversals", "By chance", "Sign flips"];
    let rows = audit.thresholds.iter().map(build_row).collect();
    ReportTable::new("The verdict at each row threshold", &header, rows).with_note(
        "A reversal is a period that the map did not help. A sign flip is one without which the favourites’ bias changes sign. This tests stability; it is not a backtest.",
    )
}

fn build_high_probability_table(audit: &Audit) -> Option<ReportTable> {
    let gaps = audit.favourites.as_ref()?;
    let rows = [("Raw", &gaps.before), ("Recalibrated", &gaps.after)].map(|(name, gap)| {
        vec![name.into(), make_estimate_cell(gap, NumberFormat::PercentagePoints)]
    });
    let mut table = ReportTable::new("Bias among favourites", &["Forecasts"], rows.into());
    table.head.push(CellValue::PointsHeader("Observed less forecast").into());
    Some(table.with_note(&gaps.sentence))
}

fn build_band_table(audit: &Audit) -> ReportTable {
    let build_row = |band: &RateBand| {
        vec![
            make_range_cell(band.from, band.to, NumberFormat::Percent),
            make_count_cell(band.rows),
            make_estimate_cell(&band.observed, NumberFormat::PrecisePercent),
        ]
    };
    let rows = audit.bands.iter().map(build_row).collect();
    ReportTable::new(
        "Bands that the outcomes tell apart",
        &["Raw forecast", "Rows", "Came true"],
        rows,
    )
    .with_note(&audit.bands_sentence)
}

pub fn build_replay_table(report: &Report, group: usize) -> Option<ReportTable> {
    let group = report.replay.as_ref()?.groups.get(group)?;
    let build_row = |step: &ReplayStep| {
        let period = ReportCell::from(&*step.period);
        let is_demoted = group.demoted_at.as_ref() == Some(&step.period);
        vec![
            if is_demoted {
                period.with_detail("demoted").with_emphasis_if(CellEmphasis::Strong, true)
            } else {
                period
            },
            make_count_cell(step.rows),
            make_number_cell(step.delta, NumberFormat::Score),
            make_estimate_cell(&step.running, NumberFormat::Score),
            make_number_cell(step.favourite_gap, NumberFormat::PrecisePercent),
        ]
    };
    let title =
        format!("Later periods{}{}", if group.name.is_empty() { "" } else { ": " }, group.name);
    let header = ["Period", "Rows", "Delta", "Running delta", "Favourites’ gap so far"];
    let note = format!(
        "Delta is the served Brier score less the raw one. The running delta includes the saved test, and has a {} interval.",
        format_percent(report.spec.get_gain_test_level())
    );
    Some(
        ReportTable::new(title, &header, group.periods.iter().map(build_row).collect())
            .with_note(note),
    )
}
