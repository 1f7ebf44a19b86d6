//! Opens the files that the command was given.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    fingerprint::{Fingerprint, Hasher},
    format::quote_and_truncate,
};
use forecheck_table::Files;
use indicatif::{ProgressBar, ProgressFinish};

/// Smaller files are read before a progress bar could be seen.
const PROGRESS_BAR_MIN_BYTES: u64 = 100_000_000;

pub fn read_spec(path: &Path) -> Result<Spec> {
    Spec::from_json(&fs::read_to_string(path).map_err(|error| make_open_error(path, &error))?)
}

#[derive(Default)]
pub struct Input {
    pub files: Files,
    /// Empty unless `needs_fingerprints` is set.
    pub fingerprints: Vec<Fingerprint>,
    needs_fingerprints: bool,
}

/// `join` is opened too, unless it is one of the `paths` or one of their sheets.
pub fn read_files(
    paths: &[PathBuf],
    join: Option<&str>,
    needs_fingerprints: bool,
) -> Result<Input> {
    let mut input = Input { needs_fingerprints, ..Input::default() };
    paths.iter().try_for_each(|path| input.open_path(path))?;
    let is_loaded = |join: &&str| {
        let is_join_path = |path: &PathBuf| {
            path == Path::new(join) || (path.ends_with(join) && !Path::new(join).exists())
        };
        paths.iter().any(is_join_path)
            || input.files.list_sheet_names().iter().any(|sheet| sheet == join)
    };
    if let Some(join) = join.filter(|join| !is_loaded(join)) {
        input.open_path(Path::new(join))?;
    }
    Ok(input)
}

impl Input {
    fn open_path(&mut self, path: &Path) -> Result<()> {
        self.add_path(path).map_err(|error| make_open_error(path, &error))?
    }

    fn add_path(&mut self, path: &Path) -> io::Result<Result<()>> {
        let name = path.to_string_lossy();
        if name == "-" {
            return Ok(self.add_stream("standard input", io::stdin(), None));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(self.add_stream(&name, file, None));
        }
        let progress_bar = if metadata.len() < PROGRESS_BAR_MIN_BYTES {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(metadata.len())
        };
        let stream = progress_bar.with_finish(ProgressFinish::AndClear).wrap_read(file);
        Ok(self.add_stream(&name, stream, Some(metadata.len())))
    }

    fn add_stream(&mut self, name: &str, stream: impl Read, size: Option<u64>) -> Result<()> {
        let mut reader =
            HashingReader { stream, hasher: self.needs_fingerprints.then(Hasher::new) };
        let result = self.files.add_stream(name, &mut reader, size);
        self.fingerprints.extend(reader.hasher.map(|hasher| hasher.into_fingerprint(name)));
        result
    }
}

/// Hashes a stream as it is parsed, since a pipe cannot be read twice.
struct HashingReader<R> {
    stream: R,
    hasher: Option<Hasher>,
}

impl<R: Read> Read for HashingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.stream.read(buffer)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.add_bytes(&buffer[..byte_count]);
        }
        Ok(byte_count)
    }
}

pub fn make_open_error(path: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorKind::ReadFailed,
        format!("{} cannot be opened: {error}.", quote_and_truncate(&path.to_string_lossy())),
    )
}
