use std::io::{Cursor, Read, Write};

use flate2::{Compression, write::GzEncoder};
use forecheck_unpack::unpack;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

type NamedPart = (String, Vec<u8>);

const TABLE_CSV: &[u8] = b"p,y\n0.7,1\n";

fn build_zip(members: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn unpack_parts(bytes: Vec<u8>) -> Result<Vec<NamedPart>, Box<dyn std::error::Error>> {
    let read_part = |part: forecheck_unpack::Part| {
        let mut text = Vec::new();
        part.open().read_to_end(&mut text)?;
        Ok((part.name, text))
    };
    unpack("f.csv.gz", bytes)?.into_iter().map(read_part).collect()
}

fn get_unpack_error(bytes: Vec<u8>) -> String {
    unpack_parts(bytes).unwrap_err().to_string()
}

/// Returns the workbook fixture with the cells of its first sheet replaced by `rows`.
fn build_workbook(rows: &str) -> Vec<u8> {
    let mut workbook =
        zip::ZipArchive::new(Cursor::new(include_bytes!("../../../tests/fixtures/book.xlsx")))
            .unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..workbook.len() {
        let member = workbook.by_index(index).unwrap();
        if member.name_raw() != b"xl/worksheets/sheet1.xml" {
            writer.raw_copy_file(member).unwrap();
        }
    }
    writer.start_file("xl/worksheets/sheet1.xml", SimpleFileOptions::default()).unwrap();
    write!(writer, "<worksheet><sheetData>{rows}</sheetData></worksheet>").unwrap();
    writer.finish().unwrap().into_inner()
}

#[test]
fn archive_yields_only_table_members() {
    let members = [
        ("README.txt", TABLE_CSV),
        ("__MACOSX/data/._a.csv", TABLE_CSV),
        ("chart.png", TABLE_CSV),
        ("empty.csv", b""),
        ("data/a.csv", TABLE_CSV),
        ("b.csv.gz", &compress_gzip(TABLE_CSV)),
    ];
    let expected = ["data/a.csv", "b.csv"].map(|name| (name.to_owned(), TABLE_CSV.to_vec()));
    assert_eq!(unpack_parts(build_zip(&members, CompressionMethod::DEFLATE)).unwrap(), expected);
    assert!(
        get_unpack_error(build_zip(&members[..4], CompressionMethod::DEFLATE)).contains("no table")
    );
}

#[test]
fn all_gzip_members_are_read() {
    let parts =
        unpack_parts([compress_gzip(&TABLE_CSV[..4]), compress_gzip(&TABLE_CSV[4..])].concat())
            .unwrap();
    assert_eq!(parts, [("f.csv".to_owned(), TABLE_CSV.to_vec())]);
}

#[test]
fn corrupt_archive_is_rejected() {
    let mut archive = build_zip(&[("a.csv", TABLE_CSV)], CompressionMethod::STORE);
    let digit_offset = archive.array_windows().position(|window| window == b"0.7").unwrap() + 2;
    archive[digit_offset] = b'8';
    assert!(get_unpack_error(archive).contains("checksum"));
    let compressed = compress_gzip(TABLE_CSV);
    assert!(unpack_parts(compressed[..compressed.len() - 5].to_vec()).is_err());
}

#[test]
fn limit_errors_state_the_limit() {
    assert!(
        get_unpack_error(compress_gzip(&compress_gzip(&compress_gzip(&compress_gzip(TABLE_CSV)))))
            .contains("inside each other")
    );
    let format_wide_row = |row| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#);
    assert!(
        get_unpack_error(build_workbook(&(1..4000).map(format_wide_row).collect::<String>()))
            .contains("million cells")
    );
}

#[test]
fn three_decimal_numbers_get_trailing_zero() {
    let workbook = build_workbook(r#"<row r="2"><c r="B2"><v>1.234</v></c></row>"#);
    assert_eq!(unpack_parts(workbook).unwrap()[0].1, b"\n,1.2340");
}

#[test]
fn hidden_directories_and_documents_are_skipped() {
    let git_objects: Vec<String> =
        (0..1_500).map(|index| format!("repo/.git/objects/{index}")).collect();
    let skipped =
        ["a/.ipynb_checkpoints/p.csv", "LICENSE-MIT", "docs/licence.txt", "readme_first.txt"];
    let expected =
        ["./license_renewal_forecasts.csv", "license_renewals.txt", "changelog.csv", "p.jsonl"];
    let names = git_objects.iter().map(String::as_str).chain(skipped).chain(expected);
    let members: Vec<_> = names.map(|name| (name, TABLE_CSV)).collect();
    let parts = unpack_parts(build_zip(&members, CompressionMethod::STORE)).unwrap();
    assert_eq!(parts.iter().map(|(name, _)| name).collect::<Vec<_>>(), expected);
}

#[test]
fn highly_compressible_files_are_rejected() {
    let megabyte = compress_gzip(&vec![b'0'; 1_000_000]);
    assert!(get_unpack_error(megabyte.repeat(150)).contains("MB when unpacked"));
    let build_package = |name, content: &[u8]| {
        build_zip(&[("xl/workbook.xml", b""), (name, content)], CompressionMethod::DEFLATE)
    };
    let strings = build_package("xl/sharedStrings.xml", &b"<si/>".repeat(21_000_000));
    assert!(get_unpack_error(strings).contains("100 MB when unpacked"));
    assert!(
        get_unpack_error(build_package("xl/styles.xml", &b"<xf/>".repeat(500_000)))
            .contains("2 MB of styles")
    );
}

#[test]
fn repeated_ods_cells_are_rejected_before_they_are_expanded() {
    let get_error = |row_count, column_count, text: &str| {
        let content = format!(
            r#"<table:table table:name="S"><table:table-row table:number-rows-repeated="{row_count}">
            <table:table-cell table:number-columns-repeated="{column_count}" office:value-type="string">
            <text:p>{text}</text:p></table:table-cell></table:table-row></table:table>"#
        );
        let members: [(_, &[u8]); 2] = [
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
            ("content.xml", content.as_bytes()),
        ];
        get_unpack_error(build_zip(&members, CompressionMethod::DEFLATE))
    };
    assert!(get_error(1_000_000, 95, "a").contains("5 million cells"));
    assert!(get_error(1_000, 1_000, &"a".repeat(30_000)).contains("100 MB"));
}

#[test]
fn merged_cell_is_repeated_across_columns_only_in_a_row_of_data() {
    let rows = r#"<row r="1"><c r="A1" t="str"><v>Title</v></c></row>
        <row r="2"><c r="A2"><v>0.5</v></c><c r="B2"><v>9</v></c><c r="C2"><v>1</v></c></row></sheetData>
        <mergeCells><mergeCell ref="A1:C1"/><mergeCell ref="A2:B1048576"/></mergeCells><sheetData>"#;
    assert_eq!(unpack_parts(build_workbook(rows)).unwrap()[0].1, b"\"Title\",,\n0.5,0.5,1");
}

#[test]
fn formula_without_a_saved_result_is_rejected() {
    let workbook = build_workbook(r#"<row r="2"><c r="B2"><f>1+1</f><v/></c></row>"#);
    assert!(get_unpack_error(workbook).contains("never calculated"));
}
