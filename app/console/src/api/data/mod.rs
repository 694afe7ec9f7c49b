//! `love.data`: encodings, hashes, compression and packing.

mod objects;

use std::rc::Rc;

use engine::data::{
    Compression, Encoding, HASHES,
    pack::{Format, Value},
};

use self::objects::{ByteData, CompressedData};
use crate::bind::{Api, Call, Out, Result, out};

const COMPRESSIONS: &[(&str, Compression)] = &[
    ("lz4", Compression::Lz4),
    ("zlib", Compression::Zlib),
    ("gzip", Compression::Gzip),
    ("deflate", Compression::Deflate),
];

pub fn bind(api: &mut Api) {
    api.module("data")
        .pure("encode", |call| {
            contained(call, encoding(call)?.encode(&call.data(3)?, call.number_or(4, 0.0)? as usize))
        })
        .pure("decode", |call| contained(call, encoding(call)?.decode(&call.data(3)?)?))
        .pure("hash", |call| out(Out::bytes(call.choice(1, "hash function", HASHES)?(&call.data(2)?))))
        .pure("compress", compress)
        .pure("decompress", decompress)
        .pure("pack", pack)
        .pure("unpack", unpack)
        .pure("getPackedSize", |call| out(Format::parse(&call.bytes(1)?)?.size()?));
    objects::bind(api);
}

/// The name that goes with a value in a list for [`Call::choice`].
pub fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: T) -> Option<&'static str> {
    names.iter().find(|entry| entry.1 == value).map(|entry| entry.0)
}

fn wants_object(call: &Call) -> Result<bool> {
    call.choice(1, "container type", &[("data", true), ("string", false)])
}

fn contained(call: &Call, bytes: Vec<u8>) -> Result<Out> {
    if wants_object(call)? { out(ByteData::new(bytes)) } else { out(Out::bytes(bytes)) }
}

fn encoding(call: &Call) -> Result<Encoding> {
    call.choice(2, "encode format", &[("base64", Encoding::Base64), ("hex", Encoding::Hex)])
}

fn compression(call: &Call) -> Result<Compression> {
    call.choice(2, "compressed data format", COMPRESSIONS)
}

fn compress(call: &Call) -> Result<Out> {
    let format = compression(call)?;
    let bytes = format.compress(&call.data(3)?, call.integer_or(4, -1)?)?;
    if wants_object(call)? { out(Rc::new(CompressedData { format, bytes })) } else { out(Out::bytes(bytes)) }
}

fn decompress(call: &Call) -> Result<Out> {
    let bytes = match call.object::<CompressedData>(2) {
        Ok(data) => data.format.decompress(&data.bytes),
        Err(_) => compression(call)?.decompress(&call.data(3)?),
    };
    contained(call, bytes.map_err(|error| format!("Could not decompress the data: {error}"))?)
}

fn pack(call: &Call) -> Result<Out> {
    let format = Format::parse(&call.bytes(2)?)?;
    let value = |(is_text, position)| match is_text {
        true => call.bytes(position).map(|text| Value::Text(text.into_owned())),
        false => call.number(position).map(Value::Number),
    };
    contained(call, format.pack(&format.takes_text().zip(3..).map(value).collect::<Result<Vec<_>>>()?)?)
}

fn unpack(call: &Call) -> Result<Out> {
    let (format, bytes) = (Format::parse(&call.bytes(1)?)?, call.data(2)?);
    let offset = match call.integer_or(3, 1)? {
        position @ 0.. => position - 1,
        from_end => bytes.len() as i64 + from_end,
    };
    if !(0..=bytes.len() as i64).contains(&offset) {
        return Err(call.arg(3).bad("initial position out of string"));
    }
    let (values, end) = format.unpack(&bytes, offset as usize)?;
    let values = values.into_iter().map(|value| match value {
        Value::Number(number) => number.into(),
        Value::Text(text) => Out::bytes(text),
    });
    out((Out::many(values), end + 1))
}
