--- The player's ship.
return function(parts, patterns, shots, score, events, tuning)
  local Ship = class "Ship"

  --- ( -- ) Waits at the bottom of the field, with all its lives and flares.
  function Ship:init()
    self.x, self.y = tuning.field.width / 2, tuning.field.height - 90
    self.lives, self.flares = tuning.ship.lives, tuning.ship.flares
    self.shield, self.lean, self.focused = 0, 0, false
    self.gun = parts.gun(self, patterns.wide)
  end

  --- ( intent:table dt:number -- ) Flies, fires, and meets whatever is there.
  function Ship:update(intent, dt)
    self:fly(intent, dt)
    self.gun.pattern = self.focused and patterns.narrow or patterns.wide
    if self.gun:update(dt) then
      events.announce("fired")
    end
    self.shield = math.max(self.shield - dt, 0)
    self:gather()
    self:dodge()
  end

  --- ( intent:table dt:number -- ) Moves within the field, no faster on a diagonal.
  function Ship:fly(intent, dt)
    self.focused = intent.focus
    local speed = intent.focus and tuning.ship.focused_speed or tuning.ship.speed
    local step = speed * dt / math.max(math.sqrt(intent.x ^ 2 + intent.y ^ 2), 1)
    self.x = math.min(math.max(self.x + intent.x * step, 16), tuning.field.width - 16)
    self.y = math.min(math.max(self.y + intent.y * step, 60), tuning.field.height - 20)
    self.lean = self.lean + (intent.x - self.lean) * 12 * dt
  end

  --- ( radius:number -- targets:table ) A circle round the ship, as the pool wants it.
  function Ship:circle(radius)
    return { { x = self.x, y = self.y, radius = radius } }
  end

  --- ( -- ) Scores the pollen within reach.
  function Ship:gather()
    local caught = shots.pool:hit("pollen", self:circle(tuning.ship.catch_radius))
    if caught > 0 then
      score.add(caught * tuning.score.pollen)
      events.announce("gathered", self, caught)
    end
  end

  --- ( -- ) Scores near misses, and loses a life to a hit. Each life has its own flares.
  function Ship:dodge()
    if self.shield > 0 then
      return
    end
    local near = shots.pool:touch(shots.hostile, self:circle(tuning.ship.graze_radius))
    if near > 0 then
      score.add_graze(near)
      events.announce("grazed", self)
    end
    if shots.pool:hit(shots.hostile, self:circle(tuning.ship.hit_radius)) > 0 then
      self.lives, self.shield = self.lives - 1, tuning.ship.shield_time
      self.flares = tuning.ship.flares
      score.break_streak()
      shots.pollinate(self.x, self.y, 150)
      events.announce("hurt", self)
    end
  end

  --- ( -- spent:boolean ) Uses up a flare, if there is one, and is safe for a while.
  function Ship:spend_flare()
    if self.flares == 0 then
      return false
    end
    self.flares, self.shield = self.flares - 1, tuning.ship.shield_time
    return true
  end

  return Ship
end
