//! The formula syntax tree and the table of built-in functions.

use std::ops::{Range, RangeInclusive};

use forecheck_schema::{
    ErrorKind,
    error::{Error, Span},
};

#[derive(Debug, Clone)]
pub struct Expr {
    pub node: Node,
    /// The byte range in the formula's text.
    pub span: Range<usize>,
    pub depth: usize,
}

#[derive(Debug, Clone)]
pub enum Node {
    Number(f64),
    Boolean(bool),
    Text(String),
    Name(String),
    Call(Function, Vec<Expr>),
}

/// Operators are functions too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare(Comparison),
    In,
    And,
    Or,
    Not,
    Abs,
    AmericanOdds,
    Concat,
    Cut,
    Date,
    DecimalOdds,
    Exp,
    Floor,
    FractionalOdds,
    Ln,
    Max,
    Min,
    Missing,
    Last,
    MissingIf,
    Month,
    Pair,
    Repeated,
    Split,
    UnixTime,
    Which,
    Winner,
    Year,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

const MAX_ARGUMENT_COUNT: usize = 100;

/// Each function's name, variant, argument count range and usage text.
pub const FUNCTIONS: [(&str, Function, RangeInclusive<usize>, &str); 23] = [
    ("abs", Function::Abs, 1..=1, "x"),
    ("american_odds", Function::AmericanOdds, 1..=MAX_ARGUMENT_COUNT, "own, others…"),
    ("concat", Function::Concat, 1..=MAX_ARGUMENT_COUNT, "a, b…"),
    ("cut", Function::Cut, 2..=MAX_ARGUMENT_COUNT, "x, edges…"),
    ("date", Function::Date, 3..=3, "year, month, day"),
    ("decimal_odds", Function::DecimalOdds, 1..=MAX_ARGUMENT_COUNT, "own, others…"),
    ("exp", Function::Exp, 1..=1, "x"),
    ("floor", Function::Floor, 1..=1, "x"),
    ("fractional_odds", Function::FractionalOdds, 1..=MAX_ARGUMENT_COUNT, "own, others…"),
    ("last", Function::Last, 1..=1, "x"),
    ("ln", Function::Ln, 1..=1, "x"),
    ("max", Function::Max, 2..=2, "a, b"),
    ("min", Function::Min, 2..=2, "a, b"),
    ("missing", Function::Missing, 1..=1, "x"),
    ("missing_if", Function::MissingIf, 2..=MAX_ARGUMENT_COUNT, "x, values…"),
    ("month", Function::Month, 1..=1, "date"),
    ("pair", Function::Pair, 2..=2, "a, b"),
    ("repeated", Function::Repeated, 0..=0, ""),
    ("split", Function::Split, 3..=3, "text, separator, position"),
    ("unix_time", Function::UnixTime, 1..=1, "seconds"),
    ("which", Function::Which, 2..=MAX_ARGUMENT_COUNT, "condition, label, condition, label…"),
    ("winner", Function::Winner, 1..=2, "home score, away score"),
    ("year", Function::Year, 1..=1, "date"),
];

impl Function {
    pub fn is_odds(self) -> bool {
        matches!(self, Self::AmericanOdds | Self::DecimalOdds | Self::FractionalOdds)
    }
}

impl Expr {
    pub fn new(node: Node, span: Range<usize>) -> Self {
        let mut expr = Self { node, span, depth: 0 };
        expr.depth =
            expr.get_arguments().iter().map(|argument| argument.depth + 1).max().unwrap_or(0);
        expr
    }

    pub fn new_binary(function: Function, left: Self, right: Self) -> Self {
        let span = left.span.start..right.span.end;
        Self::new(Node::Call(function, vec![left, right]), span)
    }

    pub fn get_arguments(&self) -> &[Self] {
        match &self.node {
            Node::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn collect_leaves(&self) -> Vec<&Self> {
        match self.get_arguments() {
            [] => vec![self],
            arguments => arguments.iter().flat_map(Self::collect_leaves).collect(),
        }
    }

    pub fn has_call_to(&self, function: Function) -> bool {
        matches!(self.node, Node::Call(called, _) if called == function)
            || self.get_arguments().iter().any(|argument| argument.has_call_to(function))
    }
}

/// An error message and the byte range of the formula that it refers to.
#[derive(Debug)]
pub struct ParseError {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Range<usize>,
}

impl ParseError {
    pub fn new_syntax_error(message: String, span: Range<usize>) -> Self {
        Self { kind: ErrorKind::FormulaSyntax, message, span }
    }

    pub fn into_error(self, key: &str, formula: &str) -> Error {
        let count_characters = |end: usize| formula[..end].chars().count();
        let (start, end) = (count_characters(self.span.start), count_characters(self.span.end));
        Error::for_key(self.kind, key, self.message).with_span(Span {
            formula: formula.to_owned(),
            start,
            end,
        })
    }
}
