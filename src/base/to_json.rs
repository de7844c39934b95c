//! Writes the JSON of `Notice::to_json`, `scrub` and the edge, so that the native crate needs no dependency.

use crate::base::json::Json;

pub trait ToJson {
    fn write_json(&self, output: &mut String);
}

pub fn to_json(value: &dyn ToJson) -> String {
    let mut output = String::new();
    value.write_json(&mut output);
    output
}

/// Fields whose value writes nothing, as `None` does, are left out.
pub struct Object<'a>(pub &'a [(&'a str, &'a dyn ToJson)]);

impl ToJson for Object<'_> {
    fn write_json(&self, output: &mut String) {
        output.push('{');
        for (name, value) in self.0 {
            write_entry(output, &mut |output| {
                name.write_json(output);
                output.push(':');
                let start = output.len();
                value.write_json(output);
                output.len() > start
            });
        }
        output.push('}');
    }
}

/// Text that is JSON already.
#[allow(dead_code, reason = "only the server uses it")]
pub struct Raw<'a>(pub &'a str);

impl ToJson for Raw<'_> {
    fn write_json(&self, output: &mut String) {
        output.push_str(self.0);
    }
}

impl ToJson for str {
    fn write_json(&self, output: &mut String) {
        output.push('"');
        for character in self.chars() {
            if matches!(character, '"' | '\\' | '\0'..' ') {
                output.push('\\');
            }
            if character < ' ' {
                output.push_str(if character < '\x10' { "u000" } else { "u001" });
                output.push(char::from(b"0123456789abcdef"[character as usize & 15]));
            } else {
                output.push(character);
            }
        }
        output.push('"');
    }
}

impl ToJson for String {
    fn write_json(&self, output: &mut String) {
        self.as_str().write_json(output);
    }
}

impl ToJson for bool {
    fn write_json(&self, output: &mut String) {
        output.push_str(if *self { "true" } else { "false" });
    }
}

impl ToJson for u64 {
    fn write_json(&self, output: &mut String) {
        if *self >= 10 {
            (self / 10).write_json(output);
        }
        output.push(char::from(b'0' + (self % 10) as u8));
    }
}

impl ToJson for u32 {
    fn write_json(&self, output: &mut String) {
        u64::from(*self).write_json(output);
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn write_json(&self, output: &mut String) {
        (**self).write_json(output);
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn write_json(&self, output: &mut String) {
        if let Some(value) = self {
            value.write_json(output);
        }
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn write_json(&self, output: &mut String) {
        output.push('[');
        for item in self {
            write_entry(output, &mut |output| {
                item.write_json(output);
                true
            });
        }
        output.push(']');
    }
}

/// Appends a copy of a container. `write` appends one entry, or returns false to leave it out.
pub fn write_container<'a>(
    output: &mut String,
    container: Json<'a>,
    write: &mut dyn FnMut(&mut String, Json<'a>, Json<'a>) -> bool,
) {
    output.push(if container.is_object() { '{' } else { '[' });
    for (key, value) in container.entries() {
        write_entry(output, &mut |output| write(output, key, value));
    }
    output.push(if container.is_object() { '}' } else { ']' });
}

fn write_entry(output: &mut String, write: &mut dyn FnMut(&mut String) -> bool) {
    let start = output.len();
    if !matches!(output.as_bytes().last(), Some(b'{' | b'[')) {
        output.push(',');
    }
    if !write(output) {
        output.truncate(start);
    }
}
