//! Invariants for any input: an input error, or a report that accounts for every row.

use forecheck::{Files, Report, Spec};

/// A column of each kind, with blanks.
pub const SAMPLE: &[u8] = b"game,date,team,p,odds,score,won
a,2024-01-01,Ash,0.6,1.5,3,1
a,2024-01-02,Ash,0.7,-150,3,1
b,2024-02-02,Elm,0,2.5,,0
c,,Oak,1,130,0,0
d,2025-03-31,,0.25,4,-1,1
";

pub fn check_invariants(bytes: &[u8], spec: Spec) {
    let mut files = Files::default();
    let spec = Spec { resamples: Some(100), ..spec };
    let analysis =
        files.add_text("file", None, bytes, None).and_then(|()| forecheck::analyze(&files, &spec));
    let Ok(report) = analysis else { return };
    let excluded_count: usize = report.rows.excluded.iter().map(|entry| entry.count).sum();
    assert_eq!(report.rows.scored + excluded_count, report.rows.read, "a row is not accounted for");
    // NaN and infinity would come back as null.
    let stored: Report = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    assert_eq!(stored, report);
}
