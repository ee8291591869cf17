//! What the page and the JavaScript module say to a screening worker.

use serde::{Deserialize, Serialize};

/// What runs the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Cpu,
    WebGpu,
}

/// The files of `models/` that screening needs, in the order that a worker is handed them.
pub const MODEL_FILES: [&str; 4] = ["manifest.json", "vocab.txt", "words.txt", "symptoms.safetensors"];

/// The weights of the larger network that rereads doubtful passages. A model need not have one.
pub const SECOND_LOOK_FILE: &str = "second-look.safetensors";
