--- Paints the field from back to front.
return function(graphics, backdrop, camera, actors, volleys, sparks, world, tuning)
  local stage = {}
  local arena = world.arena

  --- ( -- ) Draws everything but words.
  function stage.draw()
    graphics.setBloom(tuning.glow.strength, tuning.glow.threshold)
    backdrop.draw()
    graphics.push("all")
    camera.apply()
    volleys.draw_harmless()
    for _, enemy in ipairs(arena.enemies) do
      actors.draw_enemy(enemy)
    end
    if not arena.is_over() then
      actors.draw_ship(arena.ship, arena.time)
    end

    graphics.setBlendMode("add")
    sparks.draw()
    if arena.flare then
      actors.draw_flare(arena.flare)
    end
    graphics.setBlendMode("alpha")

    volleys.draw_hostile()
    if not arena.is_over() then
      actors.draw_core(arena.ship)
    end
    graphics.pop()
  end

  return stage
end
