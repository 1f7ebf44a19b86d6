//! `bindgen INPUT OUTPUT_DIRECTORY NAME`: the step that `wasm-bindgen-cli` performs, at a fraction of its build time.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output_directory, name] = arguments.as_slice() else {
        bail!("usage: bindgen INPUT OUTPUT_DIRECTORY NAME");
    };
    Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .out_name(name)
        .generate(output_directory)
}
