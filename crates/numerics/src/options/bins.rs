//! Parsing and serialization of the `bins` setting.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Bins {
    EqualWidth(usize),
    /// Ascending, from 0 to 1.
    Edges(Vec<f64>),
    /// Of about equal rows, never splitting a tie.
    Quantile(usize),
    /// One bin per distinct forecast.
    Values,
}

impl Bins {
    pub const MAX_COUNT: usize = 1000;

    fn parse_count(text: &str) -> Result<usize, String> {
        let count = text.trim().parse().ok().filter(|count| (1..=Self::MAX_COUNT).contains(count));
        count.ok_or_else(|| {
            let max_count = Self::MAX_COUNT;
            format!("bins must be a count from 1 to {max_count}, edges such as 0,0.2,1, quantile:10 or values")
        })
    }

    /// The outer edges 0 and 1 are added if omitted, so that every probability falls in a bin.
    fn parse_edges(text: &str) -> Result<Vec<f64>, String> {
        let make_error =
            || "bin edges must be rising numbers from 0 to 1, such as 0,0.05,0.15,1".to_owned();
        let parsed_edges: Result<Vec<f64>, _> =
            text.split(',').map(|edge| edge.trim().parse()).collect();
        let parsed_edges = parsed_edges.map_err(|_| make_error())?;
        if !parsed_edges.is_sorted_by(|a, b| a < b)
            || !parsed_edges.iter().all(|edge| (0.0..=1.0).contains(edge))
        {
            return Err(make_error());
        }
        let inner_edges = parsed_edges.into_iter().filter(|&edge| 0.0 < edge && edge < 1.0);
        let edges: Vec<f64> = [0.0].into_iter().chain(inner_edges).chain([1.0]).collect();
        if edges.len() > Self::MAX_COUNT + 1 {
            return Err(format!("there can be at most {} bins", Self::MAX_COUNT));
        }
        Ok(edges)
    }
}

impl FromStr for Bins {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "values" => Ok(Self::Values),
            text if text.contains([',', '.']) => Self::parse_edges(text).map(Self::Edges),
            text => match text.strip_prefix("quantile:") {
                Some(count) => Self::parse_count(count).map(Self::Quantile),
                None => Self::parse_count(text).map(Self::EqualWidth),
            },
        }
    }
}

impl fmt::Display for Bins {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::EqualWidth(count) => write!(formatter, "{count}"),
            Self::Edges(edges) => {
                formatter.write_str(&edges.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Quantile(count) => write!(formatter, "quantile:{count}"),
            Self::Values => formatter.write_str("values"),
        }
    }
}

impl TryFrom<Value> for Bins {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        match json {
            Value::String(text) => text.parse(),
            Value::Array(_) => {
                Self::parse_edges(json.to_string().trim_matches(['[', ']'])).map(Self::Edges)
            }
            _ => json.to_string().parse(),
        }
    }
}

impl From<Bins> for Value {
    fn from(bins: Bins) -> Self {
        match bins {
            Bins::EqualWidth(count) => count.into(),
            _ => bins.to_string().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outer_edges_are_implied() {
        assert_eq!("0.2, 0.5".parse(), Ok(Bins::Edges(vec![0.0, 0.2, 0.5, 1.0])));
    }

    #[test]
    fn invalid_bins_are_rejected() {
        for text in ["0", "1001", "0.5,0.2", "0,50,100", "quantile:x", "ten", "0,nan,1"] {
            assert!(text.parse::<Bins>().is_err(), "{text}");
        }
    }
}
