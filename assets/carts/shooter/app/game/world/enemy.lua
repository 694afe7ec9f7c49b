--- An enemy: a row of the bestiary, put together from parts.
return function(parts, bestiary, paths, patterns)
  local Enemy = class "Enemy"
  -- These read through to the bestiary, so an edit there reaches enemies that are already flying.
  Enemy:via("kind", "radius", "health")
  Enemy:using(parts.mortal)

  --- ( kind:string path:string x:number -- ) Enters above the field at `x`.
  function Enemy:init(kind, path, x)
    self.kind = bestiary[kind]
    self.damage, self.flash, self.phase, self.guns = 0, 0, 0, {}
    self.flight = parts.flight(self, paths[path], x)
  end

  --- ( target:table dt:number -- ) Flies on, and fires at the target once it is on the field.
  function Enemy:update(target, dt)
    self.flight:update(dt)
    self:recover(dt)
    if self.y > 40 then
      self:arm()
      for _, gun in ipairs(self.guns) do
        gun:update(dt, target)
      end
    end
  end

  --- ( -- ) Takes up the guns of the phase that its health calls for.
  function Enemy:arm()
    local phases = self.kind.phases
    local phase = math.min(math.floor((1 - self:vigour()) * #phases) + 1, #phases)
    if phase ~= self.phase then
      self.guns = {}
      for index, name in ipairs(phases[phase]) do
        self.guns[index] = parts.gun(self, patterns[name], self.phase == 0 and 0.4 or 1.5)
      end
      self.phase = phase
    end
  end

  return Enemy
end
