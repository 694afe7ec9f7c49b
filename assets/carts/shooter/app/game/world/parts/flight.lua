--- Carries its owner along a path.
return function(tuning)
  local Flight = class "Flight"
  Flight:via("owner", "x", "y")

  local OUT_OF_SIGHT = 110

  --- ( owner:table path:function start:number -- ) Puts the owner at the start of the path.
  function Flight:init(owner, path, start)
    self.owner, self.path, self.start, self.age, self.heading = owner, path, start, 0, math.pi / 2
    self.x, self.y = path(0, start)
  end

  --- ( dt:number -- ) Moves the owner: writing `x` and `y` here writes them there.
  function Flight:update(dt)
    self.age = self.age + dt
    local x, y = self.path(self.age, self.start)
    self.heading = math.atan2(y - self.y, x - self.x)
    self.x, self.y = x, y
  end

  --- ( -- gone:boolean ) Whether the owner is well outside the field.
  function Flight:has_left()
    local field = tuning.field
    return math.min(self.x, self.y, field.width - self.x, field.height - self.y) < -OUT_OF_SIGHT
  end

  return Flight
end
