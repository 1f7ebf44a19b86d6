//! Recognizes the column that says which questions are yes/no, multiple choice or numeric.

use forecheck_table::formula::TableView;

use super::{labels::count_labels, names::ColumnName};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestionType {
    Binary,
    MultipleChoice,
    Numeric,
    Other,
}

impl QuestionType {
    pub const ALL: [Self; 4] = [Self::Binary, Self::MultipleChoice, Self::Numeric, Self::Other];

    pub fn from_label(label: &str) -> Self {
        match ColumnName::new(label) {
            name if name.has_keyword("binary boolean bool yesno")
                || name.get_words() == ["yes", "no"] =>
            {
                Self::Binary
            }
            name if name.has_keyword("numeric* number continuous discrete date scalar") => {
                Self::Numeric
            }
            name if name.has_keyword("multi* choice categorical mc mcq")
                || name.get_words() == ["free", "response"] =>
            {
                Self::MultipleChoice
            }
            _ => Self::Other,
        }
    }

    /// Also the reason for excluding a row of this type.
    pub fn get_noun(self) -> &'static str {
        match self {
            Self::Binary => "yes/no question",
            Self::MultipleChoice => "multiple-choice question",
            Self::Numeric => "numeric question",
            Self::Other => "unclassified question",
        }
    }
}

/// Returns the header of a column with a type's name, if it holds at least two of the known types.
pub fn find_question_type_column(view: &TableView) -> Option<String> {
    let columns = view
        .get_table()
        .get_columns()
        .iter()
        .filter(|column| ColumnName::new(column.get_name()).has_keyword("type kind format"));
    let has_several_types = |column: &&forecheck_table::Column| {
        let types: Vec<QuestionType> = count_labels(view, column)
            .iter()
            .map(|label| QuestionType::from_label(&label.text))
            .collect();
        QuestionType::ALL[..3].iter().filter(|known| types.contains(known)).count() >= 2
    };
    columns.filter(has_several_types).map(|column| column.get_name().to_owned()).min()
}
