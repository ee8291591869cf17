//! Writes what a later run will trust.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    process, thread,
};

use crate::{Error, error::InFile};

/// A run that is killed while it writes leaves the earlier file, or none, and never half of one.
pub fn write_whole(path: &Path, mut contents: impl Read) -> Result<(), Error> {
    let partial = path.with_extension(format!("{}-{:?}.partial", process::id(), thread::current().id()));
    File::create(&partial).and_then(|mut file| io::copy(&mut contents, &mut file)).in_file(path)?;
    fs::rename(&partial, path).in_file(path)
}
