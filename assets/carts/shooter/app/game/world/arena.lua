--- One game: the ship, its enemies, and what they do to each other.
return function(ship, enemy, director, shots, score, events, tuning)
  local arena = { ship = ship(), enemies = {}, time = 0 }

  --- ( is_demo:boolean? -- ) Clears the field. A demo has the Nightbloom alone, and nobody can be hurt.
  function arena.begin(is_demo)
    shots.pool:clear()
    score.reset()
    arena.ship, arena.flare, arena.time, arena.is_demo = ship(), nil, 0, is_demo
    arena.director = director()
    arena.enemies = { is_demo and enemy("nightbloom", "reign", tuning.field.width / 2) or nil }
    events.announce("began", is_demo)
  end

  --- ( -- over:boolean ) Whether the ship is out of lives.
  function arena.is_over()
    return arena.ship.lives <= 0
  end

  --- ( -- ) Sets off a flare, if the ship has one and none is burning.
  function arena.set_off_flare()
    if not arena.flare and arena.ship:spend_flare() then
      arena.flare = { x = arena.ship.x, y = arena.ship.y, radius = 0 }
      for _, foe in ipairs(arena.enemies) do
        foe:hurt(tuning.flare.damage)
      end
      events.announce("flared", arena.flare)
    end
  end

  --- ( dt:number -- ) Widens the flare, which turns the bullets that it meets into pollen.
  local function spread_flare(dt)
    local flare = arena.flare
    flare.radius = flare.radius + tuning.flare.speed * dt
    shots.pollinate(flare.x, flare.y, flare.radius)
    arena.flare = flare.radius < tuning.flare.reach and flare or nil
  end

  --- ( foe:Enemy -- ) Pays for a kill.
  local function reap(foe)
    score.add(foe.kind.worth)
    shots.pool:emit("pollen", foe.x, foe.y, { count = foe.kind.pollen, speed = 90, angle = foe.x })
    if foe.kind.pollinates then
      shots.pollinate(foe.x, foe.y, foe.kind.pollinates)
    end
    arena.ship.lives = math.min(arena.ship.lives + (foe.kind.lives or 0), tuning.ship.lives)
    events.announce("destroyed", foe)
  end

  --- ( -- ) Lands the ship's bolts on all enemies at once, and drops those that died or left.
  local function strike()
    local total, counts = shots.pool:hit("bolt", arena.enemies)
    for index = 1, total do
      local _, x, y = shots.pool:getHit(index)
      events.announce("struck", x, y)
    end
    local survivors = {}
    for index, foe in ipairs(arena.enemies) do
      foe:hurt(arena.is_over() and 0 or counts[index])
      if foe:vigour() == 0 then
        reap(foe)
      elseif not foe.flight:has_left() then
        survivors[#survivors + 1] = foe
      end
    end
    arena.enemies = survivors
  end

  --- ( intent:table dt:number -- ) Steps the game. `intent` is what [controls.read] gives.
  function arena.update(intent, dt)
    arena.time = arena.time + dt
    if arena.is_demo then
      arena.ship:fly(intent, dt)
    elseif not arena.is_over() then
      arena.director:update(arena.enemies, dt)
      arena.ship:update(intent, dt)
    end
    for _, foe in ipairs(arena.enemies) do
      foe:update(arena.ship, dt * arena.director:haste())
    end
    shots.pool:update(dt)
    if arena.flare then
      spread_flare(dt)
    end
    strike()
    events.announce("stepped", dt)
  end

  return arena
end
