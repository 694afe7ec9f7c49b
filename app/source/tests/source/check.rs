//! What `check` reports, and what it must not.

use cartwright_source::{Index, carts};

use crate::{assert_lines, glossary, index};

#[track_caller]
fn check(fixture: &str, expected: &str) {
    assert_lines(index(fixture).diagnostics(), expected);
}

#[test]
fn a_stack_comment_that_is_certainly_wrong_is_an_error_at_its_line() {
    check(
        "@write main.lua
        --- ( x y:number -- sum )
        function add(x, y, z) return x + y + z end
        --- ( x -- low high )
        function split(x) return x end
        --- ( y x -- )
        function move(x, y) end
        --- ( -- )
        function count() return 1 end
        --- ( x -- half? ) See [add] and [ad].
        function halve(x) if x % 2 == 0 then return x / 2 end end",
        "main.lua:1: the stack comment of `add` has 2 inputs, but the function takes 3. The code says `( x y:number z -- sum )`.
        main.lua:3: the stack comment of `split` has 2 outputs, but the function returns 1 value. The code says `( x -- low )`.
        main.lua:5: the stack comment of `move` has `y` in another position than the function. The code says `( x y -- )`.
        main.lua:7: the stack comment of `count` has no outputs, but the function returns 1 value. The code says `( -- number )`.
        main.lua:9: [ad] links to no word. Did you mean `add`?",
    );
}

#[test]
fn what_may_be_right_is_not_reported() {
    check(
        "@write main.lua
        local Gun = class 'Gun'
        local Rifle = class('Rifle', Gun)
        --- ( -- x y ) Of [Rifle:fire], [fire], [math.floor], [x], `[code]`, list[i], [0, 1] and [text](url).
        function Gun:position() return unpack(self.at) end
        --- ( target -- )
        function Gun.fire(self, target) return nil end
        --- ( a b -- area )
        function Gun:area(...) error 'abstract' end
        --- ( n -- )
        function Gun:tick(count, _unused) return self:position() end
        -- A plain comment's [brackets] are not links.
        ---@param renamed number
        function plain(x) end",
        "",
    );
}

#[test]
fn spaces_that_matter_are_kept() {
    check("@write main.lua\nx = 1 .. 2 .. .5 - -1 .. ... t[ [[k]] ] = { 1, 2, 3, n = 0xe - 1 } y = 1. or a . b", "");
    for broken in ["x = a = = b", "x = a < = b", "x = a . . b", "x = 1 2", "x = 'open\nprint('a')", "t = { 1, 2, 3 4 }"]
    {
        assert_eq!(index(&format!("@write main.lua\n\n{broken}\n\n")).diagnostics()[0].place.line, 2, "{broken}");
    }
}

#[test]
fn a_long_file_is_read_as_one() {
    let long =
        |end: &str| index(&format!("@write main.lua\nlocal M = {{}}\n{}{end}", "function M.f() end\n".repeat(900)));
    let whole = long("function M.last() end M.last() return M");
    let (last, word) = whole.words().last().unwrap();
    assert_eq!((word.place.line, whole.uses(last).len(), whole.diagnostics()), (902, 1, &[][..]));
    assert_eq!(long("x = = 1").diagnostics()[0].place.line, 902);
    let early_return = format!("@write main.lua\nreturn {{ {} }}\nlocal late", "a, ".repeat(900));
    assert_eq!(index(&early_return).diagnostics()[0].place.line, 2);
}

#[test]
fn a_broken_file_has_one_error_and_keeps_its_words() {
    let index = index("@write main.lua\nfunction before(a) end\nif a != 1 then end\nfunction after(b) end");
    assert_lines(glossary(&index), "before ( a -- )\nafter ( b -- )");
    let [error] = index.diagnostics() else { panic!("{:?}", index.diagnostics()) };
    assert!(error.is_error() && error.place.line == 2 && error.message.contains("~="), "{error}");
}

#[test]
fn what_the_engine_lacks_is_a_warning_unless_the_game_is_ready_for_it() {
    check(
        "@write main.lua
        local sound = love.audio
        love.thread.newThread('x')
        sound.newSorce('x')
        if sound.getOldThing then sound.getOldThing() end
        function sound.own() end sound.own()
        require 'enet' pcall(require, 'ffi')
        print(7 // 2)
        sound.newSource('Bang.wav') sound.newSource('saved.wav')
        local shape = love.physics.newFixture():getShape() shape:getPoints() shape:release() shape:explode()
        function love.errhand() love.graphics.setPixelEffect() end
        @write bang.wav
        @write lib/unused.lua
        love.video.newVideoStream()",
        "main.lua:2: warning: Cartwright has no `love.thread.newThread`, so this call will fail.
        main.lua:3: warning: Cartwright has no `love.audio.newSorce`, so this call will fail. Did you mean `newSource`?
        main.lua:6: warning: Cartwright has no `enet`, so this `require` will fail.
        main.lua:7: warning: games run on LuaJIT, which has no `//`. Use `math.floor` or the `bit` library.
        main.lua:8: warning: there is no `Bang.wav`, but there is `bang.wav`. Match its letter case.
        main.lua:9: warning: Cartwright has no `Shape:explode`, so this call will fail.",
    );
}

#[test]
fn a_missing_require_is_an_error_only_if_it_stops_the_boot() {
    check(
        "@write main.lua\nrequire 'player'\nif debugging then require 'debugger' end\n@write player.lua\nrequire 'wepon'\n@write weapon.lua\n@write old.lua\nrequire 'gone'",
        "player.lua:1: there is no `wepon.lua`. Did you mean `weapon.lua`?",
    );
}

#[test]
fn a_carts_misspellings_come_with_the_nearest_name() {
    check(
        "@write app/main.lua
        local gun = import 'lib/gun'
        import 'lib/Gun' import '../../outside' optional 'lib/absent'
        scene('title', {}) switch 'titel'
        gun._jam() prnit(assets.sprites.heor)
        return { assets = { sprites = { hero = 'sprites/hero.png', rock = 'sprites/rokc.png' } } }
        @write sprites/hero.png
        @write sprites/rock.png
        @write app/lib/gun.lua
        return { _jam = function() end }",
        "app/main.lua:2: `../../outside` leaves the cart. Move it into the cart, and name it relative to this file.
        app/main.lua:2: there is no `app/lib/Gun.lua`, but there is `app/lib/gun.lua`. Match its letter case.
        app/main.lua:3: there is no scene `titel`. Did you mean `title`?
        app/main.lua:4: warning: `_jam` is private to `app/lib/gun.lua`. Rename it there without the `_`.
        app/main.lua:4: warning: no asset `heor` is declared. Did you mean `hero`?
        app/main.lua:4: warning: nothing defines `prnit`. Did you mean `print`?
        app/main.lua:5: there is no `sprites/rokc.png`. Did you mean `sprites/rock.png`?",
    );
}

#[test]
fn an_import_cycle_shows_its_chain() {
    check(
        "@write app/main.lua\nimport 'lib/a'\n@write app/lib/a.lua\nimport 'b'\nrequires 'a'\n@write app/lib/b.lua\n\nimport 'a'",
        "app/lib/b.lua:2: import cycle: app/lib/a.lua:1 → app/lib/b.lua:2 → app/lib/a.lua. Change one `import` to `requires`.",
    );
}

#[test]
fn the_samples_are_clean() {
    assert!(!carts::samples().is_empty());
    for sample in carts::samples() {
        assert_lines(Index::build(&sample).diagnostics(), "");
    }
}
