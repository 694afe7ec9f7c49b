--- The night sky: a nebula, and stars that drift at three depths.
return function(graphics, bullets, atlas, events, tuning)
  local backdrop = {}
  local field = tuning.field
  local nebula = graphics.newImage("sprites/nebula.png")

  -- Stars are bullets that wrap round and never hit anything.
  local stars = bullets.newPool(300)
  stars:setBounds(0, -8, field.width, field.height + 16)
  for depth, name in ipairs { "far", "middle", "near" } do
    stars:setGroup(name, { edges = "wrap" })
    local look = { scale = 0.3 + depth / 5, color = { 0.7, 0.75, 1, depth / 4 } }
    stars:setSprite(name, atlas.image, atlas.quads.star, look)
    for _ = 1, 140 / depth ^ 1.5 do
      stars:spawn(name, math.random() * field.width, math.random() * field.height, 0, 14 * depth ^ 2)
    end
  end

  events.listen { stepped = function(dt) stars:update(dt) end }

  --- ( -- ) Fills the field.
  function backdrop.draw()
    graphics.setColor(1, 1, 1)
    -- Nothing shows through it, and not blending saves a machine without a graphics card much time.
    graphics.setBlendMode("replace", "premultiplied")
    graphics.draw(nebula, 0, 0, 0, field.width / nebula:getWidth(), field.height / nebula:getHeight())
    graphics.setBlendMode("alpha")
    stars:draw()
  end

  return backdrop
end
