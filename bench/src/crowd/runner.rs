//! Playing a script to each subject in turn, measuring frame times and heap use.

use std::hint::black_box;
use std::time::Instant;

use super::Workload;
use super::character::{ATTACK, DT};
use super::script::Script;
use super::subject::{Checksum, Subject};
use crate::measure::{Figure, heap_growth, median};

pub(super) type Spawn = fn(Workload, usize) -> Box<dyn Subject>;

/// Long enough for as many attacks and fades to end as begin.
const WARM_UP_FRAMES: u32 = ATTACK / DT + 6;
/// Long enough for the random delays of `crowd-character` to spread.
const LONG_WARM_UP_FRAMES: u32 = 240;
const FRAMES_PER_SAMPLE: usize = 6;
/// An idle frame can be quicker than reading the clock, so it is repeated for about this long.
const IDLE_SPAN_NS: f64 = 1e6;

pub(super) struct Runner {
    name: &'static str,
    /// Whether it must give the same bits as the others.
    pub(super) is_exact: bool,
    workload: Workload,
    instances: usize,
    subject: Box<dyn Subject>,
    script: Script,
    /// All that the subject keeps on the heap.
    bytes: isize,
    /// Nanoseconds a frame.
    samples: Vec<f64>,
}

impl Runner {
    pub(super) fn warmed_up(
        name: &'static str,
        spawn: Spawn,
        workload: Workload,
        instances: usize,
    ) -> Self {
        let (subject, bytes) = heap_growth(|| spawn(workload, instances));
        let (script, samples) = (Script::new(workload, instances), Vec::new());
        let mut runner =
            Self { name, is_exact: true, workload, instances, subject, script, bytes, samples };
        for _ in
            0..if workload == Workload::Character { LONG_WARM_UP_FRAMES } else { WARM_UP_FRAMES }
        {
            runner.play(1);
        }
        runner
    }

    /// Plays the script's next frame `repeats` times. Returns the mean time and the last checksum.
    fn play(&mut self, repeats: u32) -> (f64, Checksum) {
        let inputs = self.script.next_frame();
        let ((time, checksum), growth) = heap_growth(|| {
            let (start, mut checksum) = (Instant::now(), Checksum::default());
            for _ in 0..repeats {
                checksum = black_box(self.subject.frame(black_box(inputs)));
            }
            (start.elapsed(), checksum)
        });
        self.bytes += growth;
        (time.as_nanos() as f64 / f64::from(repeats), checksum)
    }

    /// Takes one sample, and gives the checksum of each frame.
    fn take_turn(&mut self) -> Vec<Checksum> {
        // The first frame is not counted, because the other subjects have emptied the caches.
        let (cold, checksum) = self.play(1);
        let repeats = match self.workload {
            Workload::Idle => (IDLE_SPAN_NS / cold).clamp(1.0, 10_000.0) as u32,
            _ => 1,
        };
        let (mut total, mut checksums) = (0.0, vec![checksum]);
        for _ in 0..FRAMES_PER_SAMPLE {
            let (time, checksum) = self.play(repeats);
            total += time;
            checksums.push(checksum);
        }
        self.samples.push(total / FRAMES_PER_SAMPLE as f64);
        checksums
    }

    fn figure(mut self) -> Figure {
        let frame_ns = median(&mut self.samples);
        Figure {
            subject: self.name,
            ns: frame_ns / self.instances as f64,
            bytes: (self.bytes as f64 / self.instances as f64).round() as usize,
            frame_ns: Some(frame_ns),
        }
    }
}

/// Interleaves the subjects, so that a slowdown of the computer affects all of them alike.
pub(super) fn take_turns(mut runners: Vec<Runner>, samples: usize) -> Result<Vec<Figure>, String> {
    for _ in 0..samples {
        let mut agreed = None;
        for runner in &mut runners {
            let checksums = runner.take_turn();
            let (first, expected) = agreed.get_or_insert_with(|| (runner.name, checksums.clone()));
            if runner.is_exact && checksums != *expected {
                return Err(format!("{} does not give what {first} gives", runner.name));
            }
        }
    }
    Ok(runners.into_iter().map(Runner::figure).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::hand;

    #[test]
    fn a_subject_that_does_another_job_fails_the_run() {
        let runners = [("blend", Workload::Clips), ("fades", Workload::Sparse)]
            .map(|(name, workload)| Runner::warmed_up(name, hand::spawn, workload, 300));
        let error = take_turns(runners.into(), 1).err();
        assert_eq!(error.as_deref(), Some("fades does not give what blend gives"));
    }

    #[test]
    fn values_change_in_every_frame_unless_the_crowd_is_idle() {
        use Workload::{Chaos, Clips, Hooks, Idle, Jitter, Sparse};
        for workload in [Idle, Sparse, Jitter, Chaos, Clips, Hooks] {
            for checksum in Runner::warmed_up("hand", hand::spawn, workload, 300).take_turn() {
                assert_eq!(checksum == Checksum::default(), workload == Idle, "{workload:?}");
            }
        }
    }
}
