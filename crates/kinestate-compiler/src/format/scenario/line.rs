//! Parsing one line of a scenario.

use super::words::{self, Word};
use super::{Expectation, HookLine, LogKind, ScenarioCommand};
use crate::document::Literal;
use crate::json::decimal::Time;
use crate::text::quote;
use crate::words::{BOOLS, OUTCOMES, POINTER_MOVES, Words};
use crate::{Code, Place, Placed, PlacedText, Reporter, WrittenTime, limits};

macro_rules! vocabulary {
    ($(#[$doc:meta])* $list:ident: $name:ident, $kind:literal { $($word:literal => $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        $(#[$doc])*
        pub const $list: Words<$name> = Words { kind: $kind, list: &[$(($word, $name::$variant)),*] };
    };
}

vocabulary! {
    /// The first word of a line.
    COMMANDS: Verb, "command" {
        "machine" => Machine, "set" => Set, "add" => Add, "fire" => Fire, "send" => Send, "request" => Request,
        "restart" => Restart, "start" => Start, "stop" => Stop, "reset" => Reset, "pointer" => Pointer,
        "guard" => Guard, "property" => Property, "update" => Update, "expect" => Expect,
        "why" => Why, "hook" => Hook, "save" => Save, "restore" => Restore, "load" => Load,
        "seed" => Seed,
    }
}

vocabulary! {
    /// The word after `expect`.
    EXPECTATIONS: Expecting, "expectation" {
        "state" => State, "not" => Not, "time" => Time, "input" => Input, "property" => Property,
        "outcome" => Outcome, "log" => Log, "overflows" => Overflows, "clip" => Clip,
    }
}

/// The first word of a log entry.
pub const LOG_KINDS: Words<LogKind> = Words {
    kind: "kind of log entry",
    list: &[
        ("enter", LogKind::Enter),
        ("exit", LogKind::Exit),
        ("suspend", LogKind::Suspend),
        ("resume", LogKind::Resume),
        ("do", LogKind::Do),
        ("cue", LogKind::Cue),
    ],
};

/// The word after `hook`.
pub const HOOKS: Words<Option<LogKind>> = Words {
    kind: "hook",
    list: &[
        ("enter", Some(LogKind::Enter)),
        ("exit", Some(LogKind::Exit)),
        ("suspend", Some(LogKind::Suspend)),
        ("resume", Some(LogKind::Resume)),
        ("update", None),
        ("do", Some(LogKind::Do)),
        ("cue", Some(LogKind::Cue)),
    ],
};

/// What a hook can do.
pub const HOOK_COMMANDS: Words<Verb> = Words {
    kind: "command for a hook",
    list: &[
        ("set", Verb::Set),
        ("fire", Verb::Fire),
        ("send", Verb::Send),
        ("request", Verb::Request),
        ("restart", Verb::Restart),
    ],
};

pub(super) enum ParsedLine {
    Machine(PlacedText),
    Command(ScenarioCommand),
}

/// Parses `line`. `None` if it is empty, or has an error, which is reported.
pub(super) fn read(
    line: &str,
    offset: usize,
    report: &mut Reporter,
) -> Option<(Place, ParsedLine)> {
    // A save is JSON, so it must not be split at quotes and `#` like other lines.
    if let Some((verb, save)) = line.trim().split_once(char::is_whitespace)
        && COMMANDS.meaning(verb) == Some(Verb::Load)
    {
        let (end, save) = (offset + line.trim_end().len(), save.trim_start());
        let start = offset + line.len() - line.trim_start().len();
        let save = PlacedText { value: save.into(), place: (end - save.len()..end).into() };
        return Some((
            (start..start + verb.len()).into(),
            ParsedLine::Command(ScenarioCommand::Load(save)),
        ));
    }
    let words = words::split(line, offset, report)?;
    let place = words.first()?.text.place.to(words.last()?.text.place);
    let mut parser = LineParser { words: &words, report, end: (place.end..place.end).into() };
    let parsed = parser.line()?;
    match parser.words.first() {
        None => Some((place, parsed)),
        Some(extra) => {
            let message =
                format!("expected the end of the line, found {}", quote(&extra.text.value));
            parser
                .report
                .error(Code::Syntax, extra.text.place, message)
                .help("a name with spaces goes in double quotes");
            None
        }
    }
}

struct LineParser<'a> {
    words: &'a [Word],
    report: &'a mut Reporter,
    end: Place,
}

impl<'a> LineParser<'a> {
    fn line(&mut self) -> Option<ParsedLine> {
        match self.fixed(COMMANDS, Code::Syntax)? {
            Verb::Machine => self.path().map(ParsedLine::Machine),
            verb => self.command(verb).map(ParsedLine::Command),
        }
    }

    fn command(&mut self, verb: Verb) -> Option<ScenarioCommand> {
        Some(match verb {
            Verb::Machine => return None,
            Verb::Load => ScenarioCommand::Load(self.name("a save, as JSON")?),
            Verb::Save => ScenarioCommand::Save(self.name("a name for the save")?),
            Verb::Restore => ScenarioCommand::Restore(self.name("the name of a save")?),
            Verb::Hook => ScenarioCommand::Hook(self.hook()?),
            Verb::Set => ScenarioCommand::Set(self.name("an input")?, self.input_value()?),
            Verb::Add => ScenarioCommand::Add(self.name("an input")?, self.value()?),
            Verb::Fire => ScenarioCommand::Fire(self.name("a trigger")?),
            Verb::Send => self.send()?,
            Verb::Seed => ScenarioCommand::Seed(self.seed()?),
            Verb::Request => ScenarioCommand::Request(self.name("a state")?),
            Verb::Restart => ScenarioCommand::Restart(self.name("a state")?),
            Verb::Start => ScenarioCommand::Start,
            Verb::Stop => ScenarioCommand::Stop,
            Verb::Reset => ScenarioCommand::Reset,
            Verb::Pointer => ScenarioCommand::Pointer(self.fixed(POINTER_MOVES, Code::BadValue)?),
            Verb::Guard => {
                let (name, mut answers) = (self.name("a guard")?, Vec::new());
                while answers.is_empty() || !self.words.is_empty() {
                    answers.push(self.fixed(BOOLS, Code::WrongType)?);
                }
                ScenarioCommand::Guard(name, answers)
            }
            Verb::Property => ScenarioCommand::Property(self.name("a property")?, self.value()?),
            Verb::Update => ScenarioCommand::Update {
                dt: self.time(|time| time.delta())?,
                repeats: self.repeats()?,
            },
            Verb::Why => {
                ScenarioCommand::Why(self.words.split_off_first().map(|word| word.text.clone()))
            }
            Verb::Expect => ScenarioCommand::Expect(self.expectation()?),
        })
    }

    fn seed(&mut self) -> Option<u64> {
        let word = self.name("a seed")?;
        let digits = word.value.replace('_', "").to_ascii_lowercase();
        let seed = digits
            .strip_prefix("0x")
            .map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
        if seed.is_err() {
            let message = format!("a seed is a whole number from 0 to {}", u64::MAX);
            self.report.error(Code::BadValue, word.place, message);
        }
        seed.ok()
    }

    /// The rest of `send HIT { damage: 3, frames: 20 }`, in which the spaces are optional.
    fn send(&mut self) -> Option<ScenarioCommand> {
        let first = self.word("an event")?;
        let mut event = first.text.clone();
        let end = self.words.last().unwrap_or(first).text.place.end;
        let start = match event.value.find('{') {
            Some(brace)
                if !first.quoted && (event.value.contains(':') || !self.words.is_empty()) =>
            {
                event.value.truncate(brace);
                event.place.end = event.place.start + brace;
                event.place.end
            }
            _ => match self.words.first() {
                Some(next) if !next.quoted && next.text.value.starts_with('{') => {
                    next.text.place.start
                }
                _ => return Some(ScenarioCommand::Send(event, Vec::new())),
            },
        };
        self.words = &[];
        let source = self.report.source().clone();
        let Some(inside) = source.text()[start + 1..end].strip_suffix('}') else {
            self.report.error(
                Code::Syntax,
                (start..end).into(),
                "this `{` is not closed at the end of the line",
            );
            return None;
        };
        let (mut fields, mut at) = (Vec::new(), start + 1);
        for part in inside.split(',') {
            let place =
                (at + part.len() - part.trim_start().len()..at + part.trim_end().len()).into();
            at += part.len() + 1;
            match part.split_once(':') {
                Some((name, value)) => {
                    let name = name.trim().trim_matches(['"', '\'']).to_owned();
                    fields.push((PlacedText { value: name, place }, self.number(value, place)?));
                }
                None if part.trim().is_empty() => {}
                None => {
                    let message = format!(
                        "expected a field such as `damage: 3`, found {}",
                        quote(part.trim())
                    );
                    self.report.error(Code::Syntax, place, message);
                    return None;
                }
            }
        }
        Some(ScenarioCommand::Send(event, fields))
    }

    fn number(&mut self, text: &str, place: Place) -> Option<f32> {
        let number = text.trim().trim_matches(['"', '\'']).parse().ok();
        if number.is_none() {
            self.report.error(
                Code::Syntax,
                place,
                format!("expected a number, found {}", quote(text.trim())),
            );
        }
        number
    }

    fn hook(&mut self) -> Option<HookLine> {
        let turn = self
            .words
            .first()
            .and_then(|word| word.text.value.parse().ok())
            .filter(|&turn| turn > 0);
        self.words = &self.words[usize::from(turn.is_some())..];
        let (kind, name) = (self.fixed(HOOKS, Code::Syntax)?, self.name("a name")?);
        let verb = self.fixed(HOOK_COMMANDS, Code::Syntax)?;
        Some(HookLine {
            turn: turn.unwrap_or(1),
            kind,
            name,
            command: Box::new(self.command(verb)?),
        })
    }

    fn expectation(&mut self) -> Option<Expectation> {
        Some(match self.fixed(EXPECTATIONS, Code::Syntax)? {
            Expecting::State => Expectation::State { path: self.name("a state")?, active: true },
            Expecting::Not => {
                self.fixed(
                    Words { kind: "expectation `not` followed by", list: &[("state", ())] },
                    Code::Syntax,
                )?;
                Expectation::State { path: self.name("a state")?, active: false }
            }
            Expecting::Time => {
                Expectation::Time(self.name("a state")?, self.time(|time| time.nearest())?)
            }
            Expecting::Input => Expectation::Input(self.name("an input")?, self.input_value()?),
            Expecting::Property => Expectation::Property(self.name("a property")?, self.value()?),
            Expecting::Outcome => Expectation::Outcome(self.fixed(OUTCOMES, Code::BadValue)?),
            Expecting::Clip => {
                let name = self.name("the name of a clip")?;
                match self.words.split_first() {
                    Some((at, rest)) if at.text.value.eq_ignore_ascii_case("at") => {
                        self.words = rest;
                        Expectation::ClipPosition(name, self.time(|time| time.nearest())?)
                    }
                    _ => {
                        let weight = self.name("a weight, or `at` and a time")?;
                        Expectation::ClipWeight(name, self.number(&weight.value, weight.place)?)
                    }
                }
            }
            Expecting::Log => Expectation::Log(self.log()?),
            Expecting::Overflows => {
                let count = self.name("a count")?;
                let Ok(count) = count.value.parse() else {
                    self.report.error(
                        Code::BadValue,
                        count.place,
                        "the overflow counter is a whole number from 0 to 255",
                    );
                    return None;
                };
                Expectation::Overflows(count)
            }
        })
    }

    fn log(&mut self) -> Option<Vec<(LogKind, PlacedText)>> {
        let mut entries = Vec::new();
        while !self.words.is_empty() {
            entries.push((self.fixed(LOG_KINDS, Code::Syntax)?, self.name("a name")?));
            match self.words.split_first() {
                Some((comma, rest)) if comma.is_comma() => self.words = rest,
                _ => break,
            }
        }
        Some(entries)
    }

    /// The rest of the line as it was typed, because a backslash in a path is no escape.
    fn path(&mut self) -> Option<PlacedText> {
        let first = self.word("the path of a machine")?;
        let last = if first.quoted {
            first
        } else {
            std::mem::take(&mut self.words).last().unwrap_or(first)
        };
        let place = first.text.place.to(last.text.place);
        let quotes = usize::from(first.quoted);
        let typed = &self.report.source().text()[place.start + quotes..place.end - quotes];
        Some(PlacedText { value: typed.replace('\\', "/"), place })
    }

    fn time(&mut self, round: impl FnOnce(Time<'_>) -> WrittenTime) -> Option<WrittenTime> {
        let mut text = self.name("a time")?;
        if let Some((unit, rest)) = self.words.split_first()
            && ["ms", "s", "f"].iter().any(|known| unit.text.value.eq_ignore_ascii_case(known))
        {
            text = PlacedText {
                value: text.value + &unit.text.value,
                place: text.place.to(unit.text.place),
            };
            self.words = rest;
        }
        self.report.parse_time(&text.value, text.place).map(round)
    }

    fn repeats(&mut self) -> Option<u32> {
        let (Some(first), Some(last)) = (self.words.first(), self.words.last()) else {
            return Some(1);
        };
        let place = first.text.place.to(last.text.place);
        let typed: Vec<_> =
            std::mem::take(&mut self.words).iter().map(|word| word.text.value.as_str()).collect();
        let typed = typed.join(" ");
        let digits = typed.strip_prefix(['x', 'X', '×']).map(str::trim_start);
        let Some(digits) = digits.filter(|digits| {
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
        }) else {
            self.report.error(
                Code::Syntax,
                place,
                format!("expected a count such as `x25`, found {}", quote(&typed)),
            );
            return None;
        };
        let repeats = digits.parse().ok().filter(|&repeats| repeats <= limits::REPEATS);
        if repeats.is_none() {
            self.report.error(
                Code::Limit,
                place,
                format!("this is past the limit of {} updates on a line", limits::REPEATS),
            );
        }
        repeats
    }

    /// NaN and the infinities are read, so that the machine can refuse them as it does in a game. Any
    /// other word may be the value of an enum.
    fn input_value(&mut self) -> Option<Placed<Literal>> {
        let Word { text, quoted } = self.word("a value")?;
        let flag = BOOLS.meaning(&text.value).map(Literal::Bool);
        let scalar =
            flag.or_else(|| text.value.parse().ok().map(Literal::Number)).filter(|_| !quoted);
        Some(Placed {
            value: scalar.unwrap_or_else(|| Literal::Text(text.value.clone())),
            place: text.place,
        })
    }

    fn value(&mut self) -> Option<Placed<Literal>> {
        let quoted = self.words.first().is_some_and(|word| word.quoted);
        let literal = self.input_value()?;
        match &literal.value {
            Literal::Text(text) if !quoted => {
                let message =
                    format!("expected a number, a bool or a string, found {}", quote(text));
                self.report
                    .error(Code::Syntax, literal.place, message)
                    .help("a string goes in double quotes");
                None
            }
            _ => Some(literal),
        }
    }

    fn fixed<T: Copy + PartialEq>(&mut self, words: Words<T>, code: Code) -> Option<T> {
        let word = if self.words.is_empty() {
            self.word(&crate::text::one_of(words.all()))
        } else {
            self.word("")
        }?;
        self.report.meaning(&word.text, words, code)
    }

    fn name(&mut self, what: &str) -> Option<PlacedText> {
        self.word(what).map(|word| word.text.clone())
    }

    fn word(&mut self, what: &str) -> Option<&'a Word> {
        let word = self.words.split_off_first();
        if word.is_none() {
            self.report.error(
                Code::Syntax,
                self.end,
                format!("expected {what}, found the end of the line"),
            );
        }
        word
    }
}
