//! Any text as an article: plain text, Markdown or HTML.
#![no_main]

use forecheck_article::{classify_text, read_article};
use forecheck_schema::report::ArticleRequest;

libfuzzer_sys::fuzz_target!(|text: &str| {
    classify_text(text);
    let forecasters = if text.len().is_multiple_of(2) { vec![] } else { vec!["model", "market"] };
    let request = ArticleRequest {
        forecasters: forecasters.into_iter().map(String::from).collect(),
        groups: vec!["2024".to_owned()],
        ..ArticleRequest::default()
    };
    let article = read_article(text, &request);
    for figure in &article.figures {
        assert!(figure.position[0] < article.blocks.len(), "a figure's block is not kept");
    }
});
