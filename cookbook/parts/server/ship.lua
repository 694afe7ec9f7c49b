return function(maybe_graphics)
  local ship = { x = 0, font = maybe_graphics and maybe_graphics.newFont(16) }

  --- ( dt:number -- ) Flies to the right.
  function ship.update(dt)
    ship.x = ship.x + 60 * dt
  end

  return ship
end
