//! A review in a file that only its passphrase opens: JSON, encrypted with [age](https://age-encryption.org).

mod v1;

use std::io::Read;

use age::{DecryptError, Decryptor, scrypt, secrecy::SecretString};
use serde::{Deserialize, Serialize};
use tala_core::review::{MAX_SAVED_BYTES, MIN_PASSPHRASE, Review, SavedError};
use unicode_normalization::UnicodeNormalization;

/// The format that [`save`] writes.
pub const FORMAT: u32 = 1;
/// scrypt takes 2^n KiB of memory, here 128 MiB. age's own choice follows the speed of the machine that saves, which
/// could make a file that a phone cannot open.
const WORK_FACTOR: u8 = 17;
/// What the `age` command uses, so that a file given a new passphrase there still opens.
const MAX_WORK_FACTOR: u8 = 18;
const AGE_MAGIC: &[u8] = b"age-encryption.org/";

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    /// The format's version.
    tala_review: u32,
    review: T,
}

pub fn save(review: &Review, passphrase: &str) -> Result<Vec<u8>, SavedError> {
    let passphrase = as_typed_anywhere(passphrase);
    if review.client.trim().is_empty() {
        return Err(SavedError::NoClientCode);
    }
    if passphrase.chars().count() < MIN_PASSPHRASE {
        return Err(SavedError::ShortPassphrase);
    }
    let envelope = Envelope { tala_review: FORMAT, review: v1::Review::from(review) };
    let json = serde_json::to_vec(&envelope).expect("the format is plain data");
    let mut recipient = scrypt::Recipient::new(SecretString::from(passphrase));
    recipient.set_work_factor(WORK_FACTOR);
    let file = age::encrypt(&recipient, &json).expect("one passphrase, into memory");
    if file.len() > MAX_SAVED_BYTES { Err(SavedError::TooLarge) } else { Ok(file) }
}

/// Gives the review as it was saved, but for its receipts' files, authors and notices.
pub fn open(file: &[u8], passphrase: &str) -> Result<Review, SavedError> {
    if !file.starts_with(AGE_MAGIC) {
        return Err(if AGE_MAGIC.starts_with(file) { SavedError::Damaged } else { SavedError::NotAReview });
    }
    if file.len() > MAX_SAVED_BYTES {
        return Err(SavedError::TooLarge);
    }
    let mut identity = scrypt::Identity::new(SecretString::from(as_typed_anywhere(passphrase)));
    identity.set_max_work_factor(MAX_WORK_FACTOR);
    let decryptor = Decryptor::new_buffered(file).map_err(cause)?;
    let mut reader = decryptor.decrypt([&identity as _].into_iter()).map_err(cause)?;
    let mut json = Vec::with_capacity(file.len());
    reader.read_to_end(&mut json).map_err(|_| SavedError::Damaged)?;

    #[derive(Deserialize)]
    struct Version {
        tala_review: u32,
    }
    match serde_json::from_slice(&json).map_err(|_| SavedError::NotAReview)? {
        Version { tala_review: format } if format > FORMAT => Err(SavedError::Newer { format }),
        _ => {
            let envelope: Envelope<v1::Review> = serde_json::from_slice(&json).map_err(|_| SavedError::Damaged)?;
            envelope.review.try_into().map_err(|_| SavedError::Damaged)
        }
    }
}

/// Keyboards differ in how they compose "ñ", and a phone's adds a space after a word.
fn as_typed_anywhere(passphrase: &str) -> String {
    passphrase.trim().nfc().collect()
}

fn cause(error: DecryptError) -> SavedError {
    match error {
        DecryptError::DecryptionFailed => SavedError::WrongPassphrase,
        DecryptError::ExcessiveWork { .. } => SavedError::TooCostly,
        DecryptError::NoMatchingKeys | DecryptError::UnknownFormat => SavedError::NotAReview,
        _ => SavedError::Damaged,
    }
}
