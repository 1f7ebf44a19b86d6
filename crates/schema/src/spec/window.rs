//! A range of forecasts, such as `0.55,0.65`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "String")]
pub struct Window([f64; 2]);

impl Window {
    pub const DEFAULT: Self = Self([0.45, 0.55]);

    pub fn get_bounds(self) -> [f64; 2] {
        self.0
    }
}

impl FromStr for Window {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bounds = text
            .split_once(',')
            .map(|bounds| <[&str; 2]>::from(bounds).map(|bound| bound.trim().parse()));
        match bounds {
            Some([Ok(from), Ok(to)]) if 0.0 <= from && from <= to && to <= 1.0 => {
                Ok(Self([from, to]))
            }
            _ => Err("a window must be two rising numbers from 0 to 1, such as 0.55,0.65".into()),
        }
    }
}

impl TryFrom<Value> for Window {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        json.to_string().trim_matches(['[', ']', '"']).parse()
    }
}

impl From<Window> for String {
    fn from(Window([from, to]): Window) -> Self {
        format!("{from},{to}")
    }
}
