--- The game itself.
return function(world, view, controls, switch)
  local Play = {}
  local arena = world.arena

  --- ( -- ) Starts from the first wave.
  function Play:enter()
    arena.begin()
  end

  --- ( dt:number -- ) Steps the world with the player's keys, until the last life is gone.
  function Play:update(dt)
    arena.update(controls.read(), dt)
    if arena.is_over() then
      switch "game_over"
    end
  end

  --- ( key:string -- ) Sets off a flare.
  function Play:keypressed(key)
    if controls.is_flare(key) then
      arena.set_off_flare()
    end
  end

  --- ( -- ) The field, under the score.
  function Play:render()
    view.stage.draw()
    view.hud.draw()
  end

  return Play
end
