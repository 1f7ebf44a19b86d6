//! Dictionary-encodes a leaf column as text, formatting each distinct value once.

use forecheck_numerics::column::dictionary::{DictionaryBuilder, DictionaryEntries};
use hashbrown::HashMap;

use crate::value::{ValueType, WriteJson};

/// Beyond this many values, the cache outgrows the CPU's, and further ones are rarely repeated.
const MAX_CACHED_VALUE_COUNT: usize = 100_000;

pub struct EncodedColumn {
    pub name: String,
    pub entries: DictionaryEntries,
    /// Each row's index into `entries`.
    pub codes: Vec<u32>,
}

#[derive(Default)]
pub struct ColumnEncoder {
    dictionary: DictionaryBuilder,
    pub codes: Vec<u32>,
    codes_by_bits: HashMap<u64, u32>,
    json: Vec<u8>,
    /// The length of the text values added, including repeats, which an export would expand.
    pub byte_count: usize,
}

impl ColumnEncoder {
    /// Appends a row for each of `values`.
    #[inline(never)]
    pub fn add_values<T: WriteJson + PartialEq>(&mut self, values: &[T], value_type: ValueType) {
        let mut previous: Option<(&T, u32)> = None;
        for value in values {
            let bits = value.to_bit_pattern();
            let code = match previous {
                Some((other, code)) if value == other && bits == other.to_bit_pattern() => code,
                _ => match bits.and_then(|bits| self.codes_by_bits.get(&bits)) {
                    Some(&code) => code,
                    None => self.intern_value(value, value_type),
                },
            };
            if bits.is_none() {
                self.byte_count =
                    self.byte_count.saturating_add(self.dictionary.get_entry(code).len());
            }
            previous = Some((value, code));
            self.codes.push(code);
        }
    }

    pub fn add_null(&mut self) {
        self.codes.push(self.dictionary.intern_cell(b""));
    }

    pub fn into_column(self, name: &str) -> EncodedColumn {
        EncodedColumn {
            name: name.to_owned(),
            entries: self.dictionary.into_parts().0,
            codes: self.codes,
        }
    }

    /// The cell is what the JSON reader makes of the value, so that flat and nested files agree.
    fn intern_value(&mut self, value: &dyn WriteJson, value_type: ValueType) -> u32 {
        self.json.clear();
        value.write_json(value_type, &mut self.json);
        let code = match &self.json[..] {
            b"null" => self.dictionary.intern_cell(b""),
            [b'"', text @ .., b'"'] if !text.contains(&b'\\') => self.dictionary.intern_cell(text),
            json @ [b'"', ..] => {
                let text: String =
                    serde_json::from_slice(json).expect("`write_json` writes valid JSON");
                self.dictionary.intern_cell(text.as_bytes())
            }
            json => self.dictionary.intern_cell(json),
        };
        if self.codes_by_bits.len() < MAX_CACHED_VALUE_COUNT {
            self.codes_by_bits.extend(value.to_bit_pattern().map(|bits| (bits, code)));
        }
        code
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::RawValue;

    use crate::ParquetDecoder;

    #[test]
    fn encoded_columns_equal_the_rows_written_as_json() {
        for name in ["types", "int96", "table-zstd"] {
            let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/formats");
            let bytes = std::fs::read(format!("{directory}/{name}.parquet")).unwrap();
            let mut decoder = ParquetDecoder::new(bytes).unwrap();
            let text = String::from_utf8(decoder.read_chunk().unwrap()).unwrap();
            let rows: Vec<Vec<&RawValue>> =
                text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
            for index in 0..rows[0].len() {
                let column = decoder.read_column().unwrap().unwrap();
                let cells = column.codes.iter().map(|&code| column.entries.get(code).to_vec());
                let expected = rows.iter().map(|row| row[index].get()).map(|json| {
                    let text = serde_json::from_str::<Option<String>>(json);
                    text.map_or(json.to_owned(), Option::unwrap_or_default).into_bytes()
                });
                assert_eq!(Vec::from_iter(cells), Vec::from_iter(expected), "{name} {index}");
            }
        }
    }
}
