--- Draws the ship and the enemies.
return function(graphics, atlas, pen, tuning)
  local actors = {}
  local UP = -math.pi / 2

  --- ( enemy:Enemy -- ) A moth faces the way it flies and beats its wings. A flower turns and breathes.
  function actors.draw_enemy(enemy)
    local sprite, age, x, y = enemy.kind.sprite, enemy.flight.age, enemy.x, enemy.y
    pen.dip("rose", 0.16 + 0.2 * enemy.flash)
    atlas.draw("glow", x, y, 0, enemy.radius / 22)
    graphics.setColor(1, 1 - 0.25 * enemy.flash, 1 - 0.15 * enemy.flash)
    if sprite == "moth" then
      atlas.draw(sprite, x, y, enemy.flight.heading, 0.85, 0.8 + 0.2 * math.sin(age * 16))
      return
    end
    local breath = 0.96 + 0.04 * math.sin(age * 2.5)
    if sprite == "nightbloom" then
      atlas.draw("corolla", x, y, -age * 0.15, 2.05 - breath)
    end
    atlas.draw(sprite, x, y, age * 0.4, breath)
  end

  --- ( ship:Ship time:number -- ) The ship and its exhaust. It flickers while shielded.
  function actors.draw_ship(ship, time)
    pen.dip("ship", 0.75)
    atlas.draw("glow", ship.x, ship.y + 26, UP, 0.34 + 0.05 * math.sin(time * 50), 0.35)
    graphics.setColor(1, 1, 1, ship.shield > 0 and 0.6 + 0.3 * math.sin(time * 14) or 1)
    atlas.draw("ship", ship.x, ship.y, UP + ship.lean * 0.12, 0.9, 1 - 0.22 * math.abs(ship.lean))
  end

  --- ( ship:Ship -- ) The dot that can be hit, and while focused, the ring that grazes. It goes over the bullets.
  function actors.draw_core(ship)
    if ship.focused then
      pen.dip("ship", 0.35)
      graphics.setLineWidth(1)
      graphics.circle("line", ship.x, ship.y, tuning.ship.graze_radius)
    end
    graphics.setColor(1, 1, 1)
    atlas.draw("star", ship.x, ship.y, 0, (tuning.ship.hit_radius + 1) / 2)
  end

  --- ( flare:table -- ) The flare's widening front.
  function actors.draw_flare(flare)
    local left = 1 - flare.radius / tuning.flare.reach
    for band = 0, 3 do
      pen.dip("gold", left / (1 + band * 2))
      graphics.setLineWidth(4 + band * 6)
      graphics.circle("line", flare.x, flare.y, math.max(flare.radius - band * band * 6, 1))
    end
  end

  return actors
end
