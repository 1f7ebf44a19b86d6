//! Attributes a scene's marks to its labelled series, so that any chart can highlight one.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Align, ColorRole, Scene, ScenePrimitive, Text, row_panel::STACKED_LABEL_OFFSET};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Series {
    pub name: String,
    /// Indices in `Scene::marks`, starting with the label's.
    pub marks: Vec<usize>,
}

impl Scene {
    /// Returns one series per bold label. Empty if there are fewer than two, or if the labels do not
    /// determine every mark's series.
    pub(super) fn find_series(&self) -> Vec<Series> {
        let mut labels: Vec<(usize, &Text)> = Vec::new();
        let mut series = Vec::new();
        for (index, mark) in self.marks.iter().enumerate() {
            if let ScenePrimitive::Text(text) = mark
                && text.bold
                && (text.color.get_series_index().is_some() || is_row_label(text))
            {
                labels.push((index, text));
                series.push(Series { name: text.get_full_text().to_owned(), marks: vec![index] });
            }
        }
        for (index, mark) in self.marks.iter().enumerate() {
            let is_label = labels.iter().any(|label| label.0 == index);
            if is_label || mark.get_color().get_series_index().is_none() {
                continue;
            }
            let Some(label_index) = find_label_index(&labels, index, mark) else {
                return Vec::new();
            };
            series[label_index].marks.push(index);
        }
        if series.len() < 2 { Vec::new() } else { series }
    }

    /// Greys out every entry of `series` except the one called `name`. An unknown `name` changes nothing.
    pub fn highlight_series(&mut self, name: &str) {
        if !self.series.iter().any(|series| series.name == name) {
            return;
        }
        for series in self.series.iter().filter(|series| series.name != name) {
            for &index in &series.marks {
                match &mut self.marks[index] {
                    ScenePrimitive::Text(text) => text.color = ColorRole::Muted,
                    ScenePrimitive::Line { color, .. }
                    | ScenePrimitive::Area { color, .. }
                    | ScenePrimitive::Dot { color, .. } => *color = ColorRole::Faint,
                }
            }
        }
    }
}

fn is_row_label(text: &Text) -> bool {
    text.at[0] == 0.0 && text.align == Align::Start
}

/// Returns the label of the row that `mark` is on, or else the last earlier label of its color, or else
/// the only label of its color.
fn find_label_index(
    labels: &[(usize, &Text)],
    mark_index: usize,
    mark: &ScenePrimitive,
) -> Option<usize> {
    let has_color = |label: &(usize, &Text)| label.1.color == mark.get_color();
    let is_on_row = |label: &(usize, &Text)| {
        is_row_label(label.1)
            && mark.get_points().iter().all(|point| {
                (-1.0..STACKED_LABEL_OFFSET + 1.0).contains(&(point[1] - label.1.at[1]))
            })
    };
    labels
        .iter()
        .position(is_on_row)
        .or_else(|| labels.iter().rposition(|label| label.0 < mark_index && has_color(label)))
        .or_else(|| {
            let first = labels.iter().position(has_color);
            first.filter(|_| first == labels.iter().rposition(has_color))
        })
}
