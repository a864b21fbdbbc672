//! The settings in a connection string, as libpq itself reads them.
#![allow(unsafe_code, reason = "Diesel does not offer libpq's parser")]

use std::{
    collections::BTreeMap,
    ffi::{CStr, CString},
    ptr,
};

/// Values by keyword. They are bytes, since a URL can encode any.
pub type Settings = BTreeMap<String, Vec<u8>>;

/// Only what the text sets, with no defaults. `None` if libpq cannot read it.
pub fn parse(text: &str) -> Option<Settings> {
    let text = CString::new(text).ok()?;
    // SAFETY: the text ends in NUL, and a null pointer asks for no error message.
    let options = unsafe { pq_sys::PQconninfoParse(text.as_ptr(), ptr::null_mut()) };
    if options.is_null() {
        return None;
    }
    // SAFETY: the array ends at the option without a keyword, and its strings are null or end in NUL. They are copied
    // before it is freed.
    unsafe {
        let all = (0..).map(|index| &*options.add(index)).take_while(|option| !option.keyword.is_null());
        let set = all.filter(|option| !option.val.is_null()).map(|option| {
            let (keyword, value) = (CStr::from_ptr(option.keyword), CStr::from_ptr(option.val));
            (keyword.to_string_lossy().into_owned(), value.to_bytes().to_vec())
        });
        let settings = set.collect();
        pq_sys::PQconninfoFree(options);
        Some(settings)
    }
}
