//! Parses formula text into a syntax tree. Accepts spreadsheet, SQL, R and Python operator spellings.

use std::ops::Range;

use forecheck_schema::{
    LimitedResource,
    format::{format_integer, format_list, quote_and_truncate},
};
use winnow::{
    LocatingSlice, Parser,
    ascii::{digit0, digit1},
    combinator::{alt, not, opt, preceded, repeat, terminated},
    error::EmptyError,
    stream::Location,
    token::{none_of, one_of, take_while},
};

use super::syntax::{Comparison, Expr, FUNCTIONS, Function, Node, ParseError};

const MAX_FORMULA_LENGTH: usize = 20_000;
const MAX_DEPTH: usize = 64;
const KEYWORDS: [&str; 6] = ["and", "or", "not", "in", "true", "false"];

/// Opening quotation marks, and those that close each.
const QUOTE_PAIRS: [(&[char], &[char]); 4] = [
    (&['`'], &['`']),
    (&['\''], &['\'']),
    (&['‘', '’'], &['’', '\'']),
    (&['"', '“', '”'], &['"', '”']),
];

/// Binary operators in ascending order of precedence. Longer spellings come before their prefixes.
const PRECEDENCE_LEVELS: [&[(&str, Function)]; 5] = {
    use Comparison::*;
    use Function::*;
    [
        &[("or", Or), ("||", Or), ("|", Or)],
        &[("and", And), ("&&", And), ("&", And)],
        &[
            ("==", Compare(Equal)),
            ("=", Compare(Equal)),
            ("!=", Compare(NotEqual)),
            ("<>", Compare(NotEqual)),
            ("≠", Compare(NotEqual)),
            ("<=", Compare(LessOrEqual)),
            ("≤", Compare(LessOrEqual)),
            (">=", Compare(GreaterOrEqual)),
            ("≥", Compare(GreaterOrEqual)),
            ("<", Compare(Less)),
            (">", Compare(Greater)),
        ],
        &[("+", Add), ("-", Subtract), ("−", Subtract)],
        &[("*", Multiply), ("×", Multiply), ("/", Divide), ("÷", Divide)],
    ]
};
const COMPARISON_LEVEL: usize = 2;

type Input<'a> = LocatingSlice<&'a str>;
type ParseResult<T = Expr> = Result<T, ParseError>;

pub fn parse_formula(text: &str) -> ParseResult {
    if text.chars().count() > MAX_FORMULA_LENGTH {
        let message = format!(
            "A formula may be {} characters long at most.",
            format_integer(MAX_FORMULA_LENGTH)
        );
        return Err(ParseError {
            kind: LimitedResource::FormulaLength.to_error_kind(MAX_FORMULA_LENGTH),
            message,
            span: 0..0,
        });
    }
    let mut parser = FormulaParser { input: Input::new(text), nesting_depth: 0 };
    let expr = parser.parse_level(0)?;
    parser.seek_next_token();
    if parser.input.is_empty() {
        return Ok(expr);
    }
    Err(parser
        .make_expected_error("an operator. A column name with spaces or signs goes in `backticks`"))
}

/// Formats `name` as a column reference, in backticks if necessary.
pub fn quote_name(name: &str) -> String {
    let is_keyword = KEYWORDS.contains(&name.to_lowercase().as_str());
    if !is_keyword && parse_identifier.parse(Input::new(name)).is_ok() {
        return name.to_owned();
    }
    format!("`{}`", name.replace('`', "``"))
}

/// Formats `text` as a string literal.
pub fn quote_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn is_identifier_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

fn skip_whitespace(input: &mut Input) -> Result<(), EmptyError> {
    take_while(0.., char::is_whitespace).void().parse_next(input)
}

fn parse_identifier<'a>(input: &mut Input<'a>) -> Result<&'a str, EmptyError> {
    (not((opt('.'), digit1)), take_while(1.., is_identifier_char)).take().parse_next(input)
}

fn parse_number_literal(input: &mut Input) -> Result<f64, EmptyError> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
    let plain = (digits, exponent).take().parse_to::<f64>().verify(|value| value.is_finite());
    let scaled = |(value, sign): (f64, Option<char>)| sign.map_or(value, |_| value / 100.0);
    terminated((plain, opt('%')).map(scaled), not(one_of(is_identifier_char))).parse_next(input)
}

/// Parses an unquoted `2020-01-31` as a date rather than a subtraction.
fn parse_unquoted_date<'a>(input: &mut Input<'a>) -> Result<&'a str, EmptyError> {
    let digits = |count: usize| take_while(count, '0'..='9');
    let date = (digits(4), '-', digits(2), opt(('-', digits(2))));
    terminated(date.take(), not(one_of(is_identifier_char))).parse_next(input)
}

struct FormulaParser<'a> {
    input: Input<'a>,
    nesting_depth: usize,
}

impl<'a> FormulaParser<'a> {
    /// Skips whitespace, and returns the byte offset of the next token.
    fn seek_next_token(&mut self) -> usize {
        let _ = skip_whitespace(&mut self.input);
        self.input.current_token_start()
    }

    fn try_parse<T>(&mut self, parser: impl Parser<Input<'a>, T, EmptyError>) -> Option<T> {
        opt(preceded(skip_whitespace, parser)).parse_next(&mut self.input).ok().flatten()
    }

    fn consume_token(&mut self, spelling: &str) -> bool {
        if spelling.starts_with(is_identifier_char) {
            return self
                .try_parse(
                    parse_identifier
                        .verify(|identifier: &str| identifier.eq_ignore_ascii_case(spelling)),
                )
                .is_some();
        }
        self.try_parse(spelling).is_some()
    }

    fn get_span_from(&self, start: usize) -> Range<usize> {
        start..self.input.previous_token_end()
    }

    fn make_expected_error(&mut self, expected: &str) -> ParseError {
        let start = self.seek_next_token();
        let next = self.input.split_whitespace().next().unwrap_or_default();
        let found = if next.is_empty() {
            "ends".into()
        } else {
            format!("has {}", quote_and_truncate(next))
        };
        let message = format!("The formula {found} where it needs {expected}.");
        ParseError::new_syntax_error(message, start..start + next.len())
    }

    fn parse_level(&mut self, level: usize) -> ParseResult {
        let Some(operators) = PRECEDENCE_LEVELS.get(level) else { return self.parse_unary() };
        let start = self.seek_next_token();
        if level == COMPARISON_LEVEL && (self.consume_token("not") || self.consume_token("!")) {
            let inner = self.parse_nested(|parser| parser.parse_level(level))?;
            return Ok(Expr::new(
                Node::Call(Function::Not, vec![inner]),
                self.get_span_from(start),
            ));
        }
        let mut left = self.parse_level(level + 1)?;
        let mut is_chain = false;
        while let Some(&(_, function)) =
            operators.iter().find(|(symbol, _)| self.consume_token(symbol))
        {
            left = Expr::new_binary(function, left, self.parse_level(level + 1)?);
            if is_chain {
                let message = "Join two comparisons with “and”, as in 0 < x and x < 1.".into();
                return Err(ParseError::new_syntax_error(message, left.span));
            }
            is_chain = level == COMPARISON_LEVEL;
            check_depth(left.depth, &left.span)?;
        }
        if level == COMPARISON_LEVEL { self.parse_membership(left) } else { Ok(left) }
    }

    /// `left in (…)` or `left not in (…)`, if that follows.
    fn parse_membership(&mut self, left: Expr) -> ParseResult {
        let (start, negated) = (left.span.start, self.consume_token("not"));
        if !self.consume_token("in") {
            return if negated { Err(self.make_expected_error("“in”")) } else { Ok(left) };
        }
        if !self.consume_token("(") {
            return Err(self.make_expected_error("a list in brackets, such as ('a', 'b')"));
        }
        let arguments = [vec![left], self.parse_list()?].concat();
        let test = Expr::new(Node::Call(Function::In, arguments), self.get_span_from(start));
        if negated {
            return Ok(Expr::new(Node::Call(Function::Not, vec![test]), self.get_span_from(start)));
        }
        Ok(test)
    }

    fn parse_nested(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult) -> ParseResult {
        self.nesting_depth += 1;
        let start = self.seek_next_token();
        check_depth(self.nesting_depth, &(start..start))?;
        let inner = parse(self)?;
        self.nesting_depth -= 1;
        check_depth(inner.depth, &inner.span)?;
        Ok(inner)
    }

    fn parse_unary(&mut self) -> ParseResult {
        let start = self.seek_next_token();
        let Some(sign) = self.try_parse(one_of(['-', '−', '+'])) else {
            return self.parse_atom();
        };
        let zero = Expr::new(Node::Number(0.0), start..start);
        let function = if sign == '+' { Function::Add } else { Function::Subtract };
        Ok(Expr::new_binary(function, zero, self.parse_nested(Self::parse_unary)?))
    }

    fn parse_atom(&mut self) -> ParseResult {
        let start = self.seek_next_token();
        let node = if self.consume_token("(") {
            let inner = self.parse_nested(|parser| parser.parse_level(0))?;
            self.consume_token(")")
                .then_some(inner.node)
                .ok_or_else(|| self.make_expected_error("“)”"))?
        } else if let Some(date) = self.try_parse(parse_unquoted_date) {
            Node::Text(date.to_owned())
        } else if let Some(value) = self.try_parse(parse_number_literal) {
            Node::Number(value)
        } else if let Some(name) = self.try_parse(take_while(1.., is_identifier_char)) {
            self.parse_name_or_call(name, start)?
        } else {
            self.parse_quoted(start)?
        };
        Ok(Expr::new(node, self.get_span_from(start)))
    }

    fn parse_name_or_call(&mut self, name: &str, start: usize) -> ParseResult<Node> {
        let (lowercase_name, span) = (name.to_lowercase(), self.get_span_from(start));
        if !self.consume_token("(") {
            return Ok(lowercase_name
                .parse()
                .map_or_else(|_| Node::Name(name.to_owned()), Node::Boolean));
        }
        let Some((_, function, arity, usage)) =
            FUNCTIONS.iter().find(|definition| definition.0 == lowercase_name)
        else {
            let function_names = format_list(&FUNCTIONS.map(|definition| definition.0), "and");
            let message = format!(
                "There is no function {}. There are {function_names}.",
                quote_and_truncate(name)
            );
            return Err(ParseError::new_syntax_error(message, span));
        };
        let arguments = if self.consume_token(")") { Vec::new() } else { self.parse_list()? };
        if !arity.contains(&arguments.len()) {
            let message = format!("Write this function as {lowercase_name}({usage}).");
            return Err(ParseError::new_syntax_error(message, self.get_span_from(start)));
        }
        Ok(Node::Call(*function, arguments))
    }

    /// Parses list items up to and including the closing parenthesis.
    fn parse_list(&mut self) -> ParseResult<Vec<Expr>> {
        let mut items = Vec::new();
        loop {
            items.push(self.parse_nested(|parser| parser.parse_level(0))?);
            if self.consume_token(")") {
                return Ok(items);
            }
            if !self.consume_token(",") && !self.consume_token(";") {
                return Err(self.make_expected_error("“,” or “)”"));
            }
        }
    }

    /// Parses a string literal or a backtick-quoted name. A doubled closing quote is an escaped quote.
    fn parse_quoted(&mut self, start: usize) -> ParseResult<Node> {
        let Some(&(open, close)) =
            QUOTE_PAIRS.iter().find(|(open, _)| self.input.starts_with(*open))
        else {
            return Err(self.make_expected_error("a column, a number or 'text'"));
        };
        let character = alt((none_of(close), terminated(one_of(close), one_of(close))));
        let Some((_, text, _)) =
            self.try_parse((one_of(open), repeat(0.., character), one_of(close)))
        else {
            let message = "This quotation mark is never closed.".into();
            return Err(ParseError::new_syntax_error(message, start..start + self.input.len()));
        };
        Ok(if open == ['`'] { Node::Name(text) } else { Node::Text(text) })
    }
}

fn check_depth(depth: usize, span: &Range<usize>) -> ParseResult<()> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    let message =
        format!("A formula may be {MAX_DEPTH} steps deep at most. For a list, use in (…).");
    Err(ParseError {
        kind: LimitedResource::FormulaDepth.to_error_kind(MAX_DEPTH),
        message,
        span: span.clone(),
    })
}
