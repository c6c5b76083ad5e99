//! Checking the types of conditions, expressions and commands, and lowering them to steps.

use kinestate_core::tables::{
    ActionIndex, Arithmetic, Command, CommandIndex, ExpressionStep, Features, GuardIndex,
    InputIndex, Operand, Operator, Span, StepIndex, TableIndex, Test,
};

use super::outline::ReferenceScope;
use super::{Compiler, append};
use crate::document::{Condition, DeclaredType, Scalar};
use crate::format::machine::expression::{self, Binary, Expression, Name, Term};
use crate::text::quote;
use crate::words::{DONE, OPERATORS};
use crate::{Code, PlacedText};

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExpressionType {
    Bool,
    Number,
}

/// An expression whose steps are not in the table yet, so more can follow them.
struct LoweredExpression {
    steps: Vec<ExpressionStep>,
    result: ExpressionType,
}

impl LoweredExpression {
    fn load(operand: Operand, result: ExpressionType) -> Self {
        Self { steps: vec![ExpressionStep { operator: Operator::Load, operand }], result }
    }

    fn constant(flag: bool) -> Self {
        Self::load(Operand::Constant(flag.into()), ExpressionType::Bool)
    }

    fn then(mut self, operator: Operator, operand: Operand, result: ExpressionType) -> Self {
        self.steps.push(ExpressionStep { operator, operand });
        Self { result, ..self }
    }

    fn not(self) -> Self {
        self.then(Operator::Same, Operand::Constant(0), ExpressionType::Bool)
    }
}

/// The context for lowering the expressions of one string.
struct ExpressionScope<'a> {
    text: &'a PlacedText,
    scope: ReferenceScope,
    /// Collects the triggers that are named.
    triggers: &'a mut Vec<InputIndex>,
}

fn number(value: f32) -> Operand {
    Operand::Constant(value.to_bits())
}

impl Compiler<'_> {
    pub(super) fn condition(
        &mut self,
        condition: &Condition,
        triggers: &mut Vec<InputIndex>,
    ) -> Option<(Test, PlacedText)> {
        let (input, kind) = self.input(condition.input.as_name())?;
        let (comparator, value) = condition.comparator.zip(condition.value)?;
        let is_equality = matches!(comparator, Arithmetic::Equal | Arithmetic::NotEqual);
        let loaded = self.load_input(input, kind, triggers);
        let lowered = if is_equality
            && (kind == DeclaredType::Number) != matches!(value, Scalar::Number(_))
        {
            LoweredExpression::constant(comparator == Arithmetic::NotEqual)
        } else if kind == DeclaredType::Number {
            self.require(Features::NUMBERS);
            loaded.then(
                Operator::Number(comparator),
                number(value.to_number()),
                ExpressionType::Bool,
            )
        } else {
            match [0.0, 1.0].map(|input| comparator.apply(input, value.to_number()) != 0) {
                [false, true] => loaded,
                [true, false] => loaded.not(),
                [always, _] => LoweredExpression::constant(always),
            }
        };
        let value = match value {
            Scalar::Bool(flag) => flag.to_string(),
            Scalar::Number(number) => number.to_string(),
        };
        let label = format!("{} {} {value}", condition.input.value, OPERATORS.word(comparator));
        Some((Test::Holds(self.emit(lowered)), PlacedText { value: label, place: condition.place }))
    }

    /// One test for each operand of an outermost `&&`, so that a refusal can name the one that failed.
    pub(super) fn when(
        &mut self,
        text: &PlacedText,
        scope: ReferenceScope,
        triggers: &mut Vec<InputIndex>,
    ) -> Vec<(Test, PlacedText)> {
        let Some(whole) = expression::parse(text, &mut self.report) else { return Vec::new() };
        let parts = match &whole.term {
            Term::Chain(first, others) if others[0].0 == Binary::And => {
                [&**first].into_iter().chain(others.iter().map(|(_, other)| other)).collect()
            }
            _ => vec![&whole],
        };
        let mut context = ExpressionScope { text, scope, triggers };
        let test = |part: &Expression<'_>| {
            let lowered = self.typed(part, ExpressionType::Bool, &mut context)?;
            let label = PlacedText {
                value: text.value[part.range.clone()].to_owned(),
                place: text.place_of(part.range.clone()),
            };
            Some((Test::Holds(self.emit(lowered)), label))
        };
        parts.into_iter().filter_map(test).collect()
    }

    pub(super) fn commands(
        &mut self,
        texts: &[PlacedText],
        scope: ReferenceScope,
    ) -> Span<CommandIndex> {
        let lowered = texts.iter().filter_map(|text| Some((self.command(text, scope)?, text)));
        let (commands, written): (Vec<_>, Vec<_>) = lowered.unzip();
        self.origins.commands.extend(written.into_iter().cloned());
        append(&mut self.tables.commands, commands)
    }

    fn command(&mut self, text: &PlacedText, scope: ReferenceScope) -> Option<Command> {
        use expression::ParsedCommand::{Add, Do, Fire, Request, Send, Set};
        let context = &mut ExpressionScope { text, scope, triggers: &mut Vec::new() };
        Some(match expression::parse_command(text, &mut self.report)? {
            Set(name, value) => match self.input(name) {
                Some((input, DeclaredType::Number)) => {
                    let value = self.typed(&value, ExpressionType::Number, context)?;
                    Command::SetNumber(input, self.emit(value))
                }
                Some((input, _)) => {
                    let value = self.typed(&value, ExpressionType::Bool, context)?;
                    Command::SetFlag(input, self.emit(value))
                }
                None => return self.lower(&value, context).and(None),
            },
            Add(name, amount) => {
                let input = self.input_of(name, DeclaredType::Number, "add");
                let (input, amount) =
                    input.zip(self.typed(&amount, ExpressionType::Number, context))?;
                let current =
                    LoweredExpression::load(Operand::Number(input), ExpressionType::Number);
                let sum = self.combine(
                    current,
                    Operator::Number(Arithmetic::Add),
                    amount,
                    ExpressionType::Number,
                );
                Command::SetNumber(input, self.emit(sum))
            }
            Fire(name) => Command::SetFlag(
                self.input_of(name, DeclaredType::Trigger, "fire")?,
                self.emit(LoweredExpression::constant(true)),
            ),
            Send(name) if name.value == DONE => {
                self.report
                    .error(Code::BadValue, name.place, format!("`{DONE}` cannot be sent"))
                    .help("it comes when every region of a state has taken `__exit__`");
                return None;
            }
            Send(name) => Command::Send(self.event(name)?),
            Request(name) => {
                Command::Request(self.outline.resolve(name, scope, &[], &mut self.report)?)
            }
            Do(name) => Command::Do(ActionIndex::new(self.names.actions.intern(name.value))),
        })
    }

    fn typed(
        &mut self,
        expression: &Expression<'_>,
        needed: ExpressionType,
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        let lowered = self.lower(expression, context)?;
        self.check(lowered.result, needed, expression, context).map(|()| lowered)
    }

    fn check(
        &mut self,
        found: ExpressionType,
        needed: ExpressionType,
        expression: &Expression<'_>,
        context: &ExpressionScope<'_>,
    ) -> Option<()> {
        if found == needed {
            return Some(());
        }
        let written = &context.text.value[expression.range.clone()];
        let place = context.text.place_of(expression.range.clone());
        match needed {
            ExpressionType::Number => self.report.error(
                Code::WrongType,
                place,
                format!("expected a number, but {} is a bool", quote(written)),
            ),
            ExpressionType::Bool => {
                let error = self.report.error(
                    Code::WrongType,
                    place,
                    format!("expected a bool, but {} is a number", quote(written)),
                );
                match expression.term {
                    Term::Number(_) => error.help("write `true` or `false`"),
                    _ => error
                        .help(format!("compare it, as in {}", quote(&format!("{written} > 0")))),
                }
            }
        };
        None
    }

    fn lower(
        &mut self,
        expression: &Expression<'_>,
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        Some(match &expression.term {
            Term::Number(value) => LoweredExpression::load(number(*value), ExpressionType::Number),
            Term::Bool(value) => LoweredExpression::constant(*value),
            Term::Input(name) => {
                self.check_not_cut_short(*name, &context.text.value[expression.range.start..])?;
                let (input, kind) = self.input(*name)?;
                self.load_input(input, kind, context.triggers)
            }
            Term::In(name) => LoweredExpression::load(
                Operand::In(self.outline.resolve(*name, context.scope, &[], &mut self.report)?),
                ExpressionType::Bool,
            ),
            Term::Guard(name) => LoweredExpression::load(
                Operand::Guard(GuardIndex::new(self.names.guards.intern(name.value))),
                ExpressionType::Bool,
            ),
            Term::Not(inner) => self.typed(inner, ExpressionType::Bool, context)?.not(),
            Term::Negative(inner) => match inner.term {
                Term::Number(value) => {
                    LoweredExpression::load(number(-value), ExpressionType::Number)
                }
                _ => {
                    self.require(Features::NUMBERS);
                    let inner = self.typed(inner, ExpressionType::Number, context)?;
                    inner.then(
                        Operator::Number(Arithmetic::Multiply),
                        number(-1.0),
                        ExpressionType::Number,
                    )
                }
            },
            Term::Chain(first, others) => return self.chain(first, others, context),
        })
    }

    /// Reports an input name such as `is-ok` that was parsed as arithmetic. `rest` starts at `name`.
    fn check_not_cut_short(&mut self, name: Name<'_>, rest: &str) -> Option<()> {
        if self.names.inputs.find(name.value).is_some() {
            return Some(());
        }
        let meant = self.report.search(&self.document.inputs, |input| {
            input.name.value.len() > name.value.len() && rest.starts_with(&input.name.value)
        });
        let Some(meant) = meant else { return Some(()) };
        let quoted = quote(&format!("'{}'", meant.name.value));
        self.report
            .error(
                Code::UnknownName,
                name.place,
                format!("there is no input {}", quote(name.value)),
            )
            .help(format!("a name with a sign in it goes in quotes: {quoted}"));
        None
    }

    /// Checks every operand, even after one has failed.
    fn chain(
        &mut self,
        first: &Expression<'_>,
        others: &[(Binary, Expression<'_>)],
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        let mut chain = self.lower(first, context);
        let operands = match others[0].0 {
            Binary::Or | Binary::And => Some(ExpressionType::Bool),
            Binary::Other(Arithmetic::Equal | Arithmetic::NotEqual) => {
                chain.as_ref().map(|left| left.result)
            }
            Binary::Other(_) => Some(ExpressionType::Number),
        };
        chain = chain.filter(|left| {
            operands.is_some_and(|needed| self.check(left.result, needed, first, context).is_some())
        });
        for (binary, right) in others {
            let right = match operands {
                Some(needed) => self.typed(right, needed, context),
                None => self.lower(right, context),
            };
            let (operator, result) = match (*binary, operands) {
                (Binary::Or, _) => (Operator::Or, ExpressionType::Bool),
                (Binary::And, _) => (Operator::And, ExpressionType::Bool),
                (Binary::Other(Arithmetic::Equal), Some(ExpressionType::Bool)) => {
                    (Operator::Same, ExpressionType::Bool)
                }
                (Binary::Other(Arithmetic::NotEqual), Some(ExpressionType::Bool)) => {
                    (Operator::Differs, ExpressionType::Bool)
                }
                (Binary::Other(other), _) if binary.is_comparison() => {
                    (Operator::Number(other), ExpressionType::Bool)
                }
                (Binary::Other(other), _) => (Operator::Number(other), ExpressionType::Number),
            };
            chain =
                chain.zip(right).map(|(left, right)| self.combine(left, operator, right, result));
        }
        chain
    }

    fn combine(
        &mut self,
        left: LoweredExpression,
        operator: Operator,
        right: LoweredExpression,
        result: ExpressionType,
    ) -> LoweredExpression {
        if let Operator::Number(_) = operator {
            self.require(Features::NUMBERS);
        }
        let operand = match right.steps[..] {
            [only] => only.operand,
            _ => Operand::Group(self.emit(right)),
        };
        left.then(operator, operand, result)
    }

    fn load_input(
        &self,
        input: InputIndex,
        kind: DeclaredType,
        triggers: &mut Vec<InputIndex>,
    ) -> LoweredExpression {
        triggers.extend((kind == DeclaredType::Trigger).then_some(input));
        match kind {
            DeclaredType::Number => {
                LoweredExpression::load(Operand::Number(input), ExpressionType::Number)
            }
            DeclaredType::Bool | DeclaredType::Trigger => {
                LoweredExpression::load(Operand::Flag(input), ExpressionType::Bool)
            }
        }
    }

    fn emit(&mut self, lowered: LoweredExpression) -> Span<StepIndex> {
        append(&mut self.tables.steps, lowered.steps)
    }
}
