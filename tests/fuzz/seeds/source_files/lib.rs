//! Doc.
#![allow(unused)]
fn f<'a>() { r#"}"#; '\''; "\""; /* /* */ */ }
#[cfg(test)]
mod tests { #[test] fn a() {} }
