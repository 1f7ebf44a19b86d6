//! Assembles rows from leaf columns by their definition and repetition levels.
//!
//! The `parquet` crate's row API is not used: it returns nanosecond timestamps as plain integers,
//! and allocates each field's name for every row.

use std::ops::Range;

use forecheck_schema::Result;
use parquet::{
    basic::{ConvertedType, Repetition},
    schema::types::Type,
};

use crate::{
    column::ColumnCursor,
    errors::make_corrupt_error,
    limits::{self, Output},
    value::write_scalar,
};

pub struct Node {
    /// The indices of the leaf columns under this node.
    leaves: Range<usize>,
    /// Below this definition level the node is null or, if it is repeated, empty.
    definition_level: i16,
    kind: NodeKind,
}

enum NodeKind {
    Leaf,
    /// Each field has its name as a JSON string.
    Struct(Vec<(Vec<u8>, Node)>),
    /// A group that the format requires around a list or its element.
    Wrapper(Box<Node>),
    Repeated {
        element: Box<Node>,
        repetition_level: i16,
        brackets: [u8; 2],
    },
    MapEntry(Box<[Node; 2]>),
}

/// The meaning of a repeated group, from the annotation of its parent.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Struct,
    List,
    Map,
}

#[derive(Clone, Copy, Default)]
struct Position {
    depth: usize,
    definition_level: i16,
    repetition_level: i16,
}

pub fn build_nodes(root: &Type) -> Result<Vec<Node>> {
    build_children(root, Position::default(), &mut 0)
}

fn build_children(group: &Type, position: Position, leaf_count: &mut usize) -> Result<Vec<Node>> {
    let parent = match (group.get_basic_info().converted_type(), group.get_fields()) {
        (ConvertedType::LIST, [_]) => Parent::List,
        (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, [_]) => Parent::Map,
        _ => Parent::Struct,
    };
    group.get_fields().iter().map(|field| build_node(field, parent, position, leaf_count)).collect()
}

fn build_node(
    field: &Type,
    parent: Parent,
    mut position: Position,
    leaf_count: &mut usize,
) -> Result<Node> {
    let repetition = field.get_basic_info().repetition();
    let is_repeated = repetition == Repetition::REPEATED;
    position.depth += 1;
    position.definition_level += i16::from(repetition != Repetition::REQUIRED);
    position.repetition_level += i16::from(is_repeated);
    limits::check_depth(position.depth)?;
    let first_leaf = *leaf_count;
    let kind = if field.is_primitive() {
        *leaf_count += 1;
        NodeKind::Leaf
    } else {
        let children = build_children(field, position, leaf_count)?;
        build_group(field, if is_repeated { parent } else { Parent::Struct }, children)
    };
    let (leaves, definition_level) = (first_leaf..*leaf_count, position.definition_level);
    if leaves.is_empty() {
        return Err(make_corrupt_error("a group in its schema has no columns"));
    }
    let brackets = if matches!(kind, NodeKind::MapEntry(_)) { *b"{}" } else { *b"[]" };
    let node = Node { leaves: leaves.clone(), definition_level, kind };
    if !is_repeated {
        return Ok(node);
    }
    let repetition_level = position.repetition_level;
    let kind = NodeKind::Repeated { element: Box::new(node), repetition_level, brackets };
    Ok(Node { leaves, definition_level, kind })
}

/// Follows the format's LogicalTypes.md, including its rules for the two-level lists of old writers.
fn build_group(group: &Type, parent: Parent, mut children: Vec<Node>) -> NodeKind {
    let is_two_level_element = group.name() == "array" || group.name().ends_with("_tuple");
    let is_wrapper = parent == Parent::List && !is_two_level_element
        || matches!(
            group.get_basic_info().converted_type(),
            ConvertedType::LIST | ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE
        );
    match children.len() {
        1 if is_wrapper => NodeKind::Wrapper(Box::new(children.remove(0))),
        2 if parent == Parent::Map && matches!(children[0].kind, NodeKind::Leaf) => {
            NodeKind::MapEntry(Box::new([children.remove(0), children.remove(0)]))
        }
        _ => {
            let names = group.get_fields().iter().map(|field| {
                let mut name = Vec::new();
                write_scalar(field.name(), &mut name);
                name
            });
            NodeKind::Struct(names.zip(children).collect())
        }
    }
}

pub fn get_column_name(field: &Type) -> &str {
    // pandas gives this name to an index that has a blank name in its CSV files.
    if field.name().starts_with("__index_level_") { "" } else { field.name() }
}

pub fn write_header(root: &Type, text: &mut Vec<u8>) {
    let names = root.get_fields().iter().map(|field| get_column_name(field));
    text.extend(b"{\"columns\":");
    write_scalar(&names.collect::<Vec<_>>(), text);
    text.extend(b"}\n");
}

pub fn write_row(fields: &[Node], cursors: &mut [ColumnCursor], output: &mut Output) -> Result<()> {
    for (index, field) in fields.iter().enumerate() {
        output.text.push(if index == 0 { b'[' } else { b',' });
        field.write_json(cursors, output)?;
    }
    output.text.extend(b"]\n");
    Ok(())
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, NodeKind::Leaf)
    }

    fn write_json(&self, cursors: &mut [ColumnCursor], output: &mut Output) -> Result<()> {
        output.check_length()?;
        let first_leaf = self.leaves.start;
        if cursors[first_leaf].get_definition_level() < self.definition_level {
            cursors[self.leaves.clone()].iter_mut().for_each(ColumnCursor::skip_null);
            output.text.extend(b"null");
            return Ok(());
        }
        match &self.kind {
            NodeKind::Leaf => cursors[first_leaf].write_value(&mut output.text)?,
            NodeKind::Wrapper(child) => child.write_json(cursors, output)?,
            NodeKind::Struct(fields) => {
                for (index, (name, field)) in fields.iter().enumerate() {
                    output.text.push(if index == 0 { b'{' } else { b',' });
                    output.text.extend(name);
                    output.text.push(b':');
                    field.write_json(cursors, output)?;
                }
                output.text.push(b'}');
            }
            NodeKind::Repeated { element, repetition_level, brackets: [open, close] } => {
                output.text.push(*open);
                element.write_json(cursors, output)?;
                while cursors[first_leaf].get_repetition_level() >= *repetition_level {
                    output.text.push(b',');
                    element.write_json(cursors, output)?;
                }
                output.text.push(*close);
            }
            NodeKind::MapEntry(entry) => {
                let key_start = output.text.len();
                entry[0].write_json(cursors, output)?;
                if output.text[key_start] != b'"' {
                    output.text.insert(key_start, b'"');
                    output.text.push(b'"');
                }
                output.text.push(b':');
                entry[1].write_json(cursors, output)?;
            }
        }
        Ok(())
    }
}
