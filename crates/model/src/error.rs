#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the model file {file} is damaged or incomplete: {cause}")]
    Damaged { file: &'static str, cause: String },
    #[error("this network cannot be run: {0}")]
    Unsupported(String),
    #[error("the tokenizer failed: {0}")]
    Tokenizer(#[from] tokenizers::Error),
    #[error("the device failed: {0}")]
    Device(String),
    #[error("the device gave a wrong answer to a known question")]
    WrongAnswer,
}

impl Error {
    pub(crate) fn damaged(file: &'static str, cause: impl ToString) -> Self {
        Self::Damaged { file, cause: cause.to_string() }
    }
}
