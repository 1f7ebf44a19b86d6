//! Differential tests of `Splitter` against the `csv` crate, over a range of chunk sizes.

use forecheck_schema::Result;
use proptest::prelude::*;

use super::{Batch, ChunkStream, Splitter};

type Records = Vec<(u32, Vec<Vec<u8>>)>;

fn split_with_splitter(text: &str, chunk_size: usize) -> Result<Records> {
    let mut stream = ChunkStream::new(chunk_size);
    let (mut splitter, mut batch) = (Splitter::new(b','), Batch::default());
    let mut records = Records::new();
    for chunk in text.as_bytes().chunks(7).map(Some).chain([None]) {
        match chunk {
            Some(chunk) => stream.push(chunk),
            None => stream.close(),
        }
        while stream.read_next_batch(&mut splitter, &mut batch)? {
            let cells = |record| batch.iter_cells(record).map(<[u8]>::to_vec).collect();
            records.extend(batch.records.iter().map(|record| (record.line, cells(record))));
        }
    }
    records.retain(|(_, cells)| cells != &[b""]);
    Ok(records)
}

/// The crate's line numbers are incorrect with CR terminators, so they are derived from its byte offsets.
fn split_with_csv_crate(text: &str) -> Records {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).from_reader(text.as_bytes());
    let records = reader.into_byte_records().map(|record| {
        let record = record.unwrap();
        let rest =
            text[record.position().unwrap().byte() as usize..].trim_start_matches(['\r', '\n']);
        let before = text[..text.len() - rest.len()].replace("\r\n", "\n");
        let line = 1 + before.matches(['\r', '\n']).count() as u32;
        (line, record.iter().map(<[u8]>::to_vec).collect())
    });
    records.filter(|(_, cells): &(u32, Vec<_>)| cells != &[b""]).collect()
}

proptest! {
    #[test]
    fn well_formed_text_matches_csv_crate(
        text in r#"((|[a1é][a1 "]{0,20}|"([a1, \r\n]|""){0,9}"|"a{250,300}""")(,|,|\n|\r\n|\r)){0,40}a?"#,
        chunk_size in 1..200usize,
    ) {
        prop_assert_eq!(split_with_splitter(&text, chunk_size).unwrap(), split_with_csv_crate(&text));
    }

    #[test]
    fn unquoted_text_matches_csv_crate(text in "[a,\\r\\n]{0,400}", chunk_size in 1..400usize) {
        prop_assert_eq!(split_with_splitter(&text, chunk_size).unwrap(), split_with_csv_crate(&text));
    }

    #[test]
    fn arbitrary_text_matches_csv_crate_or_gives_quote_error(
        text in r#"[aab,,"\r\n]{0,150}"#,
        chunk_size in 1..200usize,
    ) {
        match split_with_splitter(&text, chunk_size) {
            Ok(records) => prop_assert_eq!(records, split_with_csv_crate(&text)),
            Err(error) => {
                prop_assert!(error.to_string().contains("quotation mark"));
                prop_assert_eq!(Err(error), split_with_splitter(&text, 4096));
            }
        }
    }
}
