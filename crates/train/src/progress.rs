//! The progress bar of every long job. It shows on standard error, and only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(name: &str, length: usize) -> ProgressBar {
    let template = "{prefix:>10} {wide_bar} {pos}/{len}, {eta} left {msg}";
    let style = ProgressStyle::with_template(template).expect("a valid template");
    ProgressBar::new(length as u64).with_style(style).with_prefix(name.to_owned())
}
