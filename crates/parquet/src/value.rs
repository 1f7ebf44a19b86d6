//! Writes physical values as JSON, according to their logical type.

use jiff::{SignedDuration, civil};
use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit},
    data_type::{ByteArray, FixedLenByteArray, Int96},
    schema::types::ColumnDescriptor,
};

const NANOSECONDS_PER_DAY: i128 = 86_400_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum ValueType {
    Plain,
    Unsigned,
    Decimal { scale: usize },
    Timestamp { unit_nanoseconds: i128 },
    Time { unit_nanoseconds: i128 },
    Float16,
    Uuid,
}

impl ValueType {
    /// Old writers set only the converted type, which the library also derives from the logical type.
    pub fn from_column(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        let to_nanoseconds = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(timestamp)), _) => {
                Self::Timestamp { unit_nanoseconds: to_nanoseconds(&timestamp.unit) }
            }
            (Some(LogicalType::Time(time)), _) => {
                Self::Time { unit_nanoseconds: to_nanoseconds(&time.unit) }
            }
            (Some(LogicalType::Float16), _) => Self::Float16,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, DATE) => Self::Timestamp { unit_nanoseconds: NANOSECONDS_PER_DAY },
            (_, TIMESTAMP_MILLIS) => Self::Timestamp { unit_nanoseconds: 1_000_000 },
            (_, TIMESTAMP_MICROS) => Self::Timestamp { unit_nanoseconds: 1_000 },
            (_, TIME_MILLIS) => Self::Time { unit_nanoseconds: 1_000_000 },
            (_, TIME_MICROS) => Self::Time { unit_nanoseconds: 1_000 },
            (_, DECIMAL) => Self::Decimal { scale: column.type_scale().clamp(0, 1000) as usize },
            (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => Self::Unsigned,
            _ => Self::Plain,
        }
    }
}

pub trait WriteJson {
    fn write_json(&self, value_type: ValueType, text: &mut Vec<u8>);

    /// Identifies a value of up to 64 bits.
    fn to_bit_pattern(&self) -> Option<u64> {
        None
    }
}

/// A float is written with the fewest digits that identify it in its own precision, as in a CSV
/// export. NaN and infinities become `null`.
pub fn write_scalar(value: &(impl serde::Serialize + ?Sized), text: &mut Vec<u8>) {
    serde_json::to_writer(text, value).expect("writing to a Vec cannot fail");
}

macro_rules! impl_plain_json {
    ($($physical_type:ty => $to_bits:expr),*) => {$(
        impl WriteJson for $physical_type {
            fn write_json(&self, _: ValueType, text: &mut Vec<u8>) {
                write_scalar(self, text);
            }

            fn to_bit_pattern(&self) -> Option<u64> {
                Some($to_bits(*self).into())
            }
        }
    )*};
}

impl_plain_json!(bool => u8::from, f32 => f32::to_bits, f64 => f64::to_bits);

impl WriteJson for i32 {
    fn to_bit_pattern(&self) -> Option<u64> {
        Some(self.cast_unsigned().into())
    }

    fn write_json(&self, value_type: ValueType, text: &mut Vec<u8>) {
        match value_type {
            ValueType::Unsigned => write_scalar(&self.cast_unsigned(), text),
            _ => i64::from(*self).write_json(value_type, text),
        }
    }
}

impl WriteJson for i64 {
    fn to_bit_pattern(&self) -> Option<u64> {
        Some(self.cast_unsigned())
    }

    fn write_json(&self, value_type: ValueType, text: &mut Vec<u8>) {
        let value = i128::from(*self);
        match value_type {
            ValueType::Unsigned => write_scalar(&self.cast_unsigned(), text),
            ValueType::Decimal { scale } => write_decimal(&self.to_be_bytes(), scale, text),
            ValueType::Timestamp { unit_nanoseconds } => {
                write_timestamp(value.saturating_mul(unit_nanoseconds), text)
            }
            ValueType::Time { unit_nanoseconds } => {
                let time = to_datetime(value * unit_nanoseconds).map(|datetime| datetime.time());
                write_scalar(&time.map(|time| time.to_string()), text)
            }
            _ => write_scalar(self, text),
        }
    }
}

impl WriteJson for Int96 {
    fn write_json(&self, _: ValueType, text: &mut Vec<u8>) {
        write_timestamp(i128::from(self.to_micros()) * 1_000, text);
    }
}

impl WriteJson for ByteArray {
    fn write_json(&self, value_type: ValueType, text: &mut Vec<u8>) {
        match (value_type, self.data()) {
            (ValueType::Decimal { scale }, bytes) => write_decimal(bytes, scale, text),
            (ValueType::Float16, &[low, high]) => {
                write_scalar(&half::f16::from_le_bytes([low, high]).to_f32(), text)
            }
            (ValueType::Uuid, bytes) => write_scalar(&format_hex(bytes, &[4, 6, 8, 10]), text),
            (_, bytes) => match str::from_utf8(bytes) {
                Ok(string) => write_scalar(string, text),
                Err(_) => write_scalar(&format_hex(bytes, &[]), text),
            },
        }
    }
}

impl WriteJson for FixedLenByteArray {
    fn write_json(&self, value_type: ValueType, text: &mut Vec<u8>) {
        ByteArray::write_json(self, value_type, text);
    }
}

fn format_hex(bytes: &[u8], hyphen_offsets: &[usize]) -> String {
    let digit_pairs = bytes.iter().enumerate().flat_map(|(offset, byte)| {
        let digits = [byte >> 4, byte & 15].map(|digit| char::from_digit(digit.into(), 16));
        [hyphen_offsets.contains(&offset).then_some('-'), digits[0], digits[1]]
    });
    digit_pairs.flatten().collect()
}

/// `unscaled` is a big-endian two's complement integer. Values wider than 256 bits become `null`.
fn write_decimal(unscaled: &[u8], scale: usize, text: &mut Vec<u8>) {
    if unscaled.len() > 32 {
        return text.extend(b"null");
    }
    let integer = num_bigint::BigInt::from_signed_bytes_be(unscaled);
    let digits = format!("{:0>width$}", integer.magnitude().to_string(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let fraction = fraction.trim_end_matches('0');
    let sign = if integer.sign() == num_bigint::Sign::Minus { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    text.extend([sign, whole, point, fraction].concat().bytes());
}

fn to_datetime(unix_nanoseconds: i128) -> Option<civil::DateTime> {
    let offset = SignedDuration::try_from_nanos_i128(unix_nanoseconds)?;
    civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(offset).ok()
}

/// No offset is written, since a time without one is read as UTC. A time after the year 9999 is `null`.
fn write_timestamp(unix_nanoseconds: i128, text: &mut Vec<u8>) {
    let formatted = to_datetime(unix_nanoseconds).map(|datetime| {
        if datetime.time() == civil::Time::midnight() {
            datetime.date().to_string()
        } else {
            format!("{} {}", datetime.date(), datetime.time())
        }
    });
    write_scalar(&formatted, text);
}
