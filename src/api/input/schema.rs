//! Builders for the schemas of what clients send.

use utoipa::openapi::{
    KnownFormat, ObjectBuilder, OneOfBuilder, Ref, RefOr, Required, Schema, SchemaFormat, Type,
    path::{Parameter, ParameterBuilder, ParameterIn},
    schema::{AdditionalProperties, Discriminator},
};

use super::Input;

pub type SchemaRef = RefOr<Schema>;

/// The named schemas that a schema refers to.
pub type Components = Vec<(String, SchemaRef)>;

pub fn string() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

pub fn integer(min: i64, max: i64) -> ObjectBuilder {
    let format = SchemaFormat::KnownFormat(KnownFormat::Int64);
    ObjectBuilder::new().schema_type(Type::Integer).format(Some(format)).minimum(Some(min)).maximum(Some(max))
}

pub fn nullable(schema: SchemaRef) -> SchemaRef {
    OneOfBuilder::new().item(ObjectBuilder::new().schema_type(Type::Null)).item(schema).into()
}

pub fn named(name: &str, definition: SchemaRef, components: &mut Components) -> SchemaRef {
    components.push((name.into(), definition));
    Ref::from_schema_name(name).into()
}

/// For a type that answers show too.
pub fn of<T: utoipa::ToSchema>(components: &mut Components) -> SchemaRef {
    named(&T::name(), T::schema(), components)
}

pub struct Field {
    name: &'static str,
    doc: &'static str,
    required: bool,
    schema: SchemaRef,
}

impl Field {
    pub fn new<T: Input>(name: &'static str, doc: &'static str, components: &mut Components) -> Self {
        Self { name, doc: doc.trim(), required: T::absent().is_none(), schema: T::schema(components) }
    }
}

pub fn object(about: &str, fields: Vec<Field>) -> ObjectBuilder {
    let about = Some(about.trim()).filter(|about| !about.is_empty());
    let mut object =
        ObjectBuilder::new().description(about).additional_properties(Some(AdditionalProperties::FreeForm(false)));
    for Field { name, doc, required, mut schema } in fields {
        match &mut schema {
            _ if doc.is_empty() => {}
            RefOr::Ref(reference) => reference.description = doc.into(),
            RefOr::T(Schema::Object(object)) => object.description = Some(doc.into()),
            RefOr::T(Schema::OneOf(choice)) => choice.description = Some(doc.into()),
            RefOr::T(Schema::Array(array)) => array.description = Some(doc.into()),
            RefOr::T(_) => {}
        }
        object = object.property(name, schema);
        if required {
            object = object.required(name);
        }
    }
    object
}

/// One of several objects, told apart by the field `tag`. Each variant is the tag's value and its object's reference.
pub fn tagged(tag: &str, variants: Vec<(&str, SchemaRef)>, components: &mut Components) -> SchemaRef {
    let mut discriminator = Discriminator::new(tag);
    let mut choice = OneOfBuilder::new();
    for (value, variant) in variants {
        if let RefOr::Ref(reference) = &variant {
            let is_variant = |name: &str| reference.ref_location.rsplit('/').next() == Some(name);
            if let Some((_, RefOr::T(Schema::Object(object)))) =
                components.iter_mut().rfind(|(name, _)| is_variant(name))
            {
                object.properties.shift_insert(0, tag.into(), string().enum_values(Some([value])).into());
                object.required.insert(0, tag.into());
            }
            discriminator.mapping.insert(value.into(), reference.ref_location.clone());
        }
        choice = choice.item(variant);
    }
    choice.discriminator(Some(discriminator)).into()
}

/// A query has no nulls. The named schemas that it refers to must be listed in the document.
pub fn query_parameters(fields: fn(&mut Components) -> Vec<Field>) -> Vec<Parameter> {
    let parameter = |Field { name, doc, required, schema }| {
        let mut schema = match schema {
            RefOr::T(Schema::OneOf(mut choice)) => choice.items.pop().unwrap_or_else(|| string().into()),
            other => other,
        };
        let own_doc = match &mut schema {
            RefOr::T(Schema::Object(object)) => object.description.take(),
            _ => None,
        };
        ParameterBuilder::new()
            .name(name)
            .parameter_in(ParameterIn::Query)
            .required(if required { Required::True } else { Required::False })
            .description(Some(doc.to_owned()).filter(|doc| !doc.is_empty()).or(own_doc))
            .schema(Some(schema))
            .build()
    };
    fields(&mut Vec::new()).into_iter().map(parameter).collect()
}
