//! `cargo xtask bench`

use anyhow::Result;
use xshell::cmd;

use crate::{
    serve,
    site::{self, Finish},
    tools::Tools,
};

pub fn run(tools: &Tools, arguments: &[String]) -> Result<()> {
    tools.npm_packages(".")?;
    tools.npm_packages("bench")?;
    tools.chromium()?;
    site::build(tools, Finish::Dist)?;
    let url = serve::in_background(&tools.sh.current_dir())?;
    Ok(cmd!(tools.sh, "node bench/run.js {arguments...}").env("TALA_ROOT_URL", url).run()?)
}
