//! Detects duplicated rows and questions, as opposed to ones that are equal by chance.

use forecheck_numerics::{
    column::{DictionaryColumn, Fingerprint, Keys},
    shared_sort::SharedSort,
    sort_keys::sort_indices_by_bits,
};
use forecheck_schema::{format::format_count, note::Note};
use forecheck_table::{
    Column,
    formula::{Formula, TableView},
};

use super::{add_question_evidence, make_filter_spec};
use crate::{infer::sample_rows_by_key, select::Forecasts};

/// Size of the row sample that is screened before all rows are checked.
const SCREENING_SAMPLE_SIZE: usize = 20_000;
/// Minimum number of forecasts in a question for a match with another question not to be chance.
const MIN_ROWS_FOR_DUPLICATE_CHECK: usize = 8;

pub fn check_duplicates(forecasts: &Forecasts) -> Option<Note> {
    check_duplicate_rows(forecasts).or_else(|| {
        let questions = forecasts.questions.as_ref()?;
        let fingerprints = questions.compute_fingerprints(&forecasts.forecasters[0].forecast);
        check_doubled_questions(forecasts, questions, &fingerprints)
            .or_else(|| check_duplicate_questions(forecasts, questions, &fingerprints))
    })
}

/// If the non-scored columns nearly always distinguish rows, a row equal to another in every cell is a
/// duplicate. If they do not, as with many plays in one minute, equal rows are expected.
fn check_duplicate_rows(forecasts: &Forecasts) -> Option<Note> {
    let (mut frame, spec) = (forecasts.source.frame.clone(), &forecasts.spec);
    if forecasts.rows_scored < frame.len() {
        frame = frame.select_rows(&frame.list_distinct_rows().collect::<Vec<_>>());
    }
    let frame = &frame;
    let formulas = spec
        .forecast
        .iter()
        .chain(&spec.outcome)
        .filter_map(|text| Formula::new(frame, "", text).ok());
    let scored: Vec<&Column> = formulas.flat_map(|formula| formula.list_columns()).collect();
    let mut context = frame.get_data_columns();
    context.retain(|column| {
        !scored.iter().any(|scored_column| scored_column.get_name() == column.get_name())
    });
    let candidates = frame.list_candidate_columns();
    let has_other_columns = candidates.len() < frame.get_table().get_columns().len();
    let finest_column = context
        .iter()
        .filter(|column| candidates.iter().any(|candidate| std::ptr::eq(*candidate, **column)))
        .max_by_key(|column| column.get_keys().get_id_count());
    let sample = finest_column
        .filter(|_| frame.len() > SCREENING_SAMPLE_SIZE * 10)
        .and_then(|column| sample_rows_by_key(&frame.get_keys(column), SCREENING_SAMPLE_SIZE))
        .map(|rows| frame.select_rows(&rows));
    if context.is_empty()
        || has_other_columns
            && !sample.as_ref().unwrap_or(frame).flag_duplicate_rows().contains(&true)
    {
        return None;
    } else if let Some(sample) = &sample {
        count_duplicate_rows(sample, &context, &scored)?;
    }
    let count = count_duplicate_rows(frame, &context, &scored)?;
    let flags = (0..).zip(frame.flag_duplicate_rows());
    let lines = flags.filter(|entry| entry.1).map(|entry| frame.get_line_number(entry.0));
    Some(
        make_duplicate_rows_note(forecasts, count, lines).with_suggested_fix(
            "Leave the copies out",
            make_filter_spec(forecasts, "not repeated()"),
        ),
    )
}

fn count_duplicate_rows(
    frame: &TableView,
    context: &[&Column],
    scored: &[&Column],
) -> Option<usize> {
    let count_distinct = |hashes: Vec<u64>| {
        sort_indices_by_bits(hashes.len(), &|row| hashes[row]).chunk_by(|a, b| a.0 == b.0).count()
    };
    let context_hashes = frame.hash_rows(context);
    let mut row_hashes = frame.hash_rows(scored);
    DictionaryColumn::from(context_hashes.clone()).mix_into(&mut row_hashes);
    let distinct_count = count_distinct(row_hashes);
    let duplicate_count = Some(frame.len() - distinct_count).filter(|&count| count > 0)?;
    let context_count = count_distinct(context_hashes);
    let is_conclusive =
        (distinct_count - context_count) * 10 <= duplicate_count && context_count * 4 > frame.len();
    is_conclusive.then_some(duplicate_count)
}

fn make_duplicate_rows_note(
    forecasts: &Forecasts,
    count: usize,
    lines: impl Iterator<Item = u32>,
) -> Note {
    let message = format!(
        "The file has {} that repeat{} an earlier row in every cell. A copy is scored again, which \
         gives it extra weight and can make the intervals too narrow.",
        format_count(count, "row"),
        if count == 1 { "s" } else { "" },
    );
    let make_note =
        if count * 100 >= forecasts.rows_scored { Note::new_warning } else { Note::new_detail };
    make_note("duplicate-rows", message).with_lines(lines)
}

/// Questions in which every row occurs an even number of times.
fn check_doubled_questions(
    forecasts: &Forecasts,
    questions: &Keys,
    fingerprints: &[Fingerprint],
) -> Option<Note> {
    let is_candidate: Vec<bool> = fingerprints
        .iter()
        .map(|fingerprint| {
            fingerprint.row_count >= MIN_ROWS_FOR_DUPLICATE_CHECK && fingerprint.parity == 0
        })
        .collect();
    is_candidate.contains(&true).then_some(())?;
    let doubled = confirm_candidates(forecasts, questions, &is_candidate, |rows| {
        let row_hashes = forecasts
            .source
            .frame
            .select_rows(rows)
            .hash_rows(&forecasts.source.frame.get_data_columns());
        row_hashes.iter().fold(0, |parity, hash| parity ^ hash) == 0
    });
    let count = doubled.iter().map(|rows| rows.len() / 2).sum();
    let first_rows: Vec<u32> = doubled.iter().map(|rows| rows[0]).collect();
    let note = make_duplicate_rows_note(
        forecasts,
        count,
        doubled.iter().map(|rows| forecasts.source.get_line_number(rows[rows.len() - 1])),
    );
    let note = note.with_suggested_fix(
        "Leave out every row that repeats another",
        make_filter_spec(forecasts, "not repeated()"),
    );
    (count > 0)
        .then(|| add_question_evidence(note, forecasts, &first_rows, "Leave those questions out"))
}

/// Detects questions whose forecasts are identical to another question's: one event under two names.
fn check_duplicate_questions(
    forecasts: &Forecasts,
    questions: &Keys,
    fingerprints: &[Fingerprint],
) -> Option<Note> {
    let mut ids: Vec<_> = (0..fingerprints.len())
        .filter(|&id| fingerprints[id].row_count >= MIN_ROWS_FOR_DUPLICATE_CHECK)
        .collect();
    ids.sort_shared_by_key(|&id| [fingerprints[id].sum, questions.get_identities()[id]]);
    let mut is_candidate = vec![false; fingerprints.len()];
    ids.windows(2).for_each(|pair| {
        is_candidate[pair[1]] = fingerprints[pair[0]].sum == fingerprints[pair[1]].sum
    });
    is_candidate.contains(&true).then_some(())?;
    let rows: Vec<u32> = confirm_candidates(forecasts, questions, &is_candidate, |_| true)
        .iter()
        .map(|question_rows| question_rows[0])
        .collect();
    let message = format!(
        "The file has {} with exactly the same forecasts as another, the mark of one event under two names.",
        format_count(rows.len(), "question")
    );
    let note = Note::new_warning("duplicate-rows", message)
        .with_lines(rows.iter().map(|&row| forecasts.source.get_line_number(row)));
    (!rows.is_empty())
        .then(|| add_question_evidence(note, forecasts, &rows, "Leave the copies out"))
}

/// Returns the rows of each candidate question that has enough distinct forecasts and satisfies `predicate`.
fn confirm_candidates(
    forecasts: &Forecasts,
    questions: &Keys,
    is_candidate: &[bool],
    predicate: impl Fn(&[u32]) -> bool,
) -> Vec<Vec<u32>> {
    let get_question_id = |row: &u32| questions.get_ids()[*row as usize];
    let mut rows: Vec<u32> = (0..questions.get_ids().len() as u32)
        .filter(|row| is_candidate[get_question_id(row) as usize])
        .collect();
    rows.sort_shared_by_key(get_question_id);
    let has_enough_distinct_forecasts = |rows: &&[u32]| {
        let values =
            rows.iter().map(|&row| forecasts.forecasters[0].forecast.get(row as usize).to_bits());
        values.collect::<hashbrown::HashSet<_>>().len() >= MIN_ROWS_FOR_DUPLICATE_CHECK
    };
    rows.chunk_by(|a, b| get_question_id(a) == get_question_id(b))
        .filter(has_enough_distinct_forecasts)
        .filter(|rows| predicate(rows))
        .map(<[u32]>::to_vec)
        .collect()
}
