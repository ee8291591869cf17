//! The content security policy, as a meta tag, because static hosts send no headers.

use anyhow::Result;
use base64::prelude::*;
use regex_lite::Regex;
use sha2::{Digest, Sha256};

use super::fill;
use crate::tools::Tools;

/// For `index.html`: its own origin.
pub const HOSTED: &[&str] = &["'self'"];
/// For `tala.html`: nothing outside the file.
pub const SINGLE_FILE: &[&str] = &[];

/// Allows `origins`, and by their hashes the scripts and styles that are inline in `page`.
pub fn add(tools: &Tools, page: &str, origins: &[&str]) -> Result<String> {
    // The page shows the report in a frame, which inherits this policy.
    let mut styles = vec![hash(&tools.sh.read_file("crates/report/templates/report.css")?)];
    let mut scripts = vec!["'wasm-unsafe-eval'".to_owned()];
    let inline = Regex::new(r#"(?s)<script(?: type="module")?>(.*?)</script>|<style>(.*?)</style>"#)?;
    for element in inline.captures_iter(page) {
        scripts.extend(element.get(1).map(|script| hash(script.as_str())));
        styles.extend(element.get(2).map(|style| hash(style.as_str())));
    }

    let allow = |kind: &str, more: &[String]| {
        let sources = Vec::from_iter(origins.iter().copied().chain(more.iter().map(String::as_str)));
        format!("{kind}-src {}", if sources.is_empty() { "'none'".into() } else { sources.join(" ") })
    };
    let policy = [
        "default-src 'none'".into(),
        allow("script", &scripts),
        allow("style", &styles),
        allow("img", &["data:".into()]),
        allow("worker", &["blob:".into()]),
        allow("connect", &[]),
        allow("manifest", &[]),
        "frame-src blob:; base-uri 'none'; form-action 'none'".into(),
    ];
    let (charset, policy) = (r#"<meta charset="utf-8">"#, policy.join("; "));
    fill(page, charset, &format!("{charset}\n    <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">"))
}

/// Browsers hash an element's text as it is parsed, which is without carriage returns.
fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n"))))
}
