//! Finding the frames of each tag.
//!
//! In a sheet of several sprites or split layers, a tag's `from` and `to` count within its own sprite.
//! Only the names of the frames show that: their numbers start again.

use std::collections::HashMap;
use std::ops::Range;

use super::{SheetFrame, Tag, Unplaced};

const OUT_OF_RANGE: Unplaced = Unplaced {
    cause: "runs past the frames of the sheet",
    advice: "export every frame: leaving out empty or untagged ones breaks the tags",
};
const HAS_GAPS: Unplaced =
    Unplaced { cause: "counts frames that the sheet leaves out", ..OUT_OF_RANGE };
const REVERSED: Unplaced =
    Unplaced { cause: "ends before it starts", advice: "swap its `from` and `to`" };
const AMBIGUOUS: Unplaced = Unplaced {
    cause: "counts within one sprite or layer, and the names of the frames do not say which",
    advice: "export each sprite with its layers merged, or name the frames after their tags with \
             --filename-format '{title}_{tag}:{tagframe}' --tagname-format '{title}_{tag}'",
};

/// Replaces the frames of each tag, as written, with their indices in `frames`.
pub(super) fn locate(frames: &[SheetFrame], tags: &mut [Tag]) {
    let runs = runs(frames);
    let written: Vec<_> = tags.iter().map(|tag| tag.frames.unwrap_or_default()).collect();
    let named = match_by_name(frames, &runs, tags);

    let is_shifted = |(run, [from, _]): (&Option<Range<usize>>, &[usize; 2])| {
        run.as_ref().map(|run| run.start != *from)
    };
    let shifts: Vec<_> = named.iter().zip(&written).filter_map(is_shifted).collect();
    let longest = runs.iter().map(Range::len).max().unwrap_or(0);
    let counts_in_the_sheet = match shifts.is_empty() {
        true => runs.len() == 1 || written.iter().any(|&[_, to]| to >= longest),
        false => !shifts.contains(&true),
    };
    for ((tag, run), [from, to]) in tags.iter_mut().zip(named).zip(written) {
        tag.frames = match run {
            Some(run) => Ok([run.start, run.end - 1]),
            None if !counts_in_the_sheet => Err(AMBIGUOUS),
            None if from > to => Err(REVERSED),
            None if to >= frames.len() => Err(OUT_OF_RANGE),
            None if runs.len() == 1 && has_gap_before(frames, to) => Err(HAS_GAPS),
            None => Ok([from, to]),
        };
    }
}

/// A frame's name before its last number, and that number.
fn split(frame: &SheetFrame) -> (&str, Option<u64>) {
    let name = frame.name.trim_end_matches(|c: char| !c.is_ascii_digit());
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match name[stem.len()..].parse() {
        Ok(number) => (stem, Some(number)),
        Err(_) => (&frame.name, None),
    }
}

/// The stretches of frames whose names differ only by a number that rises, or not at all.
fn runs(frames: &[SheetFrame]) -> Vec<Range<usize>> {
    let follows = |before: &SheetFrame, next: &SheetFrame| {
        let ((stem, number), (next_stem, next_number)) = (split(before), split(next));
        stem == next_stem && (number < next_number || next_number.is_none())
    };
    let mut end = 0;
    let run = |run: &[SheetFrame]| {
        end += run.len();
        end - run.len()..end
    };
    frames.chunk_by(follows).map(run).collect()
}

/// Whether Aseprite's default names, which have the frame's number, skip one up to `index`.
fn has_gap_before(frames: &[SheetFrame], index: usize) -> bool {
    let is_default =
        [".ase", ".aseprite"].iter().any(|ending| frames[index].name.ends_with(ending));
    let numbers = split(&frames[0]).1.zip(split(&frames[index]).1);
    is_default && numbers.is_some_and(|(first, last)| first > 1 || last - first != index as u64)
}

/// Whether the names of the frames are sorted as text, which has put `10` before `2`.
pub(super) fn are_sorted_as_text(frames: &[SheetFrame]) -> bool {
    let falls = |[before, next]: &[SheetFrame; 2]| {
        let ((stem, number), (next_stem, next_number)) = (split(before), split(next));
        stem == next_stem && number > next_number
    };
    frames.is_sorted_by_key(|frame| &frame.name) && frames.array_windows().any(falls)
}

/// For each tag, the run that is named after it and has its length.
fn match_by_name(
    frames: &[SheetFrame],
    runs: &[Range<usize>],
    tags: &[Tag],
) -> Vec<Option<Range<usize>>> {
    let mut namesakes: HashMap<&str, (Vec<usize>, Vec<&Range<usize>>)> = HashMap::new();
    for (index, tag) in tags.iter().enumerate() {
        namesakes.entry(&tag.name).or_default().0.push(index);
    }
    for run in runs {
        if let Some(name) =
            endings(split(&frames[run.start]).0).find(|name| namesakes.contains_key(name))
        {
            namesakes.entry(name).or_default().1.push(run);
        }
    }
    let mut found = vec![None; tags.len()];
    // Sprites that share a tag's name come in the same order in both lists.
    for (indices, runs) in namesakes.values().filter(|(indices, runs)| indices.len() == runs.len())
    {
        for (&index, &run) in indices.iter().zip(runs) {
            let fits = tags[index].frames.is_ok_and(|[from, to]| from + run.len() == to + 1);
            found[index] = fits.then(|| run.clone());
        }
    }
    found
}

/// The ways that `stem` can end in whole words, longest first.
fn endings(stem: &str) -> impl Iterator<Item = &str> {
    const LONGEST: usize = 128;
    let is_separator = |c: char| !c.is_alphanumeric();
    let stem = stem.trim_end_matches([' ', '_', '-', ':', '.', '/', '#']);
    let starts = stem.match_indices(is_separator).map(|(at, separator)| at + separator.len());
    [0].into_iter()
        .chain(starts)
        .map(|start| &stem[start..])
        .filter(|ending| ending.len() <= LONGEST)
}
