//! Relative scores taken moment by moment among the standing forecasts.

use super::{
    Field, Losses, RelativeScore, relative_score::ScoreBuilder, reproducible_sum::ReproducibleSum,
};
use crate::{
    column::{DictionaryColumn, Keys},
    sort_keys::{pack_u32_pair, sort_by_bits, sort_indices_by_bits, to_ordered_bits},
};

/// When each row's forecast stands: during `start..end`, which is finite and not empty.
pub struct Timeline<'a> {
    pub start: &'a DictionaryColumn<f64>,
    pub end: &'a DictionaryColumn<f64>,
    /// The end of the time that a question's integral is divided by, unless a forecast stands later.
    pub close: &'a DictionaryColumn<f64>,
    /// A yes/no forecast is compared only with those of its own side.
    pub sides: Option<&'a Keys>,
    /// Whether a question counts by its time, instead of once.
    pub is_pooled: bool,
}

/// One forecast while it stands.
struct Segment {
    /// The question id, then the side. Segments with one key are compared.
    series: u64,
    row: usize,
    is_peer: bool,
    loss: f64,
    /// The integral of `loss` less the mean loss of the others.
    integral: f64,
}

impl Field<'_> {
    /// Returns each forecaster's integrated difference from the others, divided by the time from its first
    /// forecast to the close, and averaged over the questions that another also answered.
    #[inline(never)]
    pub fn compute_scores_by_moment(&self, timeline: &Timeline) -> Vec<RelativeScore> {
        let (mut segments, mut boundaries) = (Vec::new(), vec![0]);
        // The number of peers that answered each question, and one more than the index of the last.
        let mut answer_counts = vec![(0, 0); self.question_units.len()];
        let mut max_span = 0.0f64;
        for forecaster in 0..self.forecasters.len() {
            let is_peer = forecaster < self.peer_count;
            let is_binary = matches!(self.forecasters[forecaster], Losses::Binary { .. });
            self.for_each_loss(forecaster, |row_loss| {
                let (question, row) = (self.get_question(row_loss.row), row_loss.row as usize);
                // Sides that no column names differ in their outcome.
                let side = 3 * timeline.sides.map_or(0, |sides| sides.get_ids()[row])
                    + (2.0 * self.outcome.get(row)) as u32;
                let series = pack_u32_pair(question, if is_binary { side } else { 0 });
                segments.push(Segment { series, row, is_peer, loss: row_loss.loss, integral: 0.0 });
                let (count, last) = &mut answer_counts[question as usize];
                *count +=
                    usize::from(is_peer && std::mem::replace(last, forecaster + 1) <= forecaster);
                max_span = max_span.max(timeline.get_close(row) - timeline.start.get(row));
            });
            boundaries.push(segments.len());
        }
        for series in sort_by_series(&segments).chunk_by(|a, b| a.0 == b.0) {
            timeline.integrate_series(series, &mut segments);
        }

        let mut builder = ScoreBuilder::new(self.resamples);
        let score_forecaster = |&[first, end]: &[usize; 2]| {
            let segments = &segments[first..end];
            for entries in sort_by_series(segments).chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
                let question = (entries[0].0 >> 32) as u32;
                if answer_counts[question as usize].0 > usize::from(segments[0].is_peer) {
                    let [difference, span] = timeline.average_question(entries, segments, max_span);
                    let weight = if timeline.is_pooled { span } else { 1.0 };
                    builder.add_question(self.get_bucket_index(question), difference, weight);
                }
            }
            builder.take_score()
        };
        boundaries.array_windows().map(score_forecaster).collect()
    }
}

/// Returns the series and index of each segment, sorted by series.
fn sort_by_series(segments: &[Segment]) -> Vec<(u64, u32)> {
    sort_indices_by_bits(segments.len(), &|index| segments[index].series)
}

impl Timeline<'_> {
    fn get_close(&self, row: usize) -> f64 {
        self.close.get(row).max(self.end.get(row))
    }

    /// Sets the `integral` of the segments that `entries` index, in one sweep over their starts and ends.
    ///
    /// While n peers stand with a total loss L, a peer's difference is (n × loss − L) ÷ (n − 1), and anyone
    /// else's is loss − L ÷ n. Both are linear in its own loss, so running integrals of the two coefficients
    /// serve every segment.
    #[inline(never)]
    fn integrate_series(&self, entries: &[(u64, u32)], segments: &mut [Segment]) {
        let mut events = Vec::with_capacity(2 * entries.len());
        for &(_, index) in entries {
            let row = segments[index as usize].row;
            events.push((to_ordered_bits(self.start.get(row)), 2 * index));
            events.push((to_ordered_bits(self.end.get(row)), 2 * index + 1));
        }
        sort_by_bits(&mut events);
        let (mut total_loss, mut count, mut previous_time) = (ReproducibleSum::default(), 0.0, 0.0);
        // Indexed by `is_peer`: the integrals of the slope and of the intercept.
        let mut integrals = [[0.0; 2]; 2];
        for (_, event) in events {
            let segment = &mut segments[event as usize / 2];
            let (times, sign) = if event % 2 == 0 { (self.start, 1.0) } else { (self.end, -1.0) };
            let time = times.get(segment.row);
            for ([slope, intercept], other_count) in integrals.iter_mut().zip([count, count - 1.0])
            {
                if other_count > 0.0 {
                    *slope += (time - previous_time) * count / other_count;
                    *intercept += (time - previous_time) * total_loss.get_total() / other_count;
                }
            }
            previous_time = time;
            let [slope, intercept] = integrals[usize::from(segment.is_peer)];
            segment.integral -= sign * (segment.loss * slope - intercept);
            if segment.is_peer {
                total_loss.add_term(sign * segment.loss);
                count += sign;
            }
        }
    }

    /// Returns one forecaster's mean difference on one question, and the mean time of its sides from the
    /// first forecast to the close, as a fraction of `max_span`.
    #[inline(never)]
    fn average_question(
        &self,
        entries: &[(u64, u32)],
        segments: &[Segment],
        max_span: f64,
    ) -> [f64; 2] {
        let [mut integral, mut span] = [ReproducibleSum::default(); 2];
        let mut side_count = 0.0;
        for side_entries in entries.chunk_by(|a, b| a.0 == b.0) {
            let (mut first_start, mut last_close) = (f64::MAX, f64::MIN);
            for segment in side_entries.iter().map(|entry| &segments[entry.1 as usize]) {
                integral.add_term(segment.integral / max_span);
                first_start = first_start.min(self.start.get(segment.row));
                last_close = last_close.max(self.get_close(segment.row));
            }
            span.add_term(((last_close - first_start) / max_span).max(f64::EPSILON));
            side_count += 1.0;
        }
        [integral.get_total() / span.get_total(), span.get_total() / side_count]
    }
}
