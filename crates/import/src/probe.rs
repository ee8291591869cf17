//! What is known of a file before it is read: its name and how it starts.

use std::collections::HashSet;

use crate::json::{self, Step};
use crate::table;

pub struct Probe {
    /// In lower case, with no `.gz`.
    pub path: String,
    pub bytes: Vec<u8>,
    /// The bytes as text, with no leading space.
    pub text: String,
    /// The JSON paths that occur in the text.
    keys: HashSet<String>,
}

impl Probe {
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        // Formats are told apart by their ASCII, so no encoding need be detected.
        let text = encoding_rs::UTF_8.decode(&bytes).0.trim_start().to_owned();
        let mut keys = HashSet::new();
        if table::is_json(&text) {
            let mut note = |path: &str| {
                if !keys.contains(path) {
                    keys.insert(path.to_owned());
                }
                if path.matches('/').count() < 5 { Step::Enter } else { Step::Skip }
            };
            // The text stops in the middle of a value.
            _ = json::walk(&mut text.as_bytes(), &mut note, &mut |_| Ok(()));
        }
        Self { path: plain_path(path), bytes, text, keys }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    pub fn is_json(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn is_html(&self) -> bool {
        let start = self.text[..self.text.floor_char_boundary(200)].to_ascii_lowercase();
        start.starts_with('<') && ["<html", "<!doctype html", "<div", "<body"].iter().any(|tag| start.contains(tag))
    }

    /// Whether this is text as a person would type it, and not binary or markup.
    pub fn is_prose(&self) -> bool {
        let is_binary = |character: &char| character.is_ascii_control() && !character.is_ascii_whitespace();
        let is_markup = self.is_html() || ["%PDF", "{\\rtf", "<?xml"].iter().any(|start| self.text.starts_with(start));
        !is_markup && self.text.chars().filter(is_binary).count() * 25 <= self.bytes.len()
    }

    /// Whether a JSON path occurs, written as in [`json::Step`].
    pub fn has(&self, path: &str) -> bool {
        self.keys.contains(path)
    }

    pub fn has_any(&self, paths: &[&str]) -> bool {
        paths.iter().any(|path| self.has(path))
    }

    /// The cells of each of the first lines, near enough to tell a header by.
    pub fn top_lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let lines = self.text.split(['\n', '\r']).filter(|line| !line.is_empty() && !self.is_json());
        lines.take(8).map(|line| line.split([',', ';', '\t', '|']).collect())
    }

    pub fn has_columns(&self, names: &[&str]) -> bool {
        self.top_lines().any(|cells| names.iter().all(|name| cells.iter().any(|cell| table::same_name(cell, name))))
    }
}

pub fn plain_path(path: &str) -> String {
    path.to_lowercase().trim_end_matches(".gz").to_owned()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}
