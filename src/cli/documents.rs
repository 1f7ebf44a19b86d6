//! Writes the HTML report and the SVG chart.

use std::{
    fs,
    path::{Path, PathBuf},
};

use forecheck_render::{
    chart,
    chart::{Chart, Theme},
    document,
};
use forecheck_schema::{Error, ErrorKind, Report, Result, fingerprint::Fingerprint};

use crate::output::make_write_error;

#[derive(clap::Args)]
pub struct Documents {
    /// Write the report as one file of HTML, which holds no rows
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a chart as SVG, with its title and source
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The chart for --svg, as JSON [default: {"kind": "reliability"}]
    #[arg(long, requires = "svg", value_parser = |json: &str| serde_json::from_str::<Chart>(json))]
    chart: Option<Chart>,
    /// Print a method paragraph, with the settings and each file's SHA-256, and not the report
    #[arg(long, conflicts_with = "json")]
    pub method: bool,
}

impl Documents {
    pub fn list_output_paths(&self) -> Vec<&Path> {
        self.html.iter().chain(&self.svg).map(PathBuf::as_path).collect()
    }

    pub fn needs_fingerprints(&self) -> bool {
        self.method || !self.list_output_paths().is_empty()
    }

    pub fn write_documents(&self, report: &Report, fingerprints: &[Fingerprint]) -> Result<()> {
        let write_file = |path: &Path, text| {
            fs::write(path, text).map_err(|error| make_write_error(path, error))
        };
        if let Some(path) = &self.svg {
            if self.chart.is_none()
                && report.forecasters.iter().all(|forecaster| forecaster.bins.is_empty())
            {
                return Err(Error::new(
                    ErrorKind::NotFound,
                    "This report has no bins, and so no reliability chart.",
                ));
            }
            let chart = self.chart.as_ref().unwrap_or(&Chart::Reliability { forecaster: None });
            let scene = chart.build_standalone_scene(
                report,
                false,
                &document::format_file_names(fingerprints),
            );
            write_file(path, chart::render_svg(&scene, Theme::Light))?;
        }
        self.html
            .iter()
            .try_for_each(|path| write_file(path, document::render_html(report, fingerprints)))
    }
}
