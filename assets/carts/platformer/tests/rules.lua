--- Plays tiny levels without a screen. Run them with `cartwright run --test`.
local tuning = import "../app/tuning"
local World = import "../app/world/world"
import "../app/things/beetle"
import "../app/things/firefly"
import "../app/things/lantern"

--- ( tiles:string -- world ) A world in which the hero has found the ground. Spaces part the rows.
local function world_of(tiles)
  local world = World()
  world:lay_out(tiles)
  world:update(1 / 60, {})
  return world
end

--- ( world seconds controls -- highest:number ) Holds the controls, and says how far the hero rose.
local function hold(world, seconds, controls)
  local start, highest = world.hero.y, 0
  for _ = 1, seconds * 60 do
    world:update(1 / 60, controls)
    highest = math.max(highest, start - world.hero.y)
  end
  return highest
end

return {
  a_held_jump_reaches_the_tuned_height = function()
    assert(math.abs(hold(world_of "@ #", 1, { jump = true }) - tuning.jump_height) < 4)
  end,

  a_tap_jumps_lower = function()
    local world = world_of "@ #"
    hold(world, 0.05, { jump = true })
    assert(hold(world, 1, {}) < tuning.jump_height / 2)
  end,

  a_wall_stops_the_hero = function()
    local world = world_of "@.#. ####"
    hold(world, 1, { right = true })
    assert(world.hero.x > 24 and world.hero.x <= 27)
  end,

  a_plank_is_solid_only_from_above = function()
    local world = world_of ". = @ #"
    hold(world, 1, { jump = true })
    assert(world.hero.grounded and world.hero.y == 16)
  end,

  a_beetle_sends_the_hero_back_to_the_lantern = function()
    local world = world_of "@l....b #######"
    hold(world, 0.6, { right = true })
    hold(world, 1.5, {})
    assert(world.hero.x == 24)
  end,

  an_edit_of_the_level_keeps_what_was_gathered = function()
    local world = world_of "@*...* ######"
    hold(world, 0.3, { right = true })
    world:lay_out "@*..** ######"
    local gathered, total = world:score()
    assert(gathered == 1 and total == 3)
  end,

  the_hero_climbs_out_of_new_earth = function()
    local world = world_of ". @ #"
    world:lay_out "@ # #"
    world.hero:climb_out(world.map)
    assert(world.hero.y == 16)
  end,
}
