//! Collects the figures from the spec and the article, and records a verdict on every one.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    Metric, Report, Result, Spec,
    note::Note,
    report::{ArticleRequest, BinColumnRole, CheckedClaim, ClaimVerdict},
};
use forecheck_table::Files;

use super::{
    Claim,
    article::ArticleFigures,
    parse::{MAX_CLAIM_COUNT, MAX_TEXT_BYTES},
};

/// A claim to check, or the verdict on a figure that cannot be checked.
pub type ClaimEntry = std::result::Result<Claim, Box<CheckedClaim>>;

pub struct PublishedFigures<'a> {
    pub files: &'a Files,
    pub spec: &'a Spec,
    /// The typed claims, then the article's.
    pub entries: Vec<ClaimEntry>,
    pub article: Option<ArticleFigures>,
    pub notes: Vec<Note>,
}

impl<'a> PublishedFigures<'a> {
    /// `forecasters` and `groups` are the names in the data. Without data, both are empty.
    #[inline(never)]
    pub fn collect(
        files: &'a Files,
        spec: &'a Spec,
        forecasters: Vec<String>,
        groups: Vec<String>,
    ) -> Result<Self> {
        let (has_data, attribution) = (!forecasters.is_empty(), spec.attribution.clone());
        let mut request = ArticleRequest { forecasters, groups, attribution, is_claim: false };
        let read_article = |text| ArticleFigures::read_text(text, &request, files, spec);
        let mut article = files.get_article_text().map(read_article).transpose()?;
        // With nothing else to check it against, a claim that holds a table of bins is the article.
        let mut texts = Vec::new();
        for text in &spec.claim {
            let pasted = (article.is_none() && !has_data && text.len() <= MAX_TEXT_BYTES)
                .then(|| read_article(text));
            match pasted.transpose()?.filter(|pasted| !pasted.tables.is_empty()) {
                Some(pasted) => article = Some(pasted),
                None => texts.push(&**text),
            }
        }
        if let Some(figures) = &article {
            request.forecasters = figures.article.forecasters.clone();
        }
        let mut figures = Self { files, spec, entries: Vec::new(), article, notes: Vec::new() };
        figures.add_typed_claims(&texts, &request)?;
        let Some(article) = &mut figures.article else { return Ok(figures) };
        figures.notes.append(&mut article.notes);
        for (index, entry) in article.list_claims(has_data, true) {
            match entry {
                Ok(_) if figures.entries.len() >= MAX_CLAIM_COUNT => {
                    article.article.figures[index].sentence =
                        format!("Only {MAX_CLAIM_COUNT} figures can be checked at once.");
                }
                Ok(claim) => figures.entries.push(Ok(claim)),
                Err(refused) => article.article.figures[index].sentence = refused.sentence,
            }
        }
        Ok(figures)
    }

    pub fn list_claims(&self) -> Vec<Claim> {
        self.entries.iter().flatten().cloned().collect()
    }

    /// Marks the cells of the article's tables of bins. `verdicts` are those on `list_claims()`.
    pub fn mark_bin_cells(&mut self, verdicts: &[CheckedClaim]) {
        let Some(article) = &mut self.article else { return };
        for table_index in 0..article.tables.len() {
            let Ok(table) = &article.tables[table_index] else { continue };
            let name = &article.article.tables[table_index].name;
            let get_confirmed_role = |(claim, checked): (&Claim, &CheckedClaim)| {
                let is_exact_total = checked.verdict == ClaimVerdict::Consistent
                    && claim.source.is_some_and(|source| source.is_attributed)
                    && claim.labels == [name.as_str()]
                    && claim.figure.step == 1.0
                    && claim.figure.bound.is_none();
                match claim.metric {
                    Metric::Rows if is_exact_total => Some(BinColumnRole::Count),
                    Metric::Positives
                        if is_exact_total && table.has_column(BinColumnRole::Hits) =>
                    {
                        Some(BinColumnRole::Hits)
                    }
                    _ => None,
                }
            };
            let roles: Vec<_> = self
                .entries
                .iter()
                .flatten()
                .zip(verdicts)
                .filter_map(get_confirmed_role)
                .collect();
            article.mark_cells(table_index, &roles);
        }
    }

    /// Adds `verdicts`, which are those on `list_claims()`, and the marked article to `report`.
    pub fn attach_to(mut self, report: &mut Report, verdicts: Vec<CheckedClaim>) {
        let mut verdicts = verdicts.into_iter();
        let mut refused_count = 0;
        for entry in self.entries {
            let (source, mut checked) = match entry {
                Ok(claim) => (claim.source, verdicts.next().expect("each claim has a verdict")),
                Err(checked) => (None, *checked),
            };
            let Some((source, article)) = source.zip(self.article.as_mut()) else {
                refused_count += usize::from(checked.tried == 0);
                report.claims.push(checked);
                continue;
            };
            let figure = &mut article.article.figures[source.figure_index];
            if figure.text.contains('±') {
                checked.sentence += " Its margin is not checked.";
            }
            // A record such as `33/54` has two claims, and takes the worse verdict.
            if figure.sentence.is_empty()
                || !figure.verdict.is_failure() && checked.verdict != ClaimVerdict::Matches
            {
                (figure.verdict, figure.sentence) = (checked.verdict, checked.sentence.clone());
                figure.doubtful = checked.verdict == ClaimVerdict::Unchecked && checked.weak;
            }
            report.claims.push(checked);
        }
        if let Some(mut article) = self.article {
            for index in 0..article.article.figures.len() {
                if article.article.figures[index].sentence.is_empty() {
                    article.article.figures[index].sentence =
                        article.describe_unchecked(&article.article.figures[index]);
                }
            }
            report.article = Some(article.article);
        }
        if refused_count > 0 {
            let message = "A claim could not be read, or names no known subject. It is listed as not checked.";
            self.notes.push(Note::new_warning(super::REFUSED_CLAIM_CODE, message));
        }
        report.notes.append(&mut self.notes);
        report.notes.sort_shared_by_key(|note| note.severity);
    }
}
