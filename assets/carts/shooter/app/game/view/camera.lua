--- Shakes the picture when something big happens.
return function(graphics, events, tuning)
  local camera = {}
  local unrest, clock = 0, 0

  --- ( amount:number -- ) Adds shake, up to 1.
  local function jolt(amount)
    unrest = math.min(unrest + amount, 1)
  end

  events.listen {
    destroyed = function(enemy) jolt(enemy.radius / 60) end,
    flared = function() jolt(0.7) end,
    hurt = function() jolt(1) end,
    stepped = function(dt) unrest, clock = math.max(unrest - 1.8 * dt, 0), clock + dt end,
  }

  --- ( -- ) Moves what is drawn next.
  function camera.apply()
    local reach = tuning.shake * unrest ^ 2
    graphics.translate(reach * math.sin(clock * 71), reach * math.cos(clock * 53))
  end

  return camera
end
