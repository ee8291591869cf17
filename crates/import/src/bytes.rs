//! Bytes on their way to being text: limits, inflating and decoding.

use std::cell::Cell;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use tala_core::import::{Fault, MAX_INFLATION, MAX_TEXT_BYTES};

pub const GZIP: &[u8] = b"\x1f\x8b";
pub const ZIP: &[u8] = b"PK\x03\x04";
/// The container of `.xls` files, and of encrypted `.xlsx` files.
pub const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// The text that an import may still read.
pub struct Allowance(Cell<u64>);

impl Default for Allowance {
    fn default() -> Self {
        Self(Cell::new(MAX_TEXT_BYTES))
    }
}

impl Allowance {
    pub fn check(&self, bytes: u64) -> Result<(), Fault> {
        if bytes > self.0.get() { Err(Fault::TooMuchText) } else { Ok(()) }
    }

    pub fn spend(&self, bytes: u64) -> Result<(), Fault> {
        self.check(bytes)?;
        self.0.set(self.0.get() - bytes);
        Ok(())
    }

    pub fn meter(&self, reader: impl Read) -> impl Read {
        Watched { reader, on_read: |_: &_, bytes| self.spend(bytes) }
    }
}

struct Watched<R, F> {
    reader: R,
    on_read: F,
}

impl<R: Read, F: FnMut(&R, u64) -> Result<(), Fault>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        (self.on_read)(&self.reader, length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}

pub fn check_inflation(packed: u64, inflated: u64) -> Result<(), Fault> {
    const HARMLESS: u64 = 32 << 20;
    if inflated > HARMLESS && inflated / MAX_INFLATION > packed { Err(Fault::TooCompressed) } else { Ok(()) }
}

pub fn gunzip<R: Read>(packed: R) -> impl Read {
    let mut inflated = 0;
    Watched {
        // `Take` counts the packed bytes, downwards.
        reader: flate2::read::MultiGzDecoder::new(packed.take(u64::MAX)),
        on_read: move |decoder: &flate2::read::MultiGzDecoder<io::Take<R>>, bytes| {
            inflated += bytes;
            check_inflation(u64::MAX - decoder.get_ref().limit(), inflated)
        },
    }
}

/// The first bytes of a file, from which its format is told.
pub fn head(reader: &mut dyn Read) -> Result<Vec<u8>, Fault> {
    read_all(&mut reader.take(16 << 10))
}

pub fn read_all(reader: &mut dyn Read) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file that a person may have saved, in any encoding.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It reads only 12 MB a second, and learns nothing from ASCII.
    bytes.chunks(64).filter(|piece| !piece.is_ascii()).take(256).for_each(|piece| _ = detector.feed(piece, false));
    detector.guess(Some(b"ph"), Utf8Detection::Allow).decode(&bytes).0.into_owned()
}

/// A file that a platform wrote, as a stream of UTF-8 with no byte-order mark.
pub fn utf8(reader: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

pub fn zip_fault(error: zip::result::ZipError) -> Fault {
    use zip::result::ZipError;
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidPassword | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Fault::Encrypted,
        // The directory is the last thing in a zip, so a download that stops early has none.
        ZipError::InvalidArchive(why) if why.contains("EOCD") => Fault::Truncated,
        ZipError::InvalidArchive(_) | ZipError::FileNotFound => Fault::Damaged,
        _ => Fault::OtherArchive,
    }
}
