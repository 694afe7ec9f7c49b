--- Fires a pattern, over and over, from wherever its owner is.
return function(shots)
  local Gun = class "Gun"
  Gun:via("owner", "x", "y")

  --- ( owner:table pattern:table delay:number? -- ) Fires its first volley after `delay` seconds.
  function Gun:init(owner, pattern, delay)
    self.owner, self.pattern = owner, pattern
    self.wait, self.heading, self.volleys = delay or 0, 0, 0
  end

  --- ( dt:number target:table? -- fired:boolean ) Fires if it is time to. An aimed pattern needs the target.
  function Gun:update(dt, target)
    self.wait = self.wait - dt
    if self.wait > 0 then
      return false
    end
    local pattern = self.pattern
    if pattern.aimed then
      self.heading = math.atan2(target.y - self.y, target.x - self.x)
    end
    shots.pool:emit(pattern.group, self.x, self.y, pattern, self.heading)
    self.heading, self.volleys = self.heading + (pattern.spin or 0), self.volleys + 1
    local rests = pattern.burst and self.volleys % pattern.burst == 0
    self.wait = self.wait + (rests and pattern.rest or pattern.every)
    return true
  end

  return Gun
end
