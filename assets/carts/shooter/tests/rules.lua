--- Plays a world of its own, with no screen, sound or keys. Run it with `cartwright run shooter --test`.
local tuning = import "../app/game/tuning"
local make_events = import "../app/game/events"
local world = mount("../app/game/world", { bullets = bullets, events = make_events(), tuning = tuning })
local arena, pool = world.arena, world.shots.pool
local STILL = { x = 0, y = 0, focus = false }

--- ( seconds:number intent:table? -- ) Holds those controls, or else lets the pilot fly.
local function play(seconds, intent)
  for _ = 1, seconds * 60 do
    arena.update(intent or world.pilot.steer(arena.ship, arena.enemies), 1 / 60)
  end
end

--- ( distance:number -- ) Starts a game with one still bullet that far below the ship.
local function begin_beside_bullet(distance)
  arena.begin()
  pool:spawn("dew", arena.ship.x, arena.ship.y + distance, 0, 0)
end

return {
  a_hit_costs_one_life_and_shields_the_ship = function()
    begin_beside_bullet(0)
    play(0.1, STILL)
    pool:spawn("dew", arena.ship.x, arena.ship.y, 0, 0)
    play(0.1, STILL)
    assert(arena.ship.lives == tuning.ship.lives - 1)
  end,

  a_near_miss_scores = function()
    begin_beside_bullet(tuning.ship.graze_radius)
    play(0.1, STILL)
    assert(arena.ship.lives == tuning.ship.lives and world.score.points > 0)
  end,

  a_flare_turns_bullets_into_pollen = function()
    begin_beside_bullet(-300)
    arena.set_off_flare()
    play(0.5, STILL)
    assert(pool:getCount("dew") == 0 and pool:getCount("pollen") == 1)
  end,

  a_part_moves_its_owner = function()
    local moth = world.enemy("moth", "weave", 100)
    moth.flight:update(1)
    assert(moth.y == select(2, world.paths.weave(1, 100)))
  end,

  the_same_flying_gives_the_same_score = function()
    arena.begin()
    play(15)
    local first = world.score.points
    arena.begin()
    play(15)
    assert(first > 0 and world.score.points == first)
  end,

  the_nightbloom_can_be_beaten = function()
    arena.begin()
    arena.director.wave = #world.waves - 1
    for _ = 1, 60 do
      arena.ship.shield = 2
      play(1)
      if arena.director.night > 1 then
        return
      end
    end
    error("it outlasted a minute of fire")
  end,
}
