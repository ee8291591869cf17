//! Lists a folder, and keeps the output of slow steps.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;
use xshell::Shell;

/// The paths from `folder` of every file under it, in order.
pub fn under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries: Vec<_> = WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let files = entries.iter().filter(|entry| entry.file_type().is_file());
    files.map(|file| Ok(file.path().strip_prefix(folder)?.to_owned())).collect()
}

/// Has `make` fill `folder`, unless it holds what was made from the same `input`.
pub fn make_once(sh: &Shell, folder: &Path, input: &[u8], make: impl FnOnce() -> Result<()>) -> Result<()> {
    let made_from = folder.join("input");
    if !sh.read_binary_file(&made_from).is_ok_and(|earlier| earlier == input) {
        // So that a step which is stopped cannot pass for the earlier one.
        sh.remove_path(&made_from)?;
        make()?;
        sh.write_file(made_from, input)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_step_runs_again_after_a_change_or_a_failure() -> anyhow::Result<()> {
        let sh = xshell::Shell::new()?;
        let folder = sh.create_temp_dir()?;
        let ran = [("a", true), ("a", true), ("b", false), ("a", true), ("a", true)].map(|(input, works)| {
            let mut ran = false;
            let result = super::make_once(&sh, folder.path(), input.as_bytes(), || {
                ran = true;
                anyhow::ensure!(works);
                Ok(())
            });
            assert_eq!(result.is_ok(), works);
            ran
        });
        assert_eq!(ran, [true, false, true, true, false]);
        Ok(())
    }
}
