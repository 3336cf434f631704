//! What a block says about itself. rust-hdl's visitor tells neither type names nor doc comments.

use crate::ir::Boundary;
use rust_hdl_core::prelude::{TypeDescriptor, TypeKind};
use std::borrow::Cow;

/// The name of a block's module, and its comments.
#[derive(Debug)]
pub struct Header {
    name: Cow<'static, str>,
    summary: Cow<'static, str>,
    instance_comment: String,
    /// Each documented field, with its doc comment.
    field_docs: &'static [(&'static str, &'static str)],
    pub(crate) boundary: Boundary,
}

impl Header {
    /// The header of a block that is written without `#[circuit]`.
    pub fn new(name: impl Into<String>, summary: &'static str) -> Self {
        Self { name: name.into().into(), ..Self::documented("", summary, &[], Boundary::Plain) }
    }

    pub fn documented(
        name: &'static str,
        summary: &'static str,
        field_docs: &'static [(&'static str, &'static str)],
        boundary: Boundary,
    ) -> Self {
        Self {
            name: name.into(),
            summary: summary.into(),
            instance_comment: String::new(),
            field_docs,
            boundary,
        }
    }

    /// A visitor can be shown only signals, so the texts travel as the variants of an enum type.
    pub(crate) fn descriptor(&self) -> TypeDescriptor {
        let docs = self.field_docs.iter().flat_map(|&(field, doc)| [field, doc]);
        let texts = [&*self.summary, &self.instance_comment].into_iter().chain(docs);
        TypeDescriptor {
            name: self.name.to_string(),
            kind: TypeKind::Enum(texts.map(String::from).collect()),
        }
    }
}

/// A [`Header`] as the visitor receives it.
#[derive(Default)]
pub(crate) struct Description {
    pub name: String,
    pub summary: String,
    pub instance_comment: String,
    /// Names of fields and their doc comments, in turn.
    field_docs: Vec<String>,
    pub boundary: Boundary,
}

impl Description {
    pub fn new(name: String, texts: Vec<String>, boundary: u64) -> Self {
        let mut texts = texts.into_iter();
        let summary = texts.next().unwrap_or_default();
        let instance_comment = texts.next().unwrap_or_default();
        let boundary = [Boundary::Plain, Boundary::Kept, Boundary::Inline][boundary as usize];
        Self { name, summary, instance_comment, field_docs: texts.collect(), boundary }
    }

    /// The doc comment of a field, or of the `Vec` that an element such as `terms$2` belongs to.
    pub fn doc(&self, name: &str) -> String {
        let field = name.split('$').next().unwrap_or(name);
        self.field_docs
            .chunks(2)
            .find(|pair| pair[0] == field)
            .map(|pair| pair[1].clone())
            .unwrap_or_default()
    }
}

/// A block that was declared with `#[circuit]`.
pub trait Circuit: Sized {
    fn header(&mut self) -> &mut Header;

    /// Names the module for the role that this block has.
    fn named(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.header().name = name.into();
        self
    }

    /// If `kept`, asks synthesis to map this module once and by itself. Constants at its ports then save nothing.
    fn kept_if(mut self, kept: bool) -> Self {
        if kept {
            self.header().boundary = Boundary::Kept;
        }
        self
    }

    /// Replaces the comment at the top of the module's file.
    fn described(mut self, summary: impl Into<Cow<'static, str>>) -> Self {
        self.header().summary = summary.into();
        self
    }

    /// Puts a comment above this instance. It still shares its module with equal blocks.
    fn commented(mut self, comment: impl Into<String>) -> Self {
        self.header().instance_comment = comment.into();
        self
    }
}
