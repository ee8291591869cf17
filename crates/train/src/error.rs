use std::path::{Path, PathBuf};

use crate::table;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", table::name(path))]
    File { path: PathBuf, cause: String },
    #[error("could not fetch {file} of {name} from Hugging Face ({cause}); check the name, or give a folder")]
    Fetch { name: String, file: String, cause: String },
    #[error("{0}")]
    Settings(String),
    #[error("the loss is no longer a number at step {0}; try a lower learning rate")]
    Diverged(usize),
    #[error(transparent)]
    Model(#[from] tala_model::Error),
    #[error(transparent)]
    Table(#[from] tala_core::import::Failure),
}

/// Names the file that a failure is about.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: ToString> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause: cause.to_string() })
    }
}
