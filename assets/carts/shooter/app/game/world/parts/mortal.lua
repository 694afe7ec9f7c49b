--- Words for anything with `health`, `damage` and `flash`.
return function()
  local Mortal = class "Mortal"

  --- ( amount:number -- ) Takes damage, and flashes if there was any.
  function Mortal:hurt(amount)
    self.damage = self.damage + amount
    self.flash = amount > 0 and 1 or self.flash
  end

  --- ( dt:number -- ) Lets the flash fade.
  function Mortal:recover(dt)
    self.flash = math.max(self.flash - 8 * dt, 0)
  end

  --- ( -- share:number ) How much health is left, from 1 down to 0.
  function Mortal:vigour()
    return math.max(1 - self.damage / self.health, 0)
  end

  return Mortal
end
