--- What the world's bullets look like.
return function(graphics, atlas, world)
  local volleys = {}
  local pool = world.shots.pool

  for _, name in ipairs { "bolt", "petal", "thorn", "seed" } do
    pool:setSprite(name, atlas.image, atlas.quads[name], { aligned = true })
  end
  for _, name in ipairs { "pollen", "dew", "moon" } do
    pool:setSprite(name, atlas.image, atlas.quads[name])
  end

  --- ( -- ) Draws the ship's bolts and the pollen, dimly, so that they are never taken for danger.
  function volleys.draw_harmless()
    graphics.setColor(1, 1, 1, 0.7)
    pool:draw { "bolt", "pollen" }
  end

  --- ( -- ) Draws the bullets that hurt.
  function volleys.draw_hostile()
    graphics.setColor(1, 1, 1)
    pool:draw(world.shots.hostile)
  end

  return volleys
end
