--- The final score, while the garden carries on behind it.
return function(world, view, controls, switch)
  local GameOver = { age = 0, is_record = false }

  --- ( -- ) Records the score, and prints it for whoever runs the game without a screen.
  function GameOver:enter()
    self.age, self.is_record = 0, world.score.record()
    print(("score %d"):format(world.score.points))
  end

  --- ( dt:number -- ) Lets the enemies fly on, slowly.
  function GameOver:update(dt)
    self.age = self.age + dt
    world.arena.update(controls.read(), dt * 0.3)
  end

  --- ( key:string -- ) Enter plays again.
  function GameOver:keypressed(key)
    if controls.is_start(key) then
      switch "play"
    end
  end

  --- ( -- ) The field, with the card fading in.
  function GameOver:render()
    view.stage.draw()
    view.cards.draw_game_over(self.is_record, math.min(self.age, 1))
  end

  return GameOver
end
