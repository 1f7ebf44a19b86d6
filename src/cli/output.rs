//! Prevents output files from overwriting input files or each other.

use std::{fmt::Display, path::Path};

use forecheck_schema::{Error, ErrorKind, Result, format::quote_and_truncate};
use same_file::is_same_file;

/// Returns an error if a path in `output_paths` is also in `input_paths` or is repeated.
pub fn validate_output_paths(input_paths: &[&Path], output_paths: &[&Path]) -> Result<()> {
    for (index, &output_path) in output_paths.iter().enumerate() {
        let mut others = input_paths.iter().chain(&output_paths[..index]);
        if others
            .any(|&other| other == output_path || is_same_file(other, output_path).unwrap_or(false))
        {
            return Err(make_write_error(
                output_path,
                "this command already uses it for something else",
            ));
        }
    }
    Ok(())
}

pub fn make_write_error(path: &Path, reason: impl Display) -> Error {
    Error::new(
        ErrorKind::WriteFailed,
        format!("{} cannot be written: {reason}.", quote_and_truncate(&path.to_string_lossy())),
    )
}
