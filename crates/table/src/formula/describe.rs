//! Describes a formula in plain words, for prompts and for the sentence on what was scored.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::format::{format_list, quote_and_truncate};

use super::{
    Formula,
    syntax::{Comparison, Expr, Function, Node},
};

impl Formula<'_> {
    /// Returns a noun phrase, such as `whether “a” is above “b”`.
    pub fn describe_in_words(&self) -> String {
        self.describe_expr(&self.root)
    }

    /// Returns the text that the formula tests a value for, as in `result == 'H'`.
    pub fn get_compared_label(&self) -> Option<&str> {
        match &self.root.node {
            Node::Call(Function::Compare(Comparison::Equal), arguments)
                if let Node::Text(label) = &arguments[1].node =>
            {
                Some(label)
            }
            _ => None,
        }
    }

    pub fn is_greater_than(&self) -> bool {
        matches!(self.root.node, Node::Call(Function::Compare(Comparison::Greater), _))
    }

    fn describe_expr(&self, expr: &Expr) -> String {
        let describe_all = |arguments: &[Expr], conjunction| {
            let phrases: Vec<String> =
                arguments.iter().map(|argument| self.describe_expr(argument)).collect();
            format_list(&phrases, conjunction)
        };
        let source = self.text[expr.span.clone()].trim();
        let (function, arguments) = match &expr.node {
            Node::Name(text) | Node::Text(text) => return quote_and_truncate(text),
            Node::Call(function, arguments) => (*function, &arguments[..]),
            _ => return source.to_owned(),
        };
        match (function, arguments) {
            (function, _) if function.is_odds() => {
                format!("the odds {}", describe_all(arguments, "and"))
            }
            (Function::Compare(Comparison::Equal), [left, right])
                if matches!(left.node, Node::Call(Function::Compare(_), _)) =>
            {
                format!(
                    "{}, reversed where {} is false",
                    self.describe_expr(left),
                    self.describe_expr(right)
                )
            }
            (Function::Compare(comparison), [left, right]) => {
                let verb = match comparison {
                    Comparison::Equal => "is",
                    Comparison::NotEqual => "is not",
                    Comparison::Less => "is below",
                    Comparison::LessOrEqual => "is at most",
                    Comparison::Greater => "is above",
                    Comparison::GreaterOrEqual => "is at least",
                };
                format!("whether {} {verb} {}", self.describe_expr(left), self.describe_expr(right))
            }
            (Function::Last, [value]) => format!("the last {}", self.describe_expr(value)),
            (Function::MissingIf, [value, sentinels @ ..]) => {
                format!(
                    "{} (leaving out {})",
                    self.describe_expr(value),
                    describe_all(sentinels, "and")
                )
            }
            (Function::Winner, _) => format!("the winner by {}", describe_all(arguments, "and")),
            (Function::Which, _) if let Some(coding) = self.describe_coding(arguments) => coding,
            (Function::Which, _) => {
                let mut names: Vec<String> = expr
                    .collect_leaves()
                    .into_iter()
                    .filter(|leaf| matches!(leaf.node, Node::Name(_)))
                    .map(|leaf| self.describe_expr(leaf))
                    .collect();
                names.sort_shared();
                names.dedup();
                format_list(&names, "and")
            }
            (Function::Subtract, [Expr { node: Node::Number(0.0), .. }, _]) => source.to_owned(),
            (Function::Subtract, [Expr { node: Node::Number(1.0 | 100.0), .. }, value]) => {
                format!("the opposite of {}", self.describe_expr(value))
            }
            _ => quote_and_truncate(source),
        }
    }

    /// Describes a `which` whose conditions each compare one column with a literal.
    fn describe_coding(&self, arguments: &[Expr]) -> Option<String> {
        let describe_pair = |[condition, label]: &[Expr; 2]| match condition.get_arguments() {
            [_, code @ Expr { node: Node::Text(_), .. }] => {
                Some(format!("{} is {}", self.describe_expr(code), self.describe_expr(label)))
            }
            _ => None,
        };
        let pairs: Vec<String> =
            arguments.as_chunks().0.iter().map(describe_pair).collect::<Option<_>>()?;
        Some(format!(
            "{}, where {}",
            self.describe_expr(&arguments[0].get_arguments()[0]),
            format_list(&pairs, "and")
        ))
    }
}
