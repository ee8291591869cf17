//! Which texts of a job are still to be handed out, and how many a worker should take.

use std::ops::Range;

/// What even an empty text costs, in characters.
const OVERHEAD: usize = 12;

pub struct Queue {
    /// The work before each text, and then all of it, in characters.
    before: Vec<usize>,
    /// The next to go out is last.
    waiting: Vec<Range<usize>>,
}

impl Queue {
    pub fn new(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut before = vec![0];
        for length in lengths {
            before.push(before[before.len() - 1] + length + OVERHEAD);
        }
        let all = 0..before.len() - 1;
        Self { waiting: Vec::from_iter((!all.is_empty()).then_some(all)), before }
    }

    pub fn work(&self, texts: &Range<usize>) -> usize {
        self.before[texts.end] - self.before[texts.start]
    }

    pub fn work_left(&self) -> usize {
        self.waiting.iter().map(|texts| self.work(texts)).sum()
    }

    /// The next texts that come to at most `work`, and always one.
    pub fn take(&mut self, work: usize) -> Option<Range<usize>> {
        let Range { start, end } = self.waiting.pop()?;
        let fitting = self.before[start + 1..=end].partition_point(|&upto| upto - self.before[start] <= work);
        let cut = start + fitting.max(1);
        if cut < end {
            self.waiting.push(cut..end);
        }
        Some(start..cut)
    }

    /// Texts that a worker failed on go out again first.
    pub fn put_back(&mut self, texts: Range<usize>) {
        self.waiting.push(texts);
    }
}

/// Sizes a worker's shares to its speed, so that results keep coming and no slow worker holds up the end.
#[derive(Clone, Copy)]
pub struct Pace {
    pub work: usize,
}

impl Pace {
    pub const START: Self = Self { work: 1_000 };
    const MOST: usize = 120_000;
    /// From handing a share out to getting it back, which includes waiting behind one other share.
    const MILLISECONDS: f64 = 200.0;

    pub fn after(work: usize, milliseconds: f64) -> Self {
        let growth = (Self::MILLISECONDS / milliseconds.max(1.0)).clamp(0.5, 3.0);
        Self { work: ((work as f64 * growth) as usize).clamp(Self::START.work, Self::MOST) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_text_goes_out_once_unless_it_is_put_back() {
        let mut queue = Queue::new([8, 8, 8, 5_000, 0, 8]);
        assert_eq!(queue.take(45), Some(0..2));
        assert_eq!(queue.take(45), Some(2..3));
        queue.put_back(0..2);
        assert_eq!(queue.work_left(), 40 + 5_012 + 12 + 20);
        let rest: Vec<_> = std::iter::from_fn(|| queue.take(32)).collect();
        assert_eq!(rest, [0..1, 1..2, 3..4, 4..6]);
        assert_eq!(Queue::new([]).take(100), None);
    }

    #[test]
    fn shares_settle_at_what_a_worker_does_in_a_fifth_of_a_second() {
        let settled = |per_millisecond: f64| {
            (0..12).fold(Pace::START, |pace, _| Pace::after(pace.work, pace.work as f64 / per_millisecond)).work
        };
        assert_eq!([settled(0.1), settled(64.0), settled(1e6)], [1_000, 12_800, 120_000]);
    }
}
