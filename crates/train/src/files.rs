//! Writes what a later run will trust.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use crate::{Error, error::InFile};

/// A run that is killed while it writes leaves the earlier file, or none, and never half of one.
///
/// A folder's writers take turns at one partial file, so the next write clears away what a killed one left.
pub fn write_whole(path: &Path, mut contents: impl Read) -> Result<(), Error> {
    let mut write = || {
        let turn = File::create(path.with_file_name(".lock"))?;
        turn.lock()?;
        let partial = path.with_file_name(".partial");
        io::copy(&mut contents, &mut File::create(&partial)?)?;
        fs::rename(partial, path)
    };
    write().in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }

    #[test]
    fn a_write_that_stops_keeps_the_earlier_file_and_later_ones_leave_nothing_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: u8| folder.path().join(name.to_string());
        write_whole(&path(0), &[0; 1000][..]).unwrap();
        assert!(write_whole(&path(0), [9; 5000].chain(Broken)).is_err());
        std::thread::scope(|scope| {
            for name in 1..8 {
                scope.spawn(move || write_whole(&path(name), &[name; 1000][..]).unwrap());
            }
        });
        assert!((0..8).all(|name| fs::read(path(name)).unwrap() == [name; 1000]));
        let sizes = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
        assert_eq!(sizes.sum::<u64>(), 8000);
    }
}
