//! A JSON value as borrowed text, which `serde_json` parses one level at a time. No tree is built, and
//! numbers keep their digits, so long ids stay distinct.

use std::{borrow::Cow, fmt};

use forecheck_schema::{Error, ErrorKind, Result};
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::limits;

#[derive(Clone, Copy)]
pub struct Value<'a>(&'a str);

pub type Entry<'a> = (Cow<'a, str>, Value<'a>);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Array | Self::Object)
    }
}

impl<'a> Value<'a> {
    /// `text` must have no leading whitespace.
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub fn as_str(self) -> &'a str {
        self.0
    }

    /// An empty string is `Null`, since it also stands for `NaN`.
    pub fn get_kind(self) -> Kind {
        match self.0.as_bytes() {
            [] | [b'n', ..] | [b'"', b'"', ..] => Kind::Null,
            [b't' | b'f', ..] => Kind::Boolean,
            [b'"', ..] => Kind::String,
            [b'[', ..] => Kind::Array,
            [b'{', ..] => Kind::Object,
            _ => Kind::Number,
        }
    }

    /// The kind of an array's first element other than `null`. `None` for other values and empty arrays.
    pub fn get_element_kind(self) -> Option<Kind> {
        let mut rest = self.0.strip_prefix('[')?.trim_ascii_start();
        while let Some(after_null) =
            rest.strip_prefix("null").and_then(|rest| rest.trim_ascii_start().strip_prefix(','))
        {
            rest = after_null.trim_ascii_start();
        }
        (!rest.starts_with(']')).then(|| Self(rest).get_kind())
    }

    pub fn is_record_list(self) -> bool {
        self.get_element_kind() == Some(Kind::Object)
    }

    /// Returns a string's content, "" for `null`, or else the JSON text.
    pub fn to_cell(self) -> Cow<'a, str> {
        match self.get_kind() {
            Kind::Null => "".into(),
            Kind::String if !self.0.contains('\\') => self.0[1..self.0.len() - 1].into(),
            Kind::String => {
                serde_json::from_str(self.0).map_or(self.0.into(), |LossyString(text)| text)
            }
            _ => self.0.into(),
        }
    }

    /// Calls `visit` for each entry of an object.
    pub fn for_each_entry(self, visit: impl FnMut(Cow<'a, str>, Self) -> Result<()>) -> Result<()> {
        let mut visitor = MemberVisitor { visit, error: None };
        let result = serde_json::Deserializer::from_str(self.0).deserialize_any(&mut visitor);
        // `JsonReader` replaces a syntax error with one that has its position in the file.
        let make_syntax_error =
            |error: serde_json::Error| Error::new(ErrorKind::ReadFailed, error.to_string());
        result.map_err(|error| visitor.error.unwrap_or_else(|| make_syntax_error(error)))
    }

    /// Calls `visit` for each element of an array.
    pub fn for_each_element(self, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        self.for_each_entry(|_, element| visit(element))
    }

    /// Returns the entries of an object, or the elements of an array with empty keys.
    pub fn collect_entries(self) -> Result<Vec<Entry<'a>>> {
        let mut entries = Vec::new();
        self.for_each_entry(|key, value| {
            entries.push((key, value));
            limits::check_json_entries(entries.len())
        })?;
        Ok(entries)
    }

    pub fn count_elements(self) -> Result<usize> {
        let mut element_count = 0;
        self.for_each_element(|_| {
            element_count += 1;
            Ok(())
        })?;
        Ok(element_count)
    }
}

struct MemberVisitor<F> {
    visit: F,
    /// The callback's error, which serde's error type cannot hold.
    error: Option<Error>,
}

impl<'a, F: FnMut(Cow<'a, str>, Value<'a>) -> Result<()>> MemberVisitor<F> {
    fn visit_member<E: de::Error>(
        &mut self,
        key: Cow<'a, str>,
        value: &'a RawValue,
    ) -> std::result::Result<(), E> {
        (self.visit)(key, Value(value.get())).map_err(|error| {
            self.error = Some(error);
            E::custom("callback failed")
        })
    }
}

impl<'a, F: FnMut(Cow<'a, str>, Value<'a>) -> Result<()>> Visitor<'a> for &mut MemberVisitor<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut elements: A) -> std::result::Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            self.visit_member("".into(), element)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> std::result::Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry::<&RawValue, _>()? {
            self.visit_member(Value(key.get()).to_cell(), value)?;
        }
        Ok(())
    }
}

/// Unlike `String`, accepts the unpaired surrogate of a truncated emoji.
struct LossyString<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for LossyString<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct BytesVisitor;

        impl Visitor<'_> for BytesVisitor {
            type Value = String;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<String, E> {
                Ok(String::from_utf8_lossy(bytes).into_owned())
            }
        }

        deserializer.deserialize_bytes(BytesVisitor).map(|text| Self(text.into()))
    }
}
