//! Parses bytes into a `Table`: layout detection, cell splitting, and number and date parsing.

mod article;
mod cells;
mod column;
mod constants;
mod encoding;
mod file;
mod files;
mod formats;
pub mod formula;
mod join;
pub mod limits;
#[cfg(not(target_family = "wasm"))]
mod native;
mod stack;
mod stack_or_join;
mod table;
mod values;

pub use article::ArticleReader;
pub use column::Column;
pub use encoding::LegacyDecoder;
pub use file::{SheetGroup, SheetRole, build_unread_sheets_note};
pub use files::{Files, PartInfo};
pub use formats::reader::{Container, FileReader, MAGIC_BYTES, detect_container};
pub use table::{Table, make_names_unique};
pub use values::{
    DateColumn, DecimalSeparator, NumberColumn, NumberToken, OddsFormat, add_span, is_time_name,
    normalize_spelling, parse_date_literal, parse_list, parse_number, subtract_span,
};
