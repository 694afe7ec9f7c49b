--- The title, over a demo that the robot pilot flies.
return function(world, view, controls, switch)
  local Title = {}
  local arena = world.arena
  local HEAD_START = 8

  --- ( -- ) Starts the demo some seconds in, with the flower already open.
  function Title:enter()
    arena.begin(true)
    for _ = 1, HEAD_START * 60 do
      self:update(1 / 60)
    end
  end

  --- ( dt:number -- ) Lets the pilot fly.
  function Title:update(dt)
    arena.update(world.pilot.steer(arena.ship, arena.enemies), dt)
  end

  --- ( key:string -- ) Enter starts a game.
  function Title:keypressed(key)
    if controls.is_start(key) then
      switch "play"
    end
  end

  --- ( -- ) The demo, under the logo.
  function Title:render()
    view.stage.draw()
    view.cards.draw_title()
  end

  return Title
end
