//! Functions that return text.

use std::rc::Rc;

use forecheck_schema::error::Result;

use super::{Formula, operand::Operand, syntax::Expr};

impl Formula<'_> {
    pub(super) fn evaluate_concat(&self, arguments: &[Expr]) -> Result<Operand<Rc<str>>> {
        arguments[1..].iter().try_fold(self.evaluate_text(&arguments[0])?, |start, argument| {
            Ok(start.zip_with(&self.evaluate_text(argument)?, |start, end| {
                let is_missing = start.is_empty() || end.is_empty();
                if is_missing { "".into() } else { format!("{start}{end}").into() }
            }))
        })
    }

    /// Evaluates `split(text, separator, position)`. Position 1 is the first part, and −1 the last.
    pub(super) fn evaluate_split(&self, arguments: &[Expr]) -> Result<Operand<Rc<str>>> {
        let separator = match self.evaluate_text(&arguments[1])? {
            Operand::Constant(separator) if !separator.is_empty() => separator,
            _ => {
                let message = "The separator must be text in quotation marks, such as '_'.";
                return Err(self.make_error(&arguments[1], message.into()));
            }
        };
        let position = match self.evaluate_number(&arguments[2])? {
            Operand::Constant(position) if position != 0.0 && position.fract() == 0.0 => position,
            _ => {
                let message =
                    "The position must be a whole number: 1 for the first part, −1 for the last.";
                return Err(self.make_error(&arguments[2], message.into()));
            }
        };
        let index = position.abs() as usize - 1;
        Ok(self.evaluate_text(&arguments[0])?.map(|text| {
            let part = match position > 0.0 {
                true => text.split(&*separator).nth(index),
                false => text.rsplit(&*separator).nth(index),
            };
            part.unwrap_or_default().trim().into()
        }))
    }
}
