//! The files handed to an import.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::rc::Rc;

trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// A named file, opened only if and when it is needed.
pub struct Input {
    pub(crate) name: String,
    open: Box<dyn Fn() -> io::Result<Box<dyn ReadSeek>>>,
}

impl Input {
    /// `name` is a bare file name, or for a file in a folder its path from that folder on: `export/data/tweets.js`.
    ///
    /// `open` may be called more than once. Its reader needs no buffer: it is asked for 64 KiB to 1 MiB at a time.
    pub fn new<R: Read + Seek + 'static>(name: impl Into<String>, open: impl Fn() -> io::Result<R> + 'static) -> Self {
        Self { name: name.into(), open: Box::new(move || Ok(Box::new(open()?))) }
    }

    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes: Rc<[u8]> = bytes.into().into();
        Self::new(name, move || Ok(Cursor::new(bytes.clone())))
    }

    pub(crate) fn open(&self) -> io::Result<Blocks> {
        let mut reader = (self.open)()?;
        let size = reader.seek(SeekFrom::End(0))?;
        Ok(Blocks { reader, size, position: 0, block: Vec::new(), block_start: 0 })
    }
}

/// A buffer that outlives a seek, as `BufReader`'s does not. In a browser every read of a file is a costly call.
pub struct Blocks {
    reader: Box<dyn ReadSeek>,
    pub size: u64,
    position: u64,
    block: Vec<u8>,
    block_start: u64,
}

impl Blocks {
    fn block_end(&self) -> u64 {
        self.block_start + self.block.len() as u64
    }

    /// Blocks are small after a jump, so that little media is fetched, and grow while the reading goes straight on.
    fn fill(&mut self) -> io::Result<()> {
        let wanted = if self.position == self.block_end() { 2 * self.block.len() as u64 } else { 0 };
        let length = wanted.clamp(64 << 10, 1 << 20).min(self.size - self.position);
        self.block_start = self.position;
        self.block.resize(length as usize, 0);
        let read =
            self.reader.seek(SeekFrom::Start(self.position)).and_then(|_| self.reader.read_exact(&mut self.block));
        read.inspect_err(|_| self.block.clear())
    }
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !(self.block_start..self.block_end()).contains(&self.position) {
            self.fill()?;
        }
        let length = (&self.block[(self.position - self.block_start) as usize..]).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Blocks {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
