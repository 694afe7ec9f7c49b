//! What goes in comes out, and junk is refused without a panic.

use proptest::prelude::*;
use proptest::sample::select;

use super::pack::{Format, Value};
use super::*;

const COMPRESSIONS: &[Compression] = &[Compression::Lz4, Compression::Zlib, Compression::Gzip, Compression::Deflate];

const OPTIONS: &[&str] = &[
    "b",
    "B",
    "h",
    "H",
    "i",
    "I3",
    "i16",
    "l",
    "J",
    "T",
    "f",
    "d",
    "s",
    "s1",
    "c3",
    "z",
    "x",
    "<",
    ">",
    "=",
    " ",
    "!",
    "!4",
    "!3",
    "X",
    "i0",
    "c",
    "c99999999999999999999",
    "?",
];

#[test]
fn a_block_that_claims_more_than_the_limit_is_refused() {
    let error = Compression::Lz4.decompress(b"\xff\xff\xff\xff\x10a").unwrap_err();
    assert!(error.to_string().contains("1 GiB"));
}

#[test]
fn a_large_result_comes_out_whole() {
    let bytes = b"tile".repeat(9 << 20);
    assert!(Compression::Deflate.decompress(&Compression::Deflate.compress(&bytes, 1).unwrap()).unwrap() == bytes);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn encoded_bytes_decode(bytes: Vec<u8>, line_length in 0..30_usize) {
        for encoding in [Encoding::Base64, Encoding::Hex] {
            prop_assert_eq!(encoding.decode(&encoding.encode(&bytes, line_length)), Ok(bytes.clone()));
        }
        prop_assert!(Encoding::Base64.decode(&bytes).is_ok());
    }

    #[test]
    fn compressed_bytes_expand_and_a_part_of_them_never_gives_the_whole(
        format in select(COMPRESSIONS),
        bytes in prop::collection::vec(0..4_u8, 1..300),
        level in -1..12_i64,
    ) {
        let packed = format.compress(&bytes, level).unwrap();
        prop_assert_eq!(&format.decompress(&packed).unwrap(), &bytes);
        prop_assert!(format.decompress(&packed[..packed.len() / 2]).is_err());
    }

    #[test]
    fn packed_values_unpack_and_junk_stays_in_bounds(
        options in prop::collection::vec(select(OPTIONS), 0..6),
        number in 0..128_u8,
        junk: Vec<u8>,
    ) {
        let Ok(format) = Format::parse(options.concat().as_bytes()) else { return Ok(()) };
        let value = |is_text| if is_text { Value::Text(b"abc".into()) } else { Value::Number(number.into()) };
        let values: Vec<_> = format.takes_text().map(value).collect();
        let packed = format.pack(&values).unwrap();
        prop_assert_eq!(format.unpack(&packed, 0), Ok((values, packed.len())));
        prop_assert!(format.size().ok().is_none_or(|size| size == packed.len()));
        prop_assert!(format.unpack(&junk, 0).ok().is_none_or(|(_, end)| end <= junk.len()));
    }
}
