//! `tala.html`: the page with everything that it loads inside it. Its other side is `www/single-file.js`.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use base64::prelude::*;
use flate2::{Compression, write::GzEncoder};
use regex_lite::Regex;

use super::{Finish, Site, fill, policy};
use crate::files;

/// `page` is `index.html` as Trunk wrote it.
pub fn write(site: &Site, page: &str, finish: Finish) -> Result<()> {
    let wasm = site.page_files.iter().find(|file| file.ends_with("_bg.wasm")).context("Trunk wrote no wasm")?;
    let glue = site.read(&wasm.replace("_bg.wasm", ".js"))?;
    ensure!(!glue.lines().any(|line| line.starts_with("import ")), "tala.html cannot load JavaScript snippets");
    let start = element("script", r#" type="module""#, &(glue + &site.tools.sh.read_file("www/single-file.js")?))?;
    let page = fill(&inline(site, page)?, "</body>", &format!("{start}</body>"))?;
    let page = policy::add(site.tools, &page, policy::SINGLE_FILE)?;

    // They come last, so that the crisis lines show while the rest is still being read.
    let mut blocks = block("page.wasm", &packed(site, wasm, "page.wasm", finish)?)?;
    for file in site.engine_files(&["client"])? {
        let path = format!("{}/{file}", site.engine);
        let text = if file.ends_with(".js") { site.read(&path)? } else { packed(site, &path, &file, finish)? };
        blocks += &block(&file, &text)?;
    }
    site.write("tala.html", &fill(&page, "</body>", &format!("{blocks}</body>"))?)
}

/// Puts the styles, the icon and the blocking scripts in place of their tags, and drops what else is for a host.
fn inline(site: &Site, page: &str) -> Result<String> {
    let tags = Regex::new(r#"(?s)<link [^>]*>|<script[^>]*>.*?</script>|<meta name="tala-[^>]*>"#)?;
    let address = Regex::new(r#" (?:href|src)="([^"]+)""#)?;
    let mut inlined = page.to_owned();
    for tag in tags.find_iter(page).map(|tag| tag.as_str()) {
        let text = || site.read(&address.captures(tag).with_context(|| format!("{tag} names no file"))?[1]);
        let replacement = if tag.contains(r#"rel="stylesheet""#) {
            element("style", "", &text()?)?
        } else if tag.contains(r#"rel="icon""#) {
            format!(r#"<link rel="icon" href="data:image/svg+xml;base64,{}">"#, BASE64_STANDARD.encode(text()?))
        } else if tag.starts_with("<script src=") && !tag.contains(" defer") {
            element("script", "", &text()?)?
        } else {
            String::new()
        };
        inlined = inlined.replace(tag, &replacement);
    }
    Ok(inlined)
}

fn block(file: &str, text: &str) -> Result<String> {
    element("script", &format!(r#" type="text/plain" data-file="{file}""#), text)
}

fn element(name: &str, attributes: &str, text: &str) -> Result<String> {
    let ends_early = text.contains('<') && (text.contains(&format!("</{name}")) || text.contains("<!--"));
    ensure!(!ends_early, "<{name}{attributes}> would hold markup that ends it");
    Ok(format!("<{name}{attributes}>{text}</{name}>\n"))
}

/// A file of the site as gzip in Base64.
fn packed(site: &Site, path: &str, name: &str, finish: Finish) -> Result<String> {
    let sh = &site.tools.sh;
    let bytes = sh.read_binary_file(site.folder.join(path))?;
    let kept = site.tools.target.join("packed").join(format!("{name}-{finish:?}"));
    let output = kept.join("output");
    files::make_once(sh, &kept, &bytes, || {
        let level = if finish == Finish::Dist { Compression::default() } else { Compression::fast() };
        let mut gzip = GzEncoder::new(Vec::new(), level);
        gzip.write_all(&bytes)?;
        Ok(sh.write_file(&output, BASE64_STANDARD.encode(gzip.finish()?))?)
    })?;
    Ok(sh.read_file(output)?)
}
