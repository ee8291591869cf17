//! Zips, tars, folders and loose files, each as a run of members.

use std::io::{self, Read, Seek, SeekFrom};

use tala_core::import::Fault;

use crate::bytes;
use crate::input::{Blocks, Input};

pub struct Member<'a> {
    pub reader: &'a mut dyn Read,
    /// The size once inflated, where that is known ahead, else 0.
    pub size: u64,
    pub packed: u64,
}

pub trait Visitor {
    /// Whether to open the member at `path`.
    fn wants(&mut self, path: &str) -> bool;

    /// An error here stops the walk.
    fn visit(&mut self, path: &str, member: Result<Member, Fault>) -> Result<(), Fault>;
}

pub enum Container<'a> {
    Zip(&'a Input),
    Tar(&'a Input),
    TarGz(&'a Input),
    /// Files that are not archives: a folder's, or a single loose one.
    Files(Vec<&'a Input>),
}

impl<'a> Container<'a> {
    /// Tells by content what kind of container one file is.
    pub fn of(input: &'a Input) -> Result<Self, Fault> {
        const OTHER_ARCHIVES: [&[u8]; 4] = [b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];
        let is_tar = |head: &[u8]| head.get(257..262) == Some(b"ustar");
        let mut file = input.open()?;
        let head = bytes::head(&mut file)?;
        file.rewind()?;
        Ok(match &head[..] {
            [] => return Err(Fault::Empty),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
                // Office files are zips too, and of them only a workbook can be read.
                let zip = open_zip(file)?;
                let is_office = ["[Content_Types].xml", "mimetype", "xl/workbook.xml"]
                    .map(|part| zip.index_for_name(part).is_some());
                match is_office {
                    [.., true] => Self::Files(vec![input]),
                    [false, false, _] => Self::Zip(input),
                    _ => return Err(Fault::Unknown),
                }
            }
            head if is_tar(head) => Self::Tar(input),
            head if head.starts_with(bytes::GZIP) && is_tar(&bytes::head(&mut bytes::gunzip(file))?) => {
                Self::TarGz(input)
            }
            head if head.starts_with(bytes::COMPOUND_FILE) => return Err(Fault::OldOrLockedOffice),
            head if OTHER_ARCHIVES.iter().any(|magic| head.starts_with(magic)) => return Err(Fault::OtherArchive),
            _ => Self::Files(vec![input]),
        })
    }

    /// Paths start with the name of the archive or the folder.
    pub fn walk(&self, visitor: &mut dyn Visitor) -> Result<(), Fault> {
        match self {
            Self::Zip(input) => walk_zip(input, visitor),
            Self::Tar(input) => {
                let file = input.open()?;
                let size = file.size;
                walk_tar(&input.name, tar::Archive::new(file).entries_with_seek()?, size, visitor)
            }
            Self::TarGz(input) => {
                walk_tar(&input.name, tar::Archive::new(bytes::gunzip(input.open()?)).entries()?, u64::MAX, visitor)
            }
            Self::Files(inputs) => inputs.iter().try_for_each(|input| walk_file(input, visitor)),
        }
    }
}

fn open_zip(mut file: Blocks) -> Result<zip::ZipArchive<Blocks>, Fault> {
    // The record that ends a zip, and the longest comment after it. If it is not there, the zip reader would search
    // back through gigabytes for it.
    const TAIL: u64 = 22 + 0xffff;
    file.seek(SeekFrom::Start(file.size.saturating_sub(TAIL)))?;
    if !bytes::read_all(&mut file)?.windows(4).any(|window| window == b"PK\x05\x06") {
        return Err(Fault::Truncated);
    }
    zip::ZipArchive::new(file).map_err(bytes::zip_fault)
}

fn walk_zip(input: &Input, visitor: &mut dyn Visitor) -> Result<(), Fault> {
    let mut zip = open_zip(input.open()?)?;
    for index in 0..zip.len() {
        let path = format!("{}/{}", input.name, zip.name_for_index(index).unwrap_or_default().replace('\\', "/"));
        if visitor.wants(&path) {
            match zip.by_index(index).map_err(bytes::zip_fault) {
                Ok(mut entry) => {
                    let (size, packed) = (entry.size(), entry.compressed_size());
                    // One byte more than the stated size reaches the end, where the checksum is tested.
                    let reader = &mut (&mut entry).take(size.saturating_add(1));
                    visitor.visit(&path, Ok(Member { reader, size, packed }))?;
                }
                Err(fault @ (Fault::Encrypted | Fault::OtherArchive)) => return Err(fault),
                Err(fault) => visitor.visit(&path, Err(fault))?,
            }
        }
    }
    Ok(())
}

/// `end` is the size of the tar. Seeking past it is no error, so a tar that is cut in its media would seem whole.
fn walk_tar<R: Read>(name: &str, entries: tar::Entries<R>, end: u64, visitor: &mut dyn Visitor) -> Result<(), Fault> {
    let fault = |error: io::Error| match Fault::from(error) {
        Fault::Unreadable(why) if why.contains("EOF") || why.contains("entire block") => Fault::Truncated,
        Fault::Unreadable(_) => Fault::Damaged,
        fault => fault,
    };
    for entry in entries {
        let mut entry = entry.map_err(fault)?;
        let size = entry.size();
        if entry.raw_file_position().saturating_add(size) > end {
            return Err(Fault::Truncated);
        }
        let path = format!("{name}/{}", String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./"));
        if entry.header().entry_type().is_file() && visitor.wants(&path) {
            visitor.visit(&path, Ok(Member { reader: &mut entry, size, packed: size }))?;
        }
    }
    Ok(())
}

fn walk_file(input: &Input, visitor: &mut dyn Visitor) -> Result<(), Fault> {
    if !visitor.wants(&input.name) {
        return Ok(());
    }
    let opened = input.open().map_err(Fault::from).and_then(|mut file| {
        let is_gzip = bytes::head(&mut file)?.starts_with(bytes::GZIP);
        file.rewind()?;
        Ok((file, is_gzip))
    });
    match opened {
        Ok((file, true)) => {
            visitor.visit(&input.name, Ok(Member { reader: &mut bytes::gunzip(file), size: 0, packed: 0 }))
        }
        Ok((mut file, false)) => {
            let size = file.size;
            visitor.visit(&input.name, Ok(Member { reader: &mut file, size, packed: size }))
        }
        Err(fault) => visitor.visit(&input.name, Err(fault)),
    }
}
