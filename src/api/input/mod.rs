//! Reads JSON bodies and queries into the domain's types.
//!
//! Serde stops at the first bad value, and a 422 must name them all. So each type says how it is read, and beside that
//! what its schema is: the OpenAPI document shows the very limits that are enforced.

mod references;
pub mod schema;
mod text;
mod values;

use serde_json::{Map, Value};

pub use self::references::References;
pub use self::schema::{Components, SchemaRef};
pub use self::text::{AnyText, Filled, Search};
pub use self::values::Id;

use crate::domain::{
    error::FieldError,
    guild::rulebook::Rules,
    types::{
        reference::{Kind, PREFIX, Reference},
        text::{ExternalId, Text},
    },
};

/// Keeps a body of a thousand unknown fields from getting a thousand errors.
const MAX_ERRORS: usize = 100;

pub trait Input: Sized {
    /// On `None`, the reader has been told why.
    fn read(value: Value, reader: &mut Reader) -> Option<Self>;

    fn schema(components: &mut Components) -> SchemaRef;

    /// What a field that is left out means. `None` makes the field required.
    fn absent() -> Option<Self> {
        None
    }
}

pub struct Reader {
    pub rules: Rules,
    references: References,
    /// A query's values are all strings.
    in_query: bool,
    path: Vec<String>,
    errors: Vec<FieldError>,
}

impl Reader {
    pub fn read_body<I: Input>(body: Value, rules: &Rules, references: References) -> Result<I, Vec<FieldError>> {
        Self { rules: rules.clone(), references, in_query: false, path: Vec::new(), errors: Vec::new() }.finish(body)
    }

    pub fn read_query<I: Input>(
        query: Map<String, Value>,
        rules: &Rules,
        references: References,
    ) -> Result<I, Vec<FieldError>> {
        Self { rules: rules.clone(), references, in_query: true, path: Vec::new(), errors: Vec::new() }
            .finish(query.into())
    }

    fn finish<I: Input>(mut self, value: Value) -> Result<I, Vec<FieldError>> {
        I::read(value, &mut self).filter(|_| self.errors.is_empty()).ok_or(self.errors)
    }

    /// Records that the value being read is bad.
    pub fn refuse<T>(&mut self, message: impl Into<String>) -> Option<T> {
        let field = if self.path.is_empty() { "body".into() } else { self.path.join(".") };
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(FieldError::new(field, message));
        }
        None
    }

    pub fn accept<T>(&mut self, parsed: Result<T, String>) -> Option<T> {
        parsed.map_or_else(|message| self.refuse(message), Some)
    }

    /// For a rule that blames one field of the object being read.
    pub fn accept_rule<T>(&mut self, checked: Result<T, FieldError>) -> Option<T> {
        checked.map_or_else(|error| self.at(&error.field, |reader| reader.refuse(error.message)), Some)
    }

    pub fn at<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(name.into());
        let value = read(self);
        self.path.pop();
        value
    }

    pub fn text<T>(&mut self, value: Value, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        match value {
            Value::String(text) => self.accept(parse(&text)),
            Value::Null => self.refuse("must not be null"),
            _ => self.refuse("must be a string"),
        }
    }

    pub fn integer<T>(&mut self, value: Value, parse: impl FnOnce(i64) -> Result<T, String>) -> Option<T> {
        // A number beyond 64 bits is out of every range, and is told its range like any other.
        let number = match &value {
            Value::Number(number) if number.as_f64().is_some_and(|float| float.abs() > 9e18) => Some(i64::MAX),
            Value::Number(number) => number.as_i64(),
            Value::String(text) if self.in_query => text.parse().ok(),
            Value::Null => return self.refuse("must not be null"),
            _ => None,
        };
        self.accept(number.ok_or_else(|| "must be a whole number".to_owned()).and_then(parse))
    }

    /// An id, or `external:` and an external id.
    pub fn id(&mut self, value: Value, kind: Kind) -> Option<i64> {
        let Some(text) = value.as_str().and_then(|text| text.strip_prefix(PREFIX)) else {
            return Id::read(value, self).map(Id::get);
        };
        let found = ExternalId::parse(text).and_then(|id| self.references.id_of(&Reference { kind, id }));
        self.accept(found)?.or_else(|| self.refuse(format!("names no {} of this guild", kind.noun())))
    }

    pub fn object(&mut self, value: Value) -> Option<Map<String, Value>> {
        match value {
            Value::Object(object) => Some(object),
            _ => self.refuse("must be a JSON object"),
        }
    }

    /// Takes one field out of an object.
    pub fn field<T: Input>(&mut self, object: &mut Map<String, Value>, name: &str) -> Option<T> {
        match object.shift_remove(name) {
            Some(value) => self.at(name, |reader| T::read(value, reader)),
            None => T::absent().or_else(|| self.at(name, |reader| reader.refuse("is required"))),
        }
    }

    pub fn refuse_unknown(&mut self, rest: &Map<String, Value>, known: &[&str]) {
        let noun = if self.in_query { "query parameter" } else { "field" };
        for name in rest.keys() {
            let choices = if known.is_empty() { "none".into() } else { known.join(", ") };
            self.at(name, |reader| reader.refuse::<()>(format!("is not a known {noun} here (known: {choices})")));
        }
    }
}

/// The name of a field on the wire: `r#type` is `type`.
pub fn wire_name(identifier: &'static str) -> &'static str {
    identifier.trim_start_matches("r#")
}

/// Declares an object that a client sends, as a body or a query: how it is read, and its schema.
///
/// `struct Name { .. }` makes a new type; `impl Type as "Name" { .. }` does it for a domain type. An optional
/// `check |reader| { .. }` sees each field as an `Option`, which is `None` if that field was bad.
macro_rules! input {
    ($(#[doc = $about:literal])* $vis:vis struct $name:ident {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty),* $(,)?
    } $($check:tt)*) => {
        #[derive(Clone)]
        $vis struct $name {
            $(pub $field: $type),*
        }
        $crate::api::input::input!($(#[doc = $about])* impl $name as (stringify!($name)) {
            $($(#[doc = $doc])* $field: $type),*
        } $($check)*);
    };
    ($(#[doc = $about:literal])* impl $target:ident as $name:tt {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty),* $(,)?
    } $(check |$reader:ident| $check:block)?) => {
        const _: () = {
            use $crate::api::input::{Components, Input, Reader, SchemaRef, schema};

            fn fields(_components: &mut Components) -> Vec<schema::Field> {
                vec![$(schema::Field::new::<$type>($crate::api::input::wire_name(stringify!($field)), concat!($($doc),*), _components)),*]
            }

            impl Input for $target {
                fn read(value: serde_json::Value, reader: &mut Reader) -> Option<Self> {
                    let object = &mut reader.object(value)?;
                    $(let $field: Option<$type> = reader.field(object, $crate::api::input::wire_name(stringify!($field)));)*
                    if !object.is_empty() {
                        reader.refuse_unknown(object, &[$($crate::api::input::wire_name(stringify!($field))),*]);
                    }
                    $(let $reader = reader; $check)?
                    Some(Self { $($field: $field?),* })
                }

                fn schema(components: &mut Components) -> SchemaRef {
                    let definition = schema::object(concat!($($about),*), fields(components));
                    schema::named($name, definition.into(), components)
                }
            }

            impl utoipa::PartialSchema for $target {
                fn schema() -> SchemaRef {
                    schema::object(concat!($($about),*), fields(&mut Vec::new())).into()
                }
            }

            impl utoipa::ToSchema for $target {
                fn name() -> std::borrow::Cow<'static, str> {
                    $name.into()
                }

                fn schemas(components: &mut Components) {
                    fields(components);
                }
            }

            impl utoipa::IntoParams for $target {
                fn into_params(
                    _: impl Fn() -> Option<utoipa::openapi::path::ParameterIn>,
                ) -> Vec<utoipa::openapi::path::Parameter> {
                    schema::query_parameters(fields)
                }
            }
        };
    };
}
pub(crate) use input;

input! {
    pub struct NoInput {}
}

input! {
    pub struct DryRun {
        /// Gives the same answer, and changes nothing.
        dry_run: Option<bool>,
    }
}
