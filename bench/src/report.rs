//! Printing a workload's figures, for people and for scripts.

use crate::measure::Figure;

pub(crate) fn json(workload: &str, figures: &[Figure]) {
    for &Figure { subject, ns, bytes, .. } in figures {
        let line =
            serde_json::json!({"workload": workload, "subject": subject, "ns": ns, "bytes": bytes});
        println!("{line}");
    }
}

pub(crate) fn table(workload: &str, figures: &[Figure]) {
    let time_of = |subject| figures.iter().find(|figure| figure.subject == subject);
    let has_frames = figures.iter().any(|figure| figure.frame_ns.is_some());
    let (unit, frame) = if has_frames { ("ns/instance", "µs/frame") } else { ("ns/event", "") };
    let row = |name: &str, [time, by_hand, by_statig, by_loaded, bytes, frame]: [&str; 6]| {
        let line = format!(
            "{name:23}{time:>12}{by_hand:>10}{by_statig:>10}{by_loaded:>10}{bytes:>7}{frame:>10}"
        );
        println!("{}", line.trim_end());
    };
    row(workload, [unit, "× hand", "× statig", "× loaded", "bytes", frame]);
    for &Figure { subject, ns, bytes, frame_ns } in figures {
        let ratio = |peer| time_of(peer).map(|peer| digits(ns / peer.ns)).unwrap_or_default();
        let frame = frame_ns.map(|ns| digits(ns / 1e3)).unwrap_or_default();
        row(
            &format!("  {subject}"),
            [
                &digits(ns),
                &ratio("hand"),
                &ratio("statig"),
                &ratio("loaded"),
                &bytes.to_string(),
                &frame,
            ],
        );
    }
}

/// Three significant digits, because the figures of one table span seven powers of ten.
pub(crate) fn digits(number: f64) -> String {
    let decimals = (2.0 - number.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{number:.decimals$}")
}
