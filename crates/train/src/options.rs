//! What `tala train` can be told.

use std::path::PathBuf;

/// Train a model, quantize it, and write it with its manifest and model card
#[derive(Clone, Debug, clap::Args)]
pub struct Recipe {
    /// Labelled examples: JSON Lines or CSV with `text` and `symptoms`
    #[arg(required = true, value_name = "FILE")]
    pub data: Vec<PathBuf>,
    /// Text without labels, for the teacher to score
    #[arg(long, value_name = "FILE")]
    pub unlabelled: Vec<PathBuf>,
    /// Labels by `id`, for unlabelled text or in place of an example's own
    #[arg(long, value_name = "FILE")]
    pub labels: Vec<PathBuf>,
    /// A teacher's scores by `id`. Without it, the whole base model is trained as the teacher
    #[arg(long, value_name = "FILE")]
    pub teacher_scores: Option<PathBuf>,
    /// Labelled examples that set the thresholds [default: a tenth of the authors, held out]
    #[arg(long, value_name = "FILE")]
    pub tune: Vec<PathBuf>,
    /// Labelled examples whose figures go in the model card. The page and the report show the first file's
    #[arg(long, value_name = "FILE")]
    pub report: Vec<PathBuf>,
    /// Markdown about the data, its terms and the known failures, for the model card
    #[arg(long, value_name = "FILE")]
    pub notes: Option<PathBuf>,
    /// An uncased BERT: its name on Hugging Face, or a folder
    #[arg(long, default_value = "sentence-transformers/all-MiniLM-L6-v2")]
    pub base: String,
    /// The base model's layers to keep. Keeping all of them needs no teacher
    #[arg(long, value_delimiter = ',', default_value = "0,2,4")]
    pub layers: Vec<usize>,
    #[arg(long, default_value_t = 4, value_parser = positive)]
    pub epochs: usize,
    #[arg(long, default_value_t = 2e-4)]
    pub learning_rate: f64,
    #[arg(long, default_value_t = 4, value_parser = positive)]
    pub teacher_epochs: usize,
    #[arg(long, default_value_t = 1.5e-4)]
    pub teacher_learning_rate: f64,
    /// A larger BERT with the base's vocabulary, to reread the passages that leave doubt [default: no second look]
    #[arg(long, value_name = "BASE")]
    pub second_look: Option<String>,
    /// Its layers to keep [default: all]
    #[arg(long, value_delimiter = ',', requires = "second_look")]
    pub second_look_layers: Vec<usize>,
    #[arg(long, default_value_t = 2, value_parser = positive, requires = "second_look")]
    pub second_look_epochs: usize,
    #[arg(long, default_value_t = 1.5e-4, requires = "second_look")]
    pub second_look_learning_rate: f64,
    #[arg(long, default_value_t = 96, value_parser = positive)]
    pub batch_size: usize,
    /// The most tokens in the vocabulary
    #[arg(long, default_value_t = 15_500)]
    pub vocabulary: usize,
    /// The most frequent words and emoji to give a token of their own
    #[arg(long, default_value_t = 3_500)]
    pub added_words: usize,
    /// A table of `words` that the base model does not know, and their English `meaning`, which their tokens start from
    #[arg(long, value_name = "FILE")]
    pub glosses: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Where the quantized model goes
    #[arg(long, default_value = "models", value_name = "FOLDER")]
    pub out: PathBuf,
    /// Where the base model, checkpoints and the float model go. The same command resumes from here
    #[arg(long, default_value = "runs", value_name = "FOLDER")]
    pub work: PathBuf,
}

fn positive(text: &str) -> Result<usize, std::num::ParseIntError> {
    text.parse().map(std::num::NonZeroUsize::get)
}
