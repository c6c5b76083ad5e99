//! Numbers and times, read exactly from their decimal text.

use kinestate_core::time::Micros;

/// A number as it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decimal<'a> {
    text: &'a str,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

impl<'a> Decimal<'a> {
    /// Accepts `1`, `-0.5`, `.5`, `+2.` and `1e-3`, but neither `inf` nor `NaN`.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let unsigned = |text: &'a str| text.strip_prefix(['+', '-']).unwrap_or(text);
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let (mantissa, power) =
            unsigned(text).split_once(['e', 'E']).unwrap_or((unsigned(text), "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let has_digits = whole.len() + fraction.len() > 0 && !unsigned(power).is_empty();
        if !(has_digits && digits(whole) && digits(fraction) && digits(unsigned(power))) {
            return None;
        }
        let huge = if power.starts_with('-') { i32::MIN } else { i32::MAX };
        Some(Self { text, whole, fraction, exponent: power.parse().unwrap_or(huge).into() })
    }

    /// The nearest `f32`, which is an infinity if it is too large.
    pub(crate) fn to_f32(self) -> f32 {
        self.text.parse().unwrap_or(f32::INFINITY)
    }

    pub(crate) fn is_negative(self) -> bool {
        self.text.starts_with('-') && self.digits().any(|digit| digit != 0)
    }

    /// Its magnitude times ten to the `power`, to the nearest whole number. It saturates.
    pub(crate) fn scaled(self, power: i64) -> u128 {
        let kept = self.whole.len() as i64 + self.exponent + power;
        let Ok(kept) = usize::try_from(kept) else { return 0 };
        let mut digits = self.digits();
        let shift = |value: u128, digit: u8| value.saturating_mul(10).saturating_add(digit.into());
        let value = digits.by_ref().take(kept).fold(0, shift);
        let zeros = kept.saturating_sub(self.whole.len() + self.fraction.len()).min(40);
        let value = (0..zeros).fold(value, |value, _| shift(value, 0));
        value.saturating_add(digits.next().is_some_and(|digit| digit >= 5).into())
    }

    fn digits(self) -> impl Iterator<Item = u8> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|byte| byte - b'0')
    }
}

/// A time as it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Time<'a> {
    pub(crate) number: Decimal<'a>,
    /// The unit, as a power of ten of microseconds. Without one the number is seconds.
    pub(crate) unit: Option<i64>,
}

impl<'a> Time<'a> {
    /// Accepts `400ms`, `1.5 s` and `0.4`.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = match text[number.len()..].to_ascii_lowercase().as_str() {
            "" => None,
            "s" => Some(6),
            "ms" => Some(3),
            _ => return None,
        };
        Some(Self { number: Decimal::parse(number)?, unit })
    }

    /// To the nearest microsecond.
    pub(crate) fn micros(self) -> Micros {
        self.number.scaled(self.unit.unwrap_or(6)).try_into().unwrap_or(Micros::MAX)
    }

    /// As a frame's delta: to the nearest nanosecond, and then rounded up.
    pub(crate) fn delta(self) -> Micros {
        self.number
            .scaled(self.unit.unwrap_or(6) + 3)
            .div_ceil(1_000)
            .try_into()
            .unwrap_or(Micros::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_round_to_the_nearest_microsecond_and_saturate() {
        let micros = |text| Time::parse(text).map(Time::micros);
        assert_eq!(micros("1.0004ms"), Some(1_000));
        assert_eq!(micros("0.0010006 S"), Some(1_001));
        assert_eq!(micros("5e-7"), Some(1));
        assert_eq!(micros("1e-99999999999"), Some(0));
        assert_eq!(micros("1e99999999999"), Some(Micros::MAX));
        assert_eq!(micros("0e99999999999"), Some(0));
        for text in ["", "ms", ".s", "1e", "1 hour", "inf", "1,5s", "--1"] {
            assert_eq!(micros(text), None, "{text}");
        }
    }

    #[test]
    fn a_delta_rounds_up_from_the_nearest_nanosecond() {
        let delta = |text| Time::parse(text).map(Time::delta);
        assert_eq!(delta("0.0333333333"), Some(33_334));
        assert_eq!(delta("0.1000000004"), Some(100_000));
        assert_eq!(delta("0.1000000005"), Some(100_001));
    }
}
