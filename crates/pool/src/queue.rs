//! Which texts of a job are still to be handed out, and how many a worker should take.

/// What even an empty text costs, in characters.
const OVERHEAD: usize = 12;

pub struct Queue {
    /// Of each text, in characters.
    work: Vec<usize>,
    /// Indices of texts. The next to go out is last.
    waiting: Vec<usize>,
    work_left: usize,
}

impl Queue {
    pub fn new(mut lengths: Vec<usize>) -> Self {
        lengths.iter_mut().for_each(|length| *length += OVERHEAD);
        Self { waiting: (0..lengths.len()).rev().collect(), work_left: lengths.iter().sum(), work: lengths }
    }

    pub fn work(&self, texts: &[usize]) -> usize {
        texts.iter().map(|&text| self.work[text]).sum()
    }

    pub fn work_left(&self) -> usize {
        self.work_left
    }

    /// The next texts that come to at most `most`, and always one.
    pub fn take(&mut self, most: usize) -> Option<Vec<usize>> {
        let mut texts = vec![self.waiting.pop()?];
        let mut work = self.work(&texts);
        while let Some(next) = self.waiting.pop_if(|next| work + self.work[*next] <= most) {
            work += self.work[next];
            texts.push(next);
        }
        self.work_left -= work;
        Some(texts)
    }

    /// Texts that a worker could not settle go out again first.
    pub fn put_back(&mut self, texts: &[usize]) {
        self.work_left += self.work(texts);
        self.waiting.extend(texts.iter().rev());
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
        let mut queue = Queue::new(vec![8, 8, 8, 5_000, 0, 8]);
        assert_eq!(queue.take(45), Some(vec![0, 1]));
        assert_eq!(queue.take(45), Some(vec![2]));
        queue.put_back(&[0, 2]);
        assert_eq!(queue.work_left(), 40 + 5_012 + 12 + 20);
        let rest: Vec<_> = std::iter::from_fn(|| queue.take(32)).collect();
        assert_eq!(rest, [vec![0], vec![2], vec![3], vec![4, 5]]);
        assert_eq!(queue.work_left(), 0);
        assert_eq!(Queue::new(vec![]).take(100), None);
    }

    #[test]
    fn shares_settle_at_what_a_worker_does_in_a_fifth_of_a_second() {
        let settled = |per_millisecond: f64| {
            (0..12).fold(Pace::START, |pace, _| Pace::after(pace.work, pace.work as f64 / per_millisecond)).work
        };
        assert_eq!([settled(0.1), settled(64.0), settled(1e6)], [1_000, 12_800, 120_000]);
    }
}
