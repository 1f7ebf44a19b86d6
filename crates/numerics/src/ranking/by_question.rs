//! Relative scores in which a forecaster's rows on one question count as their mean.

use super::{Field, RelativeScore, relative_score::ScoreBuilder, reproducible_sum::WeightedSum};

/// One forecaster's mean loss on one question, and the mean weight of those rows.
struct Answer {
    question: u32,
    loss: f64,
    weight: f64,
}

/// Reduces one forecaster's rows at a time to its answers.
struct AnswerReader<'a> {
    field: &'a Field<'a>,
    /// The sums and row count of each question. All zeros between calls.
    sums: Vec<(WeightedSum, u32)>,
    answered_questions: Vec<u32>,
}

impl<'a> AnswerReader<'a> {
    fn new(field: &'a Field<'a>) -> Self {
        let question_count = field.questions.map_or(0, |questions| questions.get_id_count());
        Self {
            field,
            sums: vec![Default::default(); question_count],
            answered_questions: Vec::new(),
        }
    }

    #[inline(never)]
    fn for_each_answer(&mut self, forecaster: usize, mut visit: impl FnMut(Answer)) {
        let Some(questions) = self.field.questions else {
            return self.field.for_each_loss(forecaster, |row| {
                visit(Answer { question: row.row, loss: row.loss, weight: row.weight })
            });
        };
        let question_ids = questions.get_ids().as_slice();
        self.field.for_each_loss(forecaster, |row| {
            let question = question_ids[row.row as usize];
            let (sum, row_count) = &mut self.sums[question as usize];
            if *row_count == 0 {
                self.answered_questions.push(question);
            }
            sum.add_value(row.loss, row.weight);
            *row_count += 1;
        });
        for question in self.answered_questions.drain(..) {
            let (sum, row_count) = std::mem::take(&mut self.sums[question as usize]);
            let weight = sum.denominator.get_total() / f64::from(row_count);
            visit(Answer { question, loss: sum.compute_mean(), weight });
        }
    }
}

impl Field<'_> {
    /// Returns each forecaster's mean difference over the questions that another also answered. With
    /// `weighs_questions`, a question counts by the mean weight of the forecaster's rows, and otherwise once.
    #[inline(never)]
    pub fn compute_scores_by_question(&self, weighs_questions: bool) -> Vec<RelativeScore> {
        let mut reader = AnswerReader::new(self);
        // Each question's total loss and answer count. The order of the forecasters fixes that of the sum.
        let mut totals = vec![(0.0, 0.0); self.question_units.len()];
        for forecaster in 0..self.peer_count {
            reader.for_each_answer(forecaster, |answer| {
                let (loss, count) = &mut totals[answer.question as usize];
                (*loss, *count) = (*loss + answer.loss, *count + 1.0);
            });
        }
        let mut builder = ScoreBuilder::new(self.resamples);
        let score_forecaster = |forecaster: usize| {
            let own_count = f64::from(forecaster < self.peer_count);
            reader.for_each_answer(forecaster, |Answer { question, loss, weight }| {
                let (total_loss, count) = totals[question as usize];
                if count > own_count {
                    let difference = loss - (total_loss - own_count * loss) / (count - own_count);
                    let weight = if weighs_questions { weight } else { 1.0 };
                    builder.add_question(self.get_bucket_index(question), difference, weight);
                }
            });
            builder.take_score()
        };
        (0..self.forecasters.len()).map(score_forecaster).collect()
    }
}
