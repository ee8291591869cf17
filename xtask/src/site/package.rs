//! What makes the site an npm package: `tala.js`, its types, `package.json` and the example pages.

use anyhow::{Context, Result};

use super::{Site, fill};
use crate::engine::SHIPPED;

/// The engine's data files that only the page reads.
const PAGE_MODELS: [&str; 3] = ["figures", "pattern", "text"];

/// `page` is `index.html`, whose crisis lines the example shows.
pub fn write(site: &Site, page: &str) -> Result<()> {
    let (sh, engine) = (&site.tools.sh, &site.engine);
    for file in ["crates/worker/tala.d.ts", "www/package/README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        sh.copy_file(file, &site.folder)?;
    }
    let page_modules = SHIPPED.iter().filter(|module| !["client", "screen"].contains(&module.binary));
    let files = site.engine_files(&Vec::from_iter(page_modules.map(|module| module.name).chain(PAGE_MODELS)))?;

    // Bundlers copy a file whose URL is spelt out in this form.
    let url = |file| format!("  \"{file}\": new URL(\"./{engine}/{file}\", import.meta.url),\n");
    let urls = String::from_iter(files.iter().filter(|file| *file != "client.js").map(url));
    let module = fill(&sh.read_file("crates/worker/tala.js")?, "__ENGINE__", engine)?;
    site.write("tala.js", &fill(&module, "__FILES__", &format!("{{\n{urls}}}"))?)?;

    let paths = Vec::from_iter(files.iter().map(|file| format!("{engine}/{file}")));
    let manifest = fill(&sh.read_file("www/package/package.json")?, "__VERSION__", env!("CARGO_PKG_VERSION"))?;
    site.write("package.json", &fill(&manifest, "__FILES__", &paths.join(r#"", ""#))?)?;

    site.copy_in("www/package/example", "example")?;
    let (start, end) = page.find("<footer").zip(page.find("</footer>")).context("index.html has no footer")?;
    let lines = format!("{}</footer>", &page[start..end]);
    site.write("example/module.html", &fill(&site.read("example/module.html")?, "<!-- __CRISIS_LINES__ -->", &lines)?)
}
