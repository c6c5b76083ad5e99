//! Words, literals, paths and expressions, as a machine file spells them.

use kinestate_compiler::mention::is_function;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Lit, Token};

use super::data::HandlerUse;
use super::text::Fragment;
use crate::declaration::{Handler, unknown};

/// What the expressions and commands of a table have named so far.
#[derive(Default)]
pub(super) struct Uses {
    pub(super) handlers: Vec<HandlerUse>,
    /// The other names in expressions, some of which may be fields of an event.
    pub(super) names: Vec<Ident>,
    /// Whether `min(a, b)` and the like are functions, and not guards.
    pub(super) has_functions: bool,
}

/// The next word, without taking it.
pub(super) fn peek_word(input: ParseStream<'_>) -> Option<String> {
    input.cursor().ident().map(|(word, _)| word.to_string())
}

/// Takes the next word if it is `word`.
pub(super) fn eat(input: ParseStream<'_>, word: &str) -> syn::Result<Option<Ident>> {
    (peek_word(input).as_deref() == Some(word)).then(|| input.call(Ident::parse_any)).transpose()
}

/// One of `known`, which are the words for a `kind` of thing.
pub(super) fn keyword(
    input: ParseStream<'_>,
    kind: &str,
    known: &[&'static str],
) -> syn::Result<(&'static str, Ident)> {
    let Some(word) = peek_word(input) else {
        return Err(input.error(format!(
            "expected {}",
            kinestate_compiler::text::one_of(known.iter().copied())
        )));
    };
    let token = input.call(Ident::parse_any)?;
    match known.iter().find(|&&known| known == word) {
        Some(known) => Ok((known, token)),
        None => Err(unknown(
            token.span(),
            &format!("there is no {kind} `{word}`"),
            &word,
            known.iter().copied(),
        )),
    }
}

pub(super) fn bare_name(name: &Ident) -> Fragment {
    Fragment::bare(name.unraw().to_string(), name.span())
}

pub(super) fn name(input: ParseStream<'_>) -> syn::Result<Fragment> {
    Ok(bare_name(&input.call(Ident::parse_any)?).quoted())
}

/// One of a file's fixed words, which the table writes in snake case: `ease_out_back`.
pub(super) fn fixed_word(
    input: ParseStream<'_>,
    kind: &str,
    words: impl Iterator<Item = &'static str>,
) -> syn::Result<Fragment> {
    let snake = |word: &str| {
        word.chars()
            .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()))
            .collect()
    };
    let words: Vec<(String, _)> = words.map(|word| (snake(word), word)).collect();
    let token = input.call(Ident::parse_any)?;
    let written = token.to_string();
    match words.iter().find(|(snake, word)| *snake == written || *word == written) {
        Some((_, word)) => Ok(Fragment::string(word, token.span())),
        None => Err(unknown(
            token.span(),
            &format!("there is no {kind} `{written}`"),
            &written,
            words.iter().map(|(snake, _)| snake.as_str()),
        )),
    }
}

/// `Parent::Child`, or `::Top` from the root, with no quotes around it.
pub(super) fn path(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let span = input.span();
    let mut path = Fragment::default();
    if input.parse::<Option<Token![::]>>()?.is_some() {
        path = path.then("/");
    }
    path = path.and(bare_name(&input.parse()?));
    while input.parse::<Option<Token![::]>>()?.is_some() {
        path = path.then("/").and(bare_name(&input.parse()?));
    }
    Ok(path.marked(span))
}

/// A number, a bool or a string.
pub(super) fn literal(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let literal: Lit = input.parse()?;
    let span = literal.span();
    match &literal {
        Lit::Str(text) => Ok(Fragment::string(&text.value(), span)),
        Lit::Bool(flag) => Ok(Fragment::bare(flag.value.to_string(), span)),
        Lit::Int(number) if matches!(number.suffix(), "" | "f32") => {
            Ok(Fragment::bare(number.base10_digits(), span))
        }
        Lit::Float(number) if matches!(number.suffix(), "" | "f32") => {
            Ok(Fragment::bare(number.base10_digits(), span))
        }
        _ => Err(syn::Error::new(span, "expected a number, a bool or a string")),
    }
}

/// A [`literal`], or a bare name for the value of an enum.
pub(super) fn value(input: ParseStream<'_>) -> syn::Result<Fragment> {
    if input.peek(Ident) { name(input) } else { literal(input) }
}

/// A [`time`], or an expression with its unit: `stun frames` or `(1 / rate) seconds`.
pub(super) fn time_limit(input: ParseStream<'_>, uses: &mut Uses) -> syn::Result<Fragment> {
    const UNITS: &[&str] = &["frames", "seconds"];
    let goes_on = |(_, rest): (_, syn::buffer::Cursor<'_>)| match rest.token_tree() {
        Some((TokenTree::Ident(word), _)) => UNITS.iter().any(|unit| word == unit),
        Some((TokenTree::Punct(operator), _)) => "+-*/%".contains(operator.as_char()),
        _ => false,
    };
    if input.cursor().literal().is_some_and(|first| !goes_on(first)) || input.peek(Token![=>]) {
        return time(input);
    }
    let value = expression(input, uses)?.quoted();
    let span = input.span();
    let unit = keyword(input, "unit", UNITS).map_err(|_| {
        syn::Error::new(
            span,
            "a time from an expression ends with `frames` or `seconds`, as in `after stun frames`",
        )
    })?;
    Ok(Fragment::object([(unit.0, value)]))
}

/// `400ms`, `1.5s` or `12f`.
pub(super) fn time(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let span = input.span();
    let (digits, unit) = match input.parse() {
        Ok(Lit::Int(number)) => (number.base10_digits().to_owned(), number.suffix().to_owned()),
        Ok(Lit::Float(number)) => (number.base10_digits().to_owned(), number.suffix().to_owned()),
        _ => return Err(syn::Error::new(span, "expected a time, such as `400ms` or `1.5s`")),
    };
    if !["ms", "s", "f"].contains(&unit.as_str()) {
        return Err(syn::Error::new(
            span,
            format!("a time needs a unit; did you mean `{digits}ms` or `{digits}s`?"),
        ));
    }
    Ok(Fragment::string(&(digits + &unit), span))
}

/// An expression, with no quotes around it. It ends where a word follows a whole operand.
pub(super) fn expression(input: ParseStream<'_>, uses: &mut Uses) -> syn::Result<Fragment> {
    let span = input.span();
    let mut tokens = Vec::new();
    while !(input.is_empty()
        || input.peek(Token![=>])
        || input.peek(Token![;])
        || input.peek(Token![,]))
    {
        let follows_operand =
            tokens.last().is_some_and(|last| !matches!(last, TokenTree::Punct(_)));
        if follows_operand && peek_word(input).is_some() {
            break;
        }
        tokens.push(input.parse()?);
    }
    if tokens.is_empty() {
        return Err(input.error("expected an expression"));
    }
    Ok(spell(tokens.into_iter().collect(), uses)?.marked(span))
}

fn spell(tokens: TokenStream, uses: &mut Uses) -> syn::Result<Fragment> {
    let mut text = Fragment::default();
    let mut tokens = tokens.into_iter().peekable();
    let mut follows_operand = false;
    while let Some(token) = tokens.next() {
        let span = token.span();
        let is_operand = !matches!(token, TokenTree::Punct(_));
        let part = match token {
            TokenTree::Ident(name) => {
                let word = Fragment::default()
                    .then(if follows_operand { " " } else { "" })
                    .and(bare_name(&name));
                let is_call = |next: &TokenTree| matches!(next, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis);
                let has_arguments =
                    matches!(tokens.peek(), Some(TokenTree::Group(it)) if !it.stream().is_empty());
                let is_built_in = name == "in"
                    || (uses.has_functions && has_arguments && is_function(&name.to_string()));
                let calls = |next: &TokenTree| !is_built_in && is_call(next);
                // A guard's arguments exist only in Rust: a machine file keeps just its name.
                if let Some(TokenTree::Group(arguments)) = tokens.next_if(calls) {
                    uses.handlers.push(HandlerUse::new(Handler::Guard, name, arguments.stream())?);
                    word.and(Fragment::bare("()", arguments.span()))
                } else {
                    uses.names.push(name);
                    word
                }
            }
            TokenTree::Literal(number)
                if number.to_string().starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Fragment::default()
                    .then(if follows_operand { " " } else { "" })
                    .and(Fragment::bare(number.to_string(), span))
            }
            TokenTree::Group(group)
                if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None) =>
            {
                Fragment::bare("(", span)
                    .and(spell(group.stream(), uses)?)
                    .and(Fragment::bare(")", group.span_close()))
            }
            TokenTree::Punct(first) => {
                let mut operator = first.to_string();
                let continues = |next: &TokenTree| matches!(next, TokenTree::Punct(next) if "=&|:".contains(next.as_char()));
                if first.spacing() == Spacing::Joint {
                    operator.extend(tokens.next_if(continues).map(|second| second.to_string()));
                }
                let spaced = if operator == "::" {
                    "/".into()
                } else if operator == "," {
                    ", ".into()
                } else if follows_operand {
                    format!(" {operator} ")
                } else {
                    operator
                };
                Fragment::bare(spaced, span)
            }
            _ => {
                return Err(syn::Error::new(
                    span,
                    "an expression has only inputs, numbers, bools, operators, functions, `in(State)` and `guard()`",
                ));
            }
        };
        text = text.and(part);
        follows_operand = is_operand;
    }
    Ok(text)
}
