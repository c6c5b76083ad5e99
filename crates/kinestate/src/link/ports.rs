//! Where games listen.

use std::ops::RangeInclusive;

use kinestate_compiler::text::quote;

/// The most ports in a range. An editor scans all of them repeatedly.
pub const MAX_PORTS: usize = 64;

const VARIABLE: &str = "KINESTATE_LINK_PORT";
/// These lie below the ephemeral ports that systems give to outgoing connections.
const DEFAULT: RangeInclusive<u16> = 21870..=21877;

/// The default range, or the port or range that `KINESTATE_LINK_PORT` names.
pub fn ports() -> RangeInclusive<u16> {
    let Some(text) = std::env::var_os(VARIABLE).filter(|text| !text.is_empty()) else {
        return DEFAULT;
    };
    let text = text.to_string_lossy();
    parse(&text).unwrap_or_else(|| {
        super::warn(&format!(
            "{VARIABLE} is ignored, because {} is neither a port nor a range of at most \
             {MAX_PORTS}, such as `4000-4003`",
            quote(&text)
        ));
        DEFAULT
    })
}

fn parse(text: &str) -> Option<RangeInclusive<u16>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ports = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (1..=MAX_PORTS).contains(&ports.len()).then_some(ports)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_port_or_a_short_range_is_taken() {
        assert_eq!(parse("4000"), Some(4000..=4000));
        assert_eq!(parse("4000 - 4063"), Some(4000..=4063));
        for wrong in ["4000-4064", "4001-4000", "65536", "-1", "4000-", "localhost:4000"] {
            assert_eq!(parse(wrong), None, "{wrong}");
        }
    }
}
