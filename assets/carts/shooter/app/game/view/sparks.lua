--- Sparks and shock rings for what the world announces. They have a pool of their own, which the rules never see.
return function(graphics, bullets, atlas, palette, pen, events)
  local sparks = {}
  local RING_TIME = 0.5
  local rings = {}

  local pool = bullets.newPool(6000)
  for _, colour in ipairs { "ship", "rose", "gold" } do
    pool:setGroup(colour, { drag = 3.5 })
    pool:setSprite(colour, atlas.image, atlas.quads.spark, { color = palette[colour], aligned = true, fade = 0.35 })
  end

  --- ( colour:string x:number y:number count:number speed:number -- ) Throws sparks every way.
  local function scatter(colour, x, y, count, speed)
    for _ = 1, count do
      local angle, pace = math.random() * 2 * math.pi, speed * (0.25 + math.random())
      pool:spawn(colour, x, y, math.cos(angle) * pace, math.sin(angle) * pace, 0.2 + math.random() * speed / 600)
    end
  end

  --- ( colour:string x:number y:number size:number -- ) An explosion of something with that radius.
  local function burst(colour, x, y, size)
    scatter(colour, x, y, size * 2, size * 14)
    scatter("gold", x, y, size, size * 8)
    rings[#rings + 1] = { colour = colour, x = x, y = y, size = size * 4, age = 0 }
  end

  events.listen {
    struck = function(x, y) scatter("ship", x, y, 1, 160) end,
    grazed = function(ship) scatter("ship", ship.x, ship.y, 1, 220) end,
    gathered = function(ship, count) scatter("gold", ship.x, ship.y, math.min(count, 4), 170) end,
    destroyed = function(enemy) burst("rose", enemy.x, enemy.y, enemy.radius) end,
    hurt = function(ship) burst("ship", ship.x, ship.y, 44) end,
    stepped = function(dt)
      pool:update(dt)
      for index = #rings, 1, -1 do
        rings[index].age = rings[index].age + dt / RING_TIME
        if rings[index].age >= 1 then
          table.remove(rings, index)
        end
      end
    end,
  }

  --- ( -- ) Draws them all. They look best added to what is behind.
  function sparks.draw()
    for _, ring in ipairs(rings) do
      local left = 1 - ring.age
      pen.dip(ring.colour, left ^ 2)
      atlas.draw("glow", ring.x, ring.y, 0, ring.size / 50)
      graphics.setLineWidth(1 + 4 * left)
      graphics.circle("line", ring.x, ring.y, ring.size * (1 - left ^ 3))
    end
    graphics.setColor(1, 1, 1)
    pool:draw()
  end

  return sparks
end
