--- The words of the title and game-over screens.
return function(graphics, assets, pen, world, tuning)
  local cards = {}
  local field = tuning.field

  --- ( top:number height:number alpha:number -- ) Darkens a band of the field, with a line along each side.
  local function band(top, height, alpha)
    pen.dip("shade", 0.86 * alpha)
    graphics.rectangle("fill", 0, top, field.width, height)
    pen.dip("rose", 0.4 * alpha)
    graphics.rectangle("fill", 0, top, field.width, 1)
    graphics.rectangle("fill", 0, top + height, field.width, 1)
  end

  --- ( text:string y:number alpha:number -- ) A line that pulses, to be pressed.
  local function prompt(text, y, alpha)
    pen.dip("gold", alpha * (0.75 + 0.25 * math.sin(world.arena.time * 4)))
    pen.write(text, field.width / 2, y, 14, 0.5)
  end

  --- ( -- ) The logo and the keys.
  function cards.draw_title()
    local logo = assets.sprites.logo
    band(306, 160, 1)
    graphics.setColor(1, 1, 1)
    graphics.draw(logo, (field.width - logo:getWidth()) / 2, 316)
    prompt("PRESS ENTER", 404, 1)
    pen.dip("faint")
    pen.write("ARROWS FLY     SHIFT FOCUS     SPACE FLARE", field.width / 2, 436, 11, 0.5)
  end

  --- ( is_record:boolean alpha:number -- ) The final score.
  function cards.draw_game_over(is_record, alpha)
    band(200, 200, alpha)
    pen.dip("rose", alpha)
    pen.write("THE GARDEN CLOSES", field.width / 2, 226, 18, 0.5)
    pen.dip("text", alpha)
    pen.write(("%d"):format(world.score.points), field.width / 2, 264, 36, 0.5)
    pen.dip("faint", alpha)
    pen.write(is_record and "A NEW BEST" or ("BEST %d"):format(world.score.best), field.width / 2, 322, 12, 0.5)
    prompt("PRESS ENTER", 358, alpha)
  end

  return cards
end
