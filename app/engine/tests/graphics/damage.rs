//! Damaged shaders, fonts and pictures are errors, never panics. `PROPTEST_CASES` asks for a longer run.

use cartwright_engine::pixels::Encoding;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::*;

/// Has `try_it` try `whole` with a few of its parts removed, repeated or replaced by others of it.
fn damage<T: Clone>(whole: &[T], cases: u32, try_it: impl Fn(Vec<T>)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |asked| asked.parse().unwrap());
    let config = ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let run = runner.run(&vec(any::<(Index, Index, u8)>(), 1..4), |edits| {
        let mut parts = whole.to_vec();
        for (place, other, how) in edits {
            let (place, other) = (place.index(parts.len()), other.get(whole).clone());
            match how % 3 {
                0 => drop(parts.remove(place)),
                1 => parts.insert(place, other),
                _ => parts[place] = other,
            }
        }
        try_it(parts);
        Ok(())
    });
    run.unwrap();
}

#[test]
fn a_damaged_shader_compiles_or_is_refused_with_a_reason() {
    let code = "#define N 2 \n struct L { bool on ; Image art ; mat3 m ; } ; uniform L l [ N ] ; uniform Image i [ 2 ] ; \n \
        layout ( location = 3 ) varying mat2 v [ 2 ] ; uniform vec2 u = vec2 ( 1 ) ; const int K = 1 ; \n \
        float [ 2 ] f ( inout float x ) ; vec4 position ( mat4 m , vec4 p ) { return m * p ; } \n \
        vec4 effect ( vec4 c , Image t , vec2 uv , vec2 p ) { const int n = 3 ; float w [ n ] ; \n \
        switch ( K != 0 == l [ 0 ] . on && p . x ++ > 1 || true ? 1 : K % 2 ) { case 0 : f ( c . r ) ; default : { break ; } } \n \
        return Texel ( l [ K ] . art , mat2 ( c ) * u ) / 0. + Texel ( i [ 0 ] , v [ 1 ] [ 0 ] ) ; } \n \
        float [ 2 ] f ( inout float x ) { return float [ 2 ] ( x , x ) ; }";
    let compile = |code: String| Shader::new(&[ShaderSource { path: None, code }], false).map(drop);
    compile(code.to_owned()).unwrap();
    damage(&code.split(' ').collect::<Vec<_>>(), 60, |words| {
        let refusal = compile(words.join(" ")).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(!refusal.contains("the compiler failed"), "{}", words.join(" "));
    });
}

fn print_with(rasterizer: Result<Rasterizer>) {
    let Ok(rasterizer) = rasterizer else { return };
    let (font, wrapping) =
        (Font::new(rasterizer, Sampling::default(), false), Wrapping { limit: 9.0, align: Align::Justify });
    Graphics::new(1, 1).print(&font, RichText::plain("ab a\tgb\né"), Some(wrapping), at(0.0, 0.0));
}

#[test]
fn a_damaged_bm_font_prints_or_is_refused() {
    let definition = "info| face=|\"|é|\"|\ncommon| lineHeight=|2| base=|2147483647|\npage| id=|0| file=|\"a\"|\n\
        char| id=|97| x=|1| y=|0| width=|1| height=|1| xoffset=|-|2147483648| yoffset=|-2147483648| xadvance=|1e99| page=|0|\n\
        char| id=|32| width=|2| xadvance=|nan|\nkerning| first=|97| second=|98| amount=|-32768";
    damage(&definition.split('|').collect::<Vec<_>>(), 300, |parts| {
        Rasterizer::bm_font_pages(&parts.concat());
        print_with(Rasterizer::bm_font(&parts.concat(), vec![(0, row_of(&[RED, GREEN]))], 1.0));
    });
}

#[test]
fn a_damaged_true_type_font_prints_or_is_refused() {
    let file = include_bytes!("../../../../assets/fonts/game/Vera.ttf");
    // Most of the file is glyphs that are never asked for, so the damage is to whole stretches of it.
    damage(&file.chunks(64).collect::<Vec<_>>(), 60, |parts| {
        for hinting in [Hinting::Normal, Hinting::Mono] {
            print_with(Rasterizer::true_type(Some(parts.concat()), 14.0, hinting, 1.0));
        }
    });
}

#[test]
fn a_damaged_picture_decodes_or_is_refused() {
    for encoding in [Encoding::Png, Encoding::Tga] {
        damage(&row_of(&[RED, GREEN, BLUE]).encode(encoding).unwrap(), 200, |file| drop(ImageData::decode(&file)));
    }
}
