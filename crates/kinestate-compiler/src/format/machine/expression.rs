//! The syntax of expressions and commands.

use std::ops::Range;

use kinestate_core::tables::{Arithmetic, Function};

use crate::json::decimal::Decimal;
use crate::json::{FRAMES_ADVICE, is_frames};
use crate::text::{closest, one_of, quote};
use crate::words::{BOOLS, OPERATORS, Words};
use crate::{Code, Placed, PlacedText, Reporter, limits};

/// A part of the string that was parsed.
pub(crate) type Name<'t> = Placed<&'t str>;

pub(crate) struct Expression<'t> {
    pub(crate) term: Term<'t>,
    /// Its byte range in the string that was parsed.
    pub(crate) range: Range<usize>,
}

pub(crate) enum Term<'t> {
    Number(f32),
    Bool(bool),
    /// An input, a field, an enum's value or `dt`.
    Name(Name<'t>),
    OfState(StateFunction, Name<'t>),
    /// A function with the right number of arguments.
    Call(NumberFunction, Vec<Expression<'t>>),
    Guard(Name<'t>),
    Not(Box<Expression<'t>>),
    Negative(Box<Expression<'t>>),
    /// Operators of one precedence, applied from the left. It is flat, so a long chain needs no recursion.
    Chain(Box<Expression<'t>>, Vec<(Binary, Expression<'t>)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateFunction {
    In,
    Time,
    Progress,
}

const STATE_FUNCTIONS: Words<StateFunction> = Words {
    kind: "function",
    list: &[
        ("in", StateFunction::In),
        ("time", StateFunction::Time),
        ("progress", StateFunction::Progress),
    ],
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberFunction {
    Plain(Function),
    Clamp,
    Random,
}

/// Each with the names of its parameters.
const NUMBER_FUNCTIONS: Words<(NumberFunction, &[&str])> = Words {
    kind: "function",
    list: &[
        ("abs", (NumberFunction::Plain(Function::Abs), &["x"])),
        ("floor", (NumberFunction::Plain(Function::Floor), &["x"])),
        ("sqrt", (NumberFunction::Plain(Function::Sqrt), &["x"])),
        ("min", (NumberFunction::Plain(Function::Min), &["a", "b"])),
        ("max", (NumberFunction::Plain(Function::Max), &["a", "b"])),
        ("clamp", (NumberFunction::Clamp, &["x", "low", "high"])),
        ("random", (NumberFunction::Random, &["low", "high"])),
    ],
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    Remainder,
    Other(Arithmetic),
}

const COMPARISON: u8 = 2;
const TIGHTEST: u8 = 4;

impl Binary {
    fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::And => 1,
            Self::Other(Arithmetic::Add | Arithmetic::Subtract) => 3,
            Self::Other(Arithmetic::Multiply | Arithmetic::Divide) | Self::Remainder => TIGHTEST,
            Self::Other(_) => COMPARISON,
        }
    }

    pub(crate) fn is_comparison(self) -> bool {
        self.precedence() == COMPARISON
    }
}

pub(crate) enum ParsedCommand<'t> {
    Set(Name<'t>, Expression<'t>),
    Add(Name<'t>, Expression<'t>),
    Fire(Name<'t>),
    /// With the fields that it gives.
    Send(Name<'t>, Vec<(Name<'t>, Expression<'t>)>),
    Request(Name<'t>),
    Do(Name<'t>),
}

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Set,
    Add,
    Fire,
    Send,
    Request,
    Do,
}

const VERBS: Words<Verb> = Words {
    kind: "command",
    list: &[
        ("set", Verb::Set),
        ("add", Verb::Add),
        ("fire", Verb::Fire),
        ("send", Verb::Send),
        ("request", Verb::Request),
        ("do", Verb::Do),
    ],
};

pub(crate) fn parse<'t>(text: &'t PlacedText, report: &mut Reporter) -> Option<Expression<'t>> {
    ExpressionParser { text, report, at: 0, depth: 0 }.whole_expression()
}

/// `is_event` says whether a text with braces is the name of an event, and so gives no fields.
pub(crate) fn parse_command<'t>(
    text: &'t PlacedText,
    is_event: impl Fn(&str) -> bool,
    report: &mut Reporter,
) -> Option<ParsedCommand<'t>> {
    let mut parser = ExpressionParser { text, report, at: 0, depth: 0 };
    let word = parser.name_until(char::is_whitespace, "a command")?;
    let word = PlacedText { value: word.value.to_owned(), place: word.place };
    let verb = parser.report.meaning(&word, VERBS, Code::Syntax)?;
    let command = match verb {
        Verb::Set => ParsedCommand::Set(
            parser.name_until(char::is_whitespace, "an input")?,
            parser.whole_expression()?,
        ),
        Verb::Add => ParsedCommand::Add(
            parser.name_until(char::is_whitespace, "an input")?,
            parser.whole_expression()?,
        ),
        Verb::Fire => ParsedCommand::Fire(parser.name_until(|_| false, "a trigger")?),
        Verb::Send => {
            // Braces in a name such as `fx{1}` are no list of fields.
            let rest = parser.rest().trim_end();
            let is_whole = is_event(rest) || !(rest.contains([':', ' ']) || rest.ends_with("{}"));
            let event = parser.name_until(|c| c == '{' && !is_whole, "an event")?;
            ParsedCommand::Send(event, parser.fields()?)
        }
        Verb::Request => ParsedCommand::Request(parser.name_until(|_| false, "a state")?),
        Verb::Do => ParsedCommand::Do(parser.action()?),
    };
    if parser.rest().is_empty() { Some(command) } else { parser.expected("the end of the command") }
}

/// Whether `name` is one of the functions of expressions.
pub fn is_function(name: &str) -> bool {
    NUMBER_FUNCTIONS.meaning(name).is_some() || STATE_FUNCTIONS.meaning(name).is_some()
}

/// Whether `character` can be part of an unquoted name. Non-ASCII letters and marks can.
pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || "_.$".contains(character)
        || !(character.is_ascii() || character.is_whitespace())
}

struct ExpressionParser<'t, 'r> {
    text: &'t PlacedText,
    report: &'r mut Reporter,
    at: usize,
    depth: usize,
}

impl<'t> ExpressionParser<'t, '_> {
    fn whole_expression(&mut self) -> Option<Expression<'t>> {
        let expression = self.chain(0)?;
        if self.rest().is_empty() { Some(expression) } else { self.expected("an operator") }
    }

    fn chain(&mut self, precedence: u8) -> Option<Expression<'t>> {
        let operand = |parser: &mut Self| {
            if precedence == TIGHTEST { parser.operand() } else { parser.chain(precedence + 1) }
        };
        let first = operand(self)?;
        let mut others = Vec::new();
        while let Some((spelling, operator)) =
            self.operator().filter(|(_, next)| next.precedence() == precedence)
        {
            if precedence == COMPARISON && !others.is_empty() {
                let place = self.text.place_of(self.at..self.at + spelling.len());
                self.report
                    .error(Code::Syntax, place, "comparisons cannot be chained")
                    .help("join them with `&&`");
                return None;
            }
            self.at += spelling.len();
            others.push((operator, operand(self)?));
        }
        let Some((_, last)) = others.last() else { return Some(first) };
        Some(Expression {
            range: first.range.start..last.range.end,
            term: Term::Chain(Box::new(first), others),
        })
    }

    fn operator(&mut self) -> Option<(&'static str, Binary)> {
        let rest = self.rest();
        let arithmetic =
            OPERATORS.list.iter().map(|&(spelling, operator)| (spelling, Binary::Other(operator)));
        [("||", Binary::Or), ("&&", Binary::And), ("%", Binary::Remainder)]
            .into_iter()
            .chain(arithmetic)
            .find(|(spelling, _)| rest.starts_with(spelling))
    }

    fn operand(&mut self) -> Option<Expression<'t>> {
        let rest = self.rest();
        let start = self.at;
        let term = match rest.chars().next() {
            Some('!') => Term::Not(Box::new(self.nested(Self::operand)?)),
            Some('-') => Term::Negative(Box::new(self.nested(Self::operand)?)),
            Some('(') => {
                let inner = self.nested(|parser| parser.chain(0))?;
                self.close()?;
                inner.term
            }
            Some('0'..='9' | '.') => self.number()?,
            _ => self.named()?,
        };
        let end = start + self.text.value[start..self.at].trim_end().len();
        Some(Expression { term, range: start..end })
    }

    /// Steps over a `(`, `,`, `!` or `-`, and parses what it applies to.
    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Option<Expression<'t>>,
    ) -> Option<Expression<'t>> {
        if self.depth == limits::EXPRESSION_DEPTH {
            let message = format!(
                "this is past the limit of {} levels in an expression",
                limits::EXPRESSION_DEPTH
            );
            self.report.error(Code::Limit, self.text.place_of(self.at..self.at + 1), message);
            return None;
        }
        self.at += 1;
        self.depth += 1;
        let inner = parse(self);
        self.depth -= 1;
        inner
    }

    fn number(&mut self) -> Option<Term<'t>> {
        let rest = self.rest();
        let is_exponent_sign =
            |at: usize, c: char| "+-".contains(c) && rest[..at].ends_with(['e', 'E']);
        let end =
            rest.char_indices().find(|&(at, c)| !is_name_character(c) && !is_exponent_sign(at, c));
        let word = self.take(end.map_or(rest.len(), |(at, _)| at));
        let digits = word.value.replace('_', "");
        let Some(number) = Decimal::parse(digits.strip_suffix("f32").unwrap_or(&digits)) else {
            self.report
                .error(Code::Syntax, word.place, format!("{} is not a number", quote(word.value)))
                .0
                .help = is_frames(word.value).then(|| FRAMES_ADVICE.into());
            return None;
        };
        self.report.finite(number.to_f32(), word.place).map(Term::Number)
    }

    fn named(&mut self) -> Option<Term<'t>> {
        let quoted = self.rest().starts_with(['"', '\'']);
        let name = self.name_until(|c| !is_name_character(c), "a value")?;
        if !self.rest().starts_with('(') {
            let flag = BOOLS.meaning(name.value).filter(|_| !quoted);
            return Some(flag.map_or(Term::Name(name), Term::Bool));
        }
        let is_empty = self.rest()[1..].trim_start().starts_with(')');
        let term = match STATE_FUNCTIONS.meaning(name.value).filter(|_| !quoted) {
            Some(function) if !is_empty || function == StateFunction::In => {
                self.eat('(');
                Term::OfState(function, self.name_until(|c| c == ')', "a state")?)
            }
            _ if is_empty || self.rest().trim_end() == "(" => {
                self.eat('(');
                Term::Guard(name)
            }
            _ => self.call(name)?,
        };
        self.close().map(|()| term)
    }

    /// Parses the arguments of the function `name`, from its `(` up to its `)`.
    fn call(&mut self, name: Name<'t>) -> Option<Term<'t>> {
        let Some((function, parameters)) = NUMBER_FUNCTIONS.meaning(name.value) else {
            let known = || NUMBER_FUNCTIONS.all().chain(STATE_FUNCTIONS.all());
            let near = closest(name.value, known()).map(|near| format!("did you mean `{near}`? "));
            self.report
                .error(
                    Code::Syntax,
                    name.place,
                    format!("there is no function {}", quote(name.value)),
                )
                .help(format!(
                    "{}expected {}; a guard takes no arguments",
                    near.unwrap_or_default(),
                    one_of(known())
                ));
            return None;
        };
        let mut arguments = vec![self.nested(|parser| parser.chain(0))?];
        while self.rest().starts_with(',') {
            arguments.push(self.nested(|parser| parser.chain(0))?);
        }
        if arguments.len() != parameters.len() && self.rest().starts_with(')') {
            let plural = if parameters.len() == 1 { "" } else { "s" };
            let message = format!(
                "{} takes {} number{plural}, not {}",
                quote(name.value),
                parameters.len(),
                arguments.len()
            );
            self.report.error(Code::Syntax, name.place, message).help(format!(
                "write `{}({})`",
                name.value,
                parameters.join(", ")
            ));
            return None;
        }
        Some(Term::Call(function, arguments))
    }

    /// Parses the `{ damage: 3, frames: n * 2 }` of a `send`, if it is there. As in Rust, a name alone
    /// stands for `name: name`.
    fn fields(&mut self) -> Option<Vec<(Name<'t>, Expression<'t>)>> {
        let mut fields = Vec::new();
        if !self.eat('{') {
            return Some(fields);
        }
        while !self.eat('}') {
            let start = self.at;
            let name = self.name_until(|c| !is_name_character(c), "a field or `}`")?;
            let alone = Expression { term: Term::Name(name), range: start..self.at };
            fields.push((name, if self.eat(':') { self.chain(0)? } else { alone }));
            if !self.eat(',') && !self.rest().starts_with('}') {
                return self.expected("`,` or `}`");
            }
        }
        Some(fields)
    }

    /// Parses an action's name. A trailing `()` is dropped, since people write actions like guards.
    fn action(&mut self) -> Option<Name<'t>> {
        let rest = self.rest().trim_end();
        let Some(name) = rest.strip_suffix("()").filter(|name| !name.contains(['(', '"', '\'']))
        else {
            return self.name_until(|_| false, "an action");
        };
        let end = self.at + name.len() + "()".len();
        let name = self.name_until(|c| c == '(', "an action")?;
        self.at = end;
        Some(name)
    }

    /// A name in quotes, or else the text up to the character that `ends` it.
    fn name_until(&mut self, ends: impl Fn(char) -> bool, what: &str) -> Option<Name<'t>> {
        let rest = self.rest();
        let Some(mark) = rest.chars().next().filter(|c| ['"', '\''].contains(c)) else {
            let name = rest[..rest.find(ends).unwrap_or(rest.len())].trim_end();
            return if name.is_empty() { self.expected(what) } else { Some(self.take(name.len())) };
        };
        let Some(length) = rest[1..].find(mark).filter(|&length| length > 0) else {
            return self.expected(&format!("{what} between a pair of quotes"));
        };
        let quoted = self.take(length + 2);
        Some(Name { value: &rest[1..=length], place: quoted.place })
    }

    fn close(&mut self) -> Option<()> {
        if self.eat(')') { Some(()) } else { self.expected("`)`") }
    }

    fn eat(&mut self, character: char) -> bool {
        let found = self.rest().starts_with(character);
        self.at += usize::from(found);
        found
    }

    fn take(&mut self, length: usize) -> Name<'t> {
        let range = self.at..self.at + length;
        self.at = range.end;
        Name { value: &self.text.value[range.clone()], place: self.text.place_of(range) }
    }

    /// Skips white space, and gives what follows it.
    fn rest(&mut self) -> &'t str {
        let rest = self.text.value[self.at..].trim_start();
        self.at = self.text.value.len() - rest.len();
        rest
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let rest = self.rest();
        let before = self.text.value[..self.at].trim_end();
        let after_not = before.rsplit(|c| !is_name_character(c)).next() == Some("not");
        let word = rest.find(|c| !is_name_character(c)).unwrap_or(rest.len());
        let found = self.take(word.max(rest.chars().next().map_or(0, char::len_utf8)));
        let shown = if rest.is_empty() { "the end".into() } else { quote(found.value) };
        let error =
            self.report.error(Code::Syntax, found.place, format!("expected {what}, found {shown}"));
        match found.value.to_ascii_lowercase().as_str() {
            "=" if what == "an operator" => error.help("to compare, write `==`"),
            "=" if what == "`,` or `}`" => error.help("a field is written `damage: 3`"),
            "=" => error.help("a command needs no `=`: write `set hp 3`"),
            "&" | "and" => error.help("write `&&`"),
            "|" | "or" => error.help("write `||`"),
            _ if after_not => error.help("write `!` for `not`"),
            _ if what == "an operator" && word > 0 => {
                error.help("a name with spaces goes in quotes")
            }
            _ => error,
        };
        None
    }
}
