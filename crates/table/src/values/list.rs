//! Parses a cell that holds a list, as JSON or Python writes it: `[0.2, 0.8]` or `['a', 'b']`.

/// Returns the items without their quotation marks, or `None` if `cell` is not a flat list.
pub fn parse_list(cell: &str) -> Option<Vec<String>> {
    let mut rest = cell.trim().strip_circumfix('[', ']')?.trim();
    let mut items = Vec::new();
    while !rest.is_empty() {
        let (item, length) = match rest.as_bytes()[0] {
            b'"' => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                (strings.next()?.ok()?, strings.byte_offset())
            }
            b'\'' => {
                let end = rest
                    .match_indices('\'')
                    .skip(1)
                    .find(|&(index, _)| !rest[..index].ends_with('\\'))?
                    .0;
                (rest[1..end].replace("\\'", "'"), end + 1)
            }
            b'[' | b'{' => return None,
            _ => {
                // NumPy separates numbers with spaces only.
                let end = rest.find(',').or_else(|| rest.find(' ')).unwrap_or(rest.len());
                (rest[..end].trim().to_owned(), end)
            }
        };
        items.push(item);
        rest = rest[length..].trim_start().trim_prefix(',').trim_start();
    }
    Some(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_python_and_numpy_lists_are_parsed() {
        assert_eq!(parse_list(r#"["a, b", "\u00e9"]"#).unwrap(), ["a, b", "é"]);
        assert_eq!(parse_list(r#"['it\'s', "x"]"#).unwrap(), ["it's", "x"]);
        assert_eq!(parse_list("[0.2  0.8]").unwrap(), ["0.2", "0.8"]);
        assert_eq!(["0.2", "[[1], [2]]", "['a]"].map(parse_list), [None, None, None]);
    }
}
