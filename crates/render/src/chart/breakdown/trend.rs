//! Line chart of one metric across ordered groups, with an interval band.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    format::format_count,
    metric::{Metric, MetricDirection},
    report::{Group, Level, LevelOrder, Report, Scores},
};

use crate::{
    chart::{Axis, ColorRole, Panel, Scene, TickFormat, labels},
    metric_text::get_metric_label,
};

const MAX_LINE_COUNT: usize = 6;
/// Above this group count, dots are omitted because they would obscure the line.
const MAX_DOT_COUNT: usize = 24;

struct TrendLine<'a> {
    name: &'a str,
    color: ColorRole,
    trend_points: Vec<TrendPoint<'a>>,
}

/// Missing values are NaN, which leaves a gap in the line.
struct TrendPoint<'a> {
    group: &'a Group,
    scores: &'a Scores,
    x: f64,
    value: f64,
    band: [f64; 2],
}

/// Draws one line per forecaster. With two grouping columns, draws only `forecaster`, with one line
/// per level of the column that is not on the x axis.
#[inline(never)]
pub fn build_scene(report: &Report, metric: Metric, forecaster: usize, width: f64) -> Scene {
    let mut scene = Scene { width, ..Scene::default() };
    let orders = report.breakdown.as_ref().map_or(&[][..], |breakdown| &breakdown.orders);
    // A stored report may have been edited.
    if orders.len() > 2 || report.groups.iter().any(|group| group.levels.len() != orders.len()) {
        return scene;
    }
    let ordered =
        (0..orders.len()).rev().filter(|&column_index| orders[column_index] != LevelOrder::Names);
    let Some(x_column) =
        ordered.max_by_key(|&column_index| collect_levels(report, column_index).len())
    else {
        return scene;
    };
    let Some(by) = report.spec.by.get(x_column).map(|by| report.spec.get_label(by)) else {
        return scene;
    };
    if !report.list_group_metrics().contains(&metric) {
        return scene;
    }
    let Some(first_scores) = report.get_first_group_scores().first() else { return scene };
    let mut lines = build_lines(report, metric, x_column, forecaster);
    let (name, reference_value) =
        (get_axis_title(first_scores, metric), metric.get_definition().reference_line);
    let title_forecaster = report.forecasters.get(forecaster).filter(|_| orders.len() > 1);
    scene.title = format!(
        "{name} by {by}{}",
        title_forecaster.map_or_default(|scores| format!(", for {}", scores.name))
    );
    scene.caption = format_caption(metric, lines.len());
    lines.truncate(MAX_LINE_COUNT);
    if lines
        .iter()
        .flat_map(|line| &line.trend_points)
        .any(|point| point.scores.has_conditional_intervals())
    {
        scene.caption +=
            " Where a group spans few dates, its band holds only if its events were independent.";
    }
    scene.description = format_description(&scene.title, metric, &lines);

    let x = build_x_axis(&collect_levels(report, x_column), orders[x_column], &mut lines);
    let right_margin = if lines.len() > 1 {
        labels::compute_label_margin(&scene, lines.iter().map(|line| line.name))
    } else {
        16.0
    };
    let panel = Panel::create_full_width(
        &mut scene,
        [x, build_y_axis(&lines, reference_value)],
        [by, name],
        right_margin,
    );
    if let Some(reference_value) = reference_value {
        panel.draw_reference_line(
            &mut scene,
            [panel.x.from, reference_value],
            [panel.x.to, reference_value],
        );
    }
    lines.iter().for_each(|line| line.draw_band(&mut scene, &panel, lines.len()));
    lines.iter().for_each(|line| line.draw_line(&mut scene, &panel, metric));
    let end_labels = lines.iter().filter(|_| lines.len() > 1).filter_map(|line| {
        let last = line.iter_defined_points().last()?;
        Some((line.name, line.color, panel.to_pixel([last.x, last.value])[1]))
    });
    labels::draw_end_labels(&mut scene, panel.frame, &end_labels.collect::<Vec<_>>());
    scene
}

fn get_axis_title(scores: &Scores, metric: Metric) -> &'static str {
    match metric {
        Metric::Ece if scores.categorical.is_none() => "Calibration error (ECE)",
        _ => get_metric_label(scores, metric),
    }
}

/// Returns `[value, low, high]`. ECE has no interval, so its band is from 0 to its null mean.
fn get_value_and_band(metric: Metric, scores: &Scores) -> [f64; 3] {
    let numbers = match scores.get_estimate(metric) {
        Some(estimate) => {
            let [low, high] = estimate.get_displayed_bounds().unwrap_or([f64::NAN; 2]);
            [estimate.value, Some(low), Some(high)]
        }
        None if metric == Metric::Ece => [scores.ece.value, Some(0.0), scores.ece.null_mean],
        None => [None; 3],
    };
    numbers.map(|number| number.unwrap_or(f64::NAN))
}

fn collect_levels(report: &Report, column_index: usize) -> Vec<&Level> {
    let mut levels: Vec<&Level> =
        report.groups.iter().map(|group| &group.levels[column_index]).collect();
    levels.sort_shared_by(|a, b| a.at.total_cmp(&b.at));
    levels.dedup();
    levels
}

fn build_lines(
    report: &Report,
    metric: Metric,
    x_column: usize,
    forecaster: usize,
) -> Vec<TrendLine<'_>> {
    let collect_points = |forecaster: usize, level: Option<&Level>| {
        let groups = report
            .groups
            .iter()
            .filter(|group| level.is_none_or(|level| *level == group.levels[1 - x_column]));
        let trend_points = groups.filter_map(|group| {
            let scores = group.forecasters.get(forecaster)?;
            let [value, band @ ..] = get_value_and_band(metric, scores);
            Some(TrendPoint { group, scores, x: group.levels[x_column].at, value, band })
        });
        trend_points.collect()
    };
    let named_points: Vec<(&str, Vec<TrendPoint>)> = if report.spec.by.len() > 1 {
        let levels = collect_levels(report, 1 - x_column).into_iter();
        levels.map(|level| (level.name.as_str(), collect_points(forecaster, Some(level)))).collect()
    } else {
        report
            .forecasters
            .iter()
            .enumerate()
            .map(|(index, scores)| (scores.name.as_str(), collect_points(index, None)))
            .collect()
    };
    named_points
        .into_iter()
        .enumerate()
        .map(|(index, (name, trend_points))| TrendLine {
            name,
            color: ColorRole::from_series_index(index),
            trend_points,
        })
        .collect()
}

/// Returns a continuous axis, or a categorical one. For the latter, sets each point's `x` to its level index.
fn build_x_axis(levels: &[&Level], order: LevelOrder, lines: &mut [TrendLine]) -> Axis {
    let iter_positions = || levels.iter().map(|level| level.at);
    let is_short_integer_sequence =
        levels.len() <= MAX_DOT_COUNT && iter_positions().is_sorted_by(|a, b| b - a == 1.0);
    match order {
        LevelOrder::Dates => Axis::from_values(iter_positions(), TickFormat::Date),
        LevelOrder::Numbers if !is_short_integer_sequence => {
            Axis::from_values(iter_positions(), TickFormat::Number)
        }
        _ => {
            for point in lines.iter_mut().flat_map(|line| &mut line.trend_points) {
                point.x = levels.partition_point(|level| level.at < point.x) as f64;
            }
            Axis::from_names(levels.iter().map(|level| level.name.clone()).collect())
        }
    }
}

/// Bands extend the range by at most twice the median band width, so that the wide bands of small
/// groups do not compress the scale.
fn build_y_axis(lines: &[TrendLine], reference_value: Option<f64>) -> Axis {
    let trend_points = || lines.iter().flat_map(TrendLine::iter_defined_points);
    let values = Axis::from_values(
        trend_points().map(|point| point.value).chain(reference_value),
        TickFormat::Number,
    );
    let banded_points = || trend_points().filter(|point| !point.band[0].is_nan());
    let mut widths: Vec<f64> = banded_points().map(|point| point.band[1] - point.band[0]).collect();
    widths.sort_shared_by(f64::total_cmp);
    let max_overshoot = 2.0 * widths.get(widths.len() / 2).copied().unwrap_or(0.0);
    let band_bounds = banded_points()
        .flat_map(|point| point.band)
        .map(|bound| bound.min(values.to + max_overshoot).max(values.from - max_overshoot));
    Axis::from_values(band_bounds.chain([values.from, values.to]), TickFormat::Number)
        .with_rounded_bounds()
}

impl TrendLine<'_> {
    fn iter_defined_points(&self) -> impl Iterator<Item = &TrendPoint<'_>> {
        self.trend_points.iter().filter(|point| !point.value.is_nan())
    }

    fn draw_band(&self, scene: &mut Scene, panel: &Panel, line_count: usize) {
        let spans: Vec<_> =
            self.trend_points.iter().map(|point| [point.x, point.band[0], point.band[1]]).collect();
        panel.draw_one_of_bands(scene, &spans, self.color, line_count);
    }

    fn draw_line(&self, scene: &mut Scene, panel: &Panel, metric: Metric) {
        let points: Vec<_> = self.trend_points.iter().map(|point| [point.x, point.value]).collect();
        panel.draw_line(scene, &points, 2.0, self.color, 1.0);
        let has_dots = self.trend_points.len() <= MAX_DOT_COUNT
            || self.iter_defined_points().count() < self.trend_points.len();
        for point in self.iter_defined_points() {
            if has_dots {
                panel.draw_dot(scene, [point.x, point.value], 3.0, self.color);
            }
            panel.add_tooltip(scene, [point.x, point.value], point.format_tooltip(metric));
        }
    }
}

impl TrendPoint<'_> {
    fn format_tooltip(&self, metric: Metric) -> Vec<String> {
        let format_value = |value| metric.get_definition().format.format_value(value);
        let [low, high] = self.band.map(format_value);
        let band = match metric {
            Metric::Ece => format!("chance alone gives {high}"),
            _ if self.band[0].is_nan() => "too little data for an interval".to_owned(),
            _ if self.scores.has_conditional_intervals() => {
                format!("interval {low} to {high} if independent")
            }
            _ => format!("interval {low} to {high}"),
        };
        vec![
            format!("{}, {}", self.group.name, self.scores.name),
            format!(
                "{} {}; {band}.",
                get_axis_title(self.scores, metric),
                format_value(self.value)
            ),
            format!(
                "{} in {}.",
                format_count(
                    self.scores.get_forecast_count(),
                    if self.scores.categorical.is_some() { "forecast" } else { "row" }
                ),
                format_count(self.scores.clusters, "independent event")
            ),
        ]
    }
}

fn format_caption(metric: Metric, line_count: usize) -> String {
    let definition = metric.get_definition();
    let hint = definition.trend_hint.unwrap_or(match definition.direction {
        MetricDirection::LowerIsBetter => "Lower is better.",
        MetricDirection::HigherIsBetter => "Higher is better.",
        MetricDirection::Neutral => "Neither higher nor lower is better.",
    });
    let band = match metric {
        Metric::Ece => {
            "The shading reaches what a calibrated forecaster would score on average, by chance alone."
        }
        _ => {
            "The band is each group's own interval, so among many groups a few will stray by chance."
        }
    };
    let truncation_note = (line_count > MAX_LINE_COUNT)
        .then(|| format!(" The first {MAX_LINE_COUNT} of {line_count} lines are shown."));
    format!("{hint} {band}{}", truncation_note.unwrap_or_default())
}

fn format_description(title: &str, metric: Metric, lines: &[TrendLine]) -> String {
    let format = metric.get_definition().format;
    let summaries = lines.iter().filter_map(|line| {
        let [first, last] =
            [line.iter_defined_points().next()?, line.iter_defined_points().last()?].map(|point| {
                format!("{} at {}", format.format_value(point.value), point.group.name)
            });
        Some(format!(" {}: from {first} to {last}.", line.name))
    });
    summaries.fold(format!("Line chart of {title}."), |text, line| text + &line)
}
