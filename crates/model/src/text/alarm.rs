//! A net under the network: phrases that bring help forward whatever a passage scores. They never raise a flag.

use std::sync::LazyLock;

static PHRASES: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("alarm_phrases.txt").lines().filter(|line| !line.starts_with("# ")).collect());

/// The stem of "suicide" in many languages. In covered text the network judges it, since news and film titles hold it too.
const INTERNATIONAL: &str = "suicid";

pub fn names_self_harm(normal: &str, covered: bool) -> bool {
    PHRASES.iter().any(|phrase| normal.contains(phrase)) || (!covered && normal.contains(INTERNATIONAL))
}
