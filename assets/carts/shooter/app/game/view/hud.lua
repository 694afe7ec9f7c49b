--- The score, the multiplier, lives and flares, and the headline of each wave.
return function(graphics, atlas, pen, world, events, tuning)
  local hud = {}
  local arena, score, field = world.arena, world.score, tuning.field
  local HEADLINE_TIME = 2.5
  local headline = { text = "", night = 1, left = 0 }

  events.listen {
    headline = function(text, night) headline.text, headline.night, headline.left = text, night, HEADLINE_TIME end,
    stepped = function(dt) headline.left = math.max(headline.left - dt, 0) end,
  }

  --- ( colour:string x:number y:number width:number share:number -- ) A thin gauge.
  local function gauge(colour, x, y, width, share)
    pen.dip("faint", 0.35)
    graphics.rectangle("fill", x, y, width, 3)
    pen.dip(colour)
    graphics.rectangle("fill", x, y, width * share, 3)
  end

  --- ( -- ) The strip along the top.
  local function draw_strip()
    pen.dip("shade", 0.78)
    graphics.rectangle("fill", 0, 0, field.width, 44)
    pen.dip("text")
    pen.write(("%08d"):format(score.points), 16, 10, 18)
    local multiplier, progress = score.multiplier()
    pen.dip("gold")
    pen.write("x" .. multiplier, 196, 8, 14)
    gauge("gold", 196, 31, 36, progress)

    graphics.setColor(1, 1, 1)
    for life = 1, arena.ship.lives do
      atlas.draw("ship", field.width - 26 * life, 23, -math.pi / 2, 0.45)
    end
    for flare = 1, arena.ship.flares do
      atlas.draw("pollen", field.width - 26 * tuning.ship.lives - 12 - 20 * flare, 22, 0, 1.3)
    end

    for _, enemy in ipairs(arena.enemies) do
      if enemy.kind.name then
        pen.dip("text")
        pen.write(enemy.kind.name, field.width / 2, 10, 11, 0.5)
        gauge("rose", field.width / 2 - 130, 31, 260, enemy:vigour())
      end
    end
  end

  --- ( -- ) Draws it over the field.
  function hud.draw()
    draw_strip()
    local alpha = math.min(headline.left, HEADLINE_TIME - headline.left, 0.5) * 2
    pen.dip("faint", alpha)
    pen.write("NIGHT " .. headline.night, field.width / 2, 226, 12, 0.5)
    pen.dip("text", alpha)
    pen.write(headline.text, field.width / 2, 250, 28, 0.5)
  end

  return hud
end
