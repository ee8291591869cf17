//! One sort for every short list. Each kind of item that is sorted by itself adds its own code to the page's download.

/// The highest key first. Items with the same key keep their order.
pub(super) fn descending<T: Copy>(items: &[T], key: impl Fn(&T) -> i32) -> Vec<T> {
    // The key, reversed, lies above the item's place.
    let mut order = Vec::from_iter(items.iter().zip(0..).map(|(item, place)| i64::from(!key(item)) << 32 | place));
    order.sort_unstable();
    order.into_iter().map(|packed| items[packed as u32 as usize]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn is_stable_over_every_key() {
        let items = [(0, 'a'), (i32::MIN, 'b'), (i32::MAX, 'c'), (-1, 'd'), (0, 'e')];
        assert_eq!(String::from_iter(super::descending(&items, |item| item.0).iter().map(|item| item.1)), "caedb");
    }
}
