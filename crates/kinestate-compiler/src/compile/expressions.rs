//! Checking the types of expressions, and lowering them to steps.

use kinestate_core::tables::{
    Arithmetic, EventIndex, ExpressionStep, Features, Function, GuardIndex, InputIndex, Operand,
    Operator, RegionIndex, Span, StepIndex, TableIndex,
};

use super::outline::ReferenceScope;
use super::{Compiler, append};
use crate::document::{DeclaredType, EventDecl};
use crate::format::machine::expression::{
    self, Binary, Expression, Name, NumberFunction, StateFunction, Term,
};
use crate::text::quote;
use crate::{Code, Place, PlacedText};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExpressionType {
    Bool,
    Number,
    Enum,
}

/// An expression whose steps are not in the table yet, so more can follow them.
pub(super) struct LoweredExpression {
    steps: Vec<ExpressionStep>,
    pub(super) result: ExpressionType,
}

impl LoweredExpression {
    pub(super) fn load(operand: Operand, result: ExpressionType) -> Self {
        Self { steps: vec![ExpressionStep { operator: Operator::Load, operand }], result }
    }

    pub(super) fn constant(flag: bool) -> Self {
        Self::load(Operand::Constant(flag.into()), ExpressionType::Bool)
    }

    /// Reads an input. If it is a trigger, it is added to `triggers`.
    pub(super) fn input(
        input: InputIndex,
        kind: DeclaredType,
        triggers: &mut Vec<InputIndex>,
    ) -> Self {
        triggers.extend((kind == DeclaredType::Trigger).then_some(input));
        match kind {
            DeclaredType::Number => Self::load(Operand::Number(input), ExpressionType::Number),
            DeclaredType::Enum => Self::load(Operand::Number(input), ExpressionType::Enum),
            DeclaredType::Bool | DeclaredType::Trigger => {
                Self::load(Operand::Flag(input), ExpressionType::Bool)
            }
        }
    }

    pub(super) fn then(
        mut self,
        operator: Operator,
        operand: Operand,
        result: ExpressionType,
    ) -> Self {
        self.steps.push(ExpressionStep { operator, operand });
        Self { result, ..self }
    }

    pub(super) fn not(self) -> Self {
        self.then(Operator::Same, Operand::Constant(0), ExpressionType::Bool)
    }

    /// Its value, if it is a number alone.
    pub(super) fn as_constant(&self) -> Option<f32> {
        match self.steps[..] {
            [ExpressionStep { operand: Operand::Constant(bits), .. }] => Some(f32::from_bits(bits)),
            _ => None,
        }
    }
}

/// The context for lowering the expressions of one string.
pub(super) struct ExpressionScope<'a> {
    pub(super) text: &'a PlacedText,
    pub(super) scope: ReferenceScope,
    /// The event whose fields can be read.
    event: Option<EventIndex>,
    is_command: bool,
    /// Whether it is a `bind`, which can read nothing but inputs.
    is_binding: bool,
    /// Collects the triggers that are named.
    pub(super) triggers: Vec<InputIndex>,
}

impl<'a> ExpressionScope<'a> {
    pub(super) fn of_test(text: &'a PlacedText, scope: ReferenceScope, event: EventIndex) -> Self {
        Self { is_command: false, ..Self::of_command(text, scope, Some(event)) }
    }

    pub(super) fn of_binding(text: &'a PlacedText) -> Self {
        // It can name no state, so its scope is never used.
        let scope = ReferenceScope { region: RegionIndex(0), state: None };
        Self { is_binding: true, ..Self::of_test(text, scope, EventIndex::UPDATE) }
    }

    pub(super) fn of_command(
        text: &'a PlacedText,
        scope: ReferenceScope,
        event: Option<EventIndex>,
    ) -> Self {
        Self { text, scope, event, is_command: true, is_binding: false, triggers: Vec::new() }
    }

    pub(super) fn written(&self, expression: &Expression<'_>) -> &'a str {
        &self.text.value[expression.range.clone()]
    }

    pub(super) fn place(&self, expression: &Expression<'_>) -> Place {
        self.text.place_of(expression.range.clone())
    }

    /// The text by which `expression` would name an enum's value.
    fn word<'e>(&'e self, expression: &Expression<'e>) -> &'e str {
        if let Term::Name(name) = expression.term { name.value } else { self.written(expression) }
    }
}

pub(super) fn number(value: f32) -> Operand {
    Operand::Constant(value.to_bits())
}

impl Compiler<'_> {
    pub(super) fn typed(
        &mut self,
        expression: &Expression<'_>,
        needed: ExpressionType,
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        let lowered = self.lower(expression, context)?;
        self.check(lowered.result, needed, expression, context).map(|()| lowered)
    }

    /// A number expression that animation reads, such as a `speed`.
    pub(super) fn plain_number(
        &mut self,
        text: &PlacedText,
        scope: ReferenceScope,
    ) -> Option<LoweredExpression> {
        let parsed = expression::parse(text, &mut self.report)?;
        let context = &mut ExpressionScope::of_test(text, scope, EventIndex::UPDATE);
        self.typed(&parsed, ExpressionType::Number, context)
    }

    pub(super) fn check(
        &mut self,
        found: ExpressionType,
        needed: ExpressionType,
        expression: &Expression<'_>,
        context: &ExpressionScope<'_>,
    ) -> Option<()> {
        if found == needed {
            return Some(());
        }
        let written = context.written(expression);
        let [found_word, needed_word] = [found, needed].map(|it| match it {
            ExpressionType::Bool => "a bool",
            ExpressionType::Number => "a number",
            ExpressionType::Enum => "an enum",
        });
        let message = format!("expected {needed_word}, but {} is {found_word}", quote(written));
        let error = self.report.error(Code::WrongType, context.place(expression), message);
        error.0.help = match (found, needed, &expression.term) {
            (ExpressionType::Enum, ..) => {
                Some("test it with `==` or `!=` and one of its values".into())
            }
            (_, ExpressionType::Bool, Term::Number(_)) => Some("write `true` or `false`".into()),
            (_, ExpressionType::Bool, _) => {
                Some(format!("compare it, as in {}", quote(&format!("{written} > 0"))))
            }
            _ => None,
        };
        None
    }

    pub(super) fn lower(
        &mut self,
        expression: &Expression<'_>,
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        let is_dt = |name: &Name<'_>| name.value == "dt" && self.names.inputs.find("dt").is_none();
        let reads_more = match &expression.term {
            Term::OfState(..) | Term::Guard(_) => true,
            Term::Name(name) => is_dt(name),
            _ => false,
        };
        if context.is_binding && reads_more {
            self.report
                .error(
                    Code::BadValue,
                    context.place(expression),
                    "`bind` can read nothing but inputs",
                )
                .help("for a value that changes with time, use a timeline");
            return None;
        }
        Some(match &expression.term {
            Term::Number(value) => LoweredExpression::load(number(*value), ExpressionType::Number),
            Term::Bool(value) => LoweredExpression::constant(*value),
            Term::Name(name) => self.name(*name, expression, context)?,
            &Term::OfState(function, name) => {
                let state = self.outline.resolve(name, context.scope, &[], &mut self.report)?;
                match function {
                    StateFunction::In => {
                        LoweredExpression::load(Operand::In(state), ExpressionType::Bool)
                    }
                    StateFunction::Time => self.clock(Operand::Time(state)),
                    StateFunction::Progress => self.clock(Operand::Progress(state)),
                }
            }
            Term::Call(NumberFunction::Random, _) if !context.is_command => {
                self.report
                    .error(Code::BadValue, context.place(expression), "`random` is allowed in commands only")
                    .help("for a random choice, use `chance`; for a random time, `set` an input in `onEnter` and read that");
                return None;
            }
            Term::Call(function, arguments) => self.call(*function, arguments, context)?,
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
            Term::Chain(first, others) => {
                if let [
                    (Binary::Other(equality @ (Arithmetic::Equal | Arithmetic::NotEqual)), second),
                ] = &others[..]
                    && let Some((input, other)) = self.enum_side(first, second, context)
                {
                    self.origins.inputs_named[input.index()] = true;
                    let left =
                        LoweredExpression::load(Operand::Number(input), ExpressionType::Enum);
                    let right = self.enum_operand(input, other, context)?;
                    return Some(self.combine(
                        left,
                        Operator::Number(*equality),
                        right,
                        ExpressionType::Bool,
                    ));
                }
                self.chain(first, others, context)?
            }
        })
    }

    fn clock(&mut self, operand: Operand) -> LoweredExpression {
        self.require(Features::CLOCKS);
        LoweredExpression::load(operand, ExpressionType::Number)
    }

    /// A field, an input or `dt`.
    fn name(
        &mut self,
        name: Name<'_>,
        expression: &Expression<'_>,
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        if let Some(field) = self.field(context.event, name.value) {
            return Some(LoweredExpression::load(Operand::Field(field), ExpressionType::Number));
        }
        if self.names.inputs.find(name.value).is_none() {
            if name.value == "dt" {
                return Some(self.clock(Operand::Dt));
            }
            self.report_unknown_name(
                name,
                &context.text.value[expression.range.start..],
                context.event,
            );
            return None;
        }
        let (input, kind) = self.input(name)?;
        Some(LoweredExpression::input(input, kind, &mut context.triggers))
    }

    /// `rest` is the expression from `name` on.
    fn report_unknown_name(&mut self, name: Name<'_>, rest: &str, event: Option<EventIndex>) {
        // A name such as `is-ok` is parsed as arithmetic.
        let longer = self.report.search(&self.document.inputs, |input| {
            input.name.value.len() > name.value.len() && rest.starts_with(&input.name.value)
        });
        let has_it = |event: &EventDecl| event.fields.iter().any(|it| it.value == name.value);
        let advice = if let Some(meant) = longer {
            Some(format!(
                "a name with a sign in it goes in quotes: {}",
                quote(&format!("'{}'", meant.name.value))
            ))
        } else if let Some(event) = self.report.search(&self.document.events, has_it) {
            Some(format!(
                "it is a field of {}, which only a transition on that event can read; keep it in an input with `set`",
                quote(&event.name.value)
            ))
        } else {
            let fields = event.and_then(|event| self.names.fields.get(event.index()));
            self.report.advise(
                name.value,
                self.names.inputs.iter().chain(fields.into_iter().flat_map(|it| it.iter())),
            )
        };
        let message = format!("there is no input {}", quote(name.value));
        self.report.error(Code::UnknownName, name.place, message).0.help = advice;
    }

    fn call(
        &mut self,
        function: NumberFunction,
        arguments: &[Expression<'_>],
        context: &mut ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        let arguments: Vec<_> =
            arguments.iter().map(|it| self.typed(it, ExpressionType::Number, context)).collect();
        let operators: &[_] = match function {
            NumberFunction::Plain(function) => &[Operator::Function(function)],
            NumberFunction::Clamp => &[Function::Max, Function::Min].map(Operator::Function),
            NumberFunction::Random => &[Operator::Random],
        };
        let mut arguments = arguments.into_iter();
        operators.iter().try_fold(arguments.next()??, |value, &operator| {
            // A function of one number ignores its operand.
            let right = arguments.next().unwrap_or(Some(LoweredExpression::constant(false)))?;
            Some(self.combine(value, operator, right, ExpressionType::Number))
        })
    }

    fn enum_input(&self, expression: &Expression<'_>) -> Option<InputIndex> {
        let Term::Name(name) = expression.term else { return None };
        let index = self.names.inputs.find(name.value)?;
        (self.input_types[index] == Some(DeclaredType::Enum)).then_some(InputIndex::new(index))
    }

    /// If an `==` or a `!=` tests an enum, that input and the other side.
    fn enum_side<'e, 't>(
        &self,
        left: &'e Expression<'t>,
        right: &'e Expression<'t>,
        context: &ExpressionScope<'_>,
    ) -> Option<(InputIndex, &'e Expression<'t>)> {
        let sides = [(left, right), (right, left)].into_iter();
        let mut sides = sides.filter_map(|(side, other)| Some((self.enum_input(side)?, other)));
        let names_a_value = |&(input, other): &(InputIndex, &Expression<'_>)| {
            self.names.values[input.index()].find(context.word(other)).is_some()
        };
        sides.clone().find(names_a_value).or_else(|| sides.next())
    }

    /// What the enum `input` is compared with or set to: one of its values, or an enum with the same.
    pub(super) fn enum_operand(
        &mut self,
        input: InputIndex,
        expression: &Expression<'_>,
        context: &ExpressionScope<'_>,
    ) -> Option<LoweredExpression> {
        let (word, place) = (context.word(expression), context.place(expression));
        let (name, values) =
            (self.names.inputs.name(input.index()), &self.names.values[input.index()]);
        let operand = match (values.find(word), self.enum_input(expression)) {
            (Some(position), _) => number(position as f32),
            (None, Some(other)) if self.names.values[other.index()] == *values => {
                self.origins.inputs_named[other.index()] = true;
                Operand::Number(other)
            }
            (None, Some(_)) => {
                let message =
                    format!("the enums {} and {} have different values", quote(name), quote(word));
                self.report
                    .error(Code::WrongType, place, message)
                    .help("they must have the same values, in the same order");
                return None;
            }
            (None, None) => {
                self.report.unknown_value(name, word, place, values.iter());
                return None;
            }
        };
        Some(LoweredExpression::load(operand, ExpressionType::Enum))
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
            Binary::Other(_) | Binary::Remainder => Some(ExpressionType::Number),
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
                (Binary::Remainder, _) => {
                    (Operator::Function(Function::Remainder), ExpressionType::Number)
                }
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

    pub(super) fn combine(
        &mut self,
        left: LoweredExpression,
        operator: Operator,
        right: LoweredExpression,
        result: ExpressionType,
    ) -> LoweredExpression {
        self.require(match operator {
            Operator::Number(_) => Features::NUMBERS,
            Operator::Function(_) => Features::FUNCTIONS,
            Operator::Random => Features::RANDOM,
            Operator::Field(_) => Features::FIELDS,
            Operator::Load | Operator::And | Operator::Or | Operator::Same | Operator::Differs => {
                Features::NONE
            }
        });
        left.then(operator, self.operand(right), result)
    }

    /// `lowered` as the operand of one step.
    pub(super) fn operand(&mut self, lowered: LoweredExpression) -> Operand {
        match lowered.steps[..] {
            [only] => only.operand,
            _ => Operand::Group(self.emit(lowered)),
        }
    }

    pub(super) fn emit(&mut self, lowered: LoweredExpression) -> Span<StepIndex> {
        append(&mut self.tables.steps, lowered.steps)
    }
}
