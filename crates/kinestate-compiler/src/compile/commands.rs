//! Lowering the commands of `onEnter`, `onExit` and `actions`.

use kinestate_core::tables::{
    ActionIndex, Arithmetic, Command, CommandIndex, EventIndex, ExpressionStep, Operand, Operator,
    Span, TableIndex,
};

use super::expressions::{ExpressionScope, ExpressionType, LoweredExpression};
use super::outline::ReferenceScope;
use super::{Compiler, append};
use crate::document::DeclaredType;
use crate::format::machine::expression::{self, Expression, Name};
use crate::words::DONE;
use crate::{Code, PlacedText};

impl Compiler<'_> {
    /// `event` is the one whose fields the commands can read.
    pub(super) fn commands(
        &mut self,
        texts: &[PlacedText],
        scope: ReferenceScope,
        event: Option<EventIndex>,
    ) -> Span<CommandIndex> {
        let lower = |text| {
            Some((self.command(&mut ExpressionScope::of_command(text, scope, event))?, text))
        };
        let (commands, written): (Vec<_>, Vec<_>) = texts.iter().filter_map(lower).unzip();
        self.origins.commands.extend(written.into_iter().cloned());
        append(&mut self.tables.commands, commands)
    }

    fn command(&mut self, context: &mut ExpressionScope<'_>) -> Option<Command> {
        use expression::ParsedCommand::{Add, Do, Fire, Request, Send, Set};
        let is_event = |name: &str| self.events.with_braces.contains(name);
        Some(match expression::parse_command(context.text, is_event, &mut self.report)? {
            Set(name, value) => match self.input(name) {
                Some((input, DeclaredType::Number)) => {
                    let value = self.typed(&value, ExpressionType::Number, context)?;
                    Command::SetNumber(input, self.emit(value))
                }
                Some((input, DeclaredType::Enum)) => {
                    let value = self.enum_operand(input, &value, context)?;
                    Command::SetNumber(input, self.emit(value))
                }
                Some((input, DeclaredType::Bool | DeclaredType::Trigger)) => {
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
            Send(name, _) if name.value == DONE => {
                self.report
                    .error(Code::BadValue, name.place, format!("`{DONE}` cannot be sent"))
                    .help("it comes when every region of a state has taken `__exit__`");
                return None;
            }
            Send(name, fields) => self.send(name, &fields, context),
            Request(name) => Command::Request(self.outline.resolve(
                name,
                context.scope,
                &[],
                &mut self.report,
            )?),
            Do(name) => Command::Do(ActionIndex::new(self.names.actions.intern(name.value))),
        })
    }

    fn send(
        &mut self,
        name: Name<'_>,
        given: &[(Name<'_>, Expression<'_>)],
        context: &mut ExpressionScope<'_>,
    ) -> Command {
        let (event, mut steps) = (self.event(name), Vec::new());
        let mut places = [None; kinestate_core::MAX_FIELDS];
        for (field, value) in given {
            let value = self.typed(value, ExpressionType::Number, context);
            let Some(index) = self.field(Some(event), field.value) else {
                let known = self.names.fields[event.index()].iter();
                self.report.unknown_field(name.value, field.value, field.place, known);
                continue;
            };
            if let Some(first) = places[usize::from(index)].replace(field.place) {
                self.report.duplicate("field", field.value, field.place, first);
            }
            let operand = value.map(|value| self.operand(value));
            steps.extend(
                operand.map(|operand| ExpressionStep { operator: Operator::Field(index), operand }),
            );
        }
        Command::Send(event, append(&mut self.tables.steps, steps))
    }
}
