--- Colours by name, and the game's lettering.
return function(graphics, palette)
  local pen = {}

  local GLYPHS, CAP_HEIGHT = " ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789x", 24
  local font = graphics.newImageFont("sprites/letters.png", GLYPHS, 4)
  font:setFilter("linear", "linear")

  --- ( colour:string alpha:number? -- ) Draws in a colour of the palette from now on.
  function pen.dip(colour, alpha)
    local red, green, blue = unpack(palette[colour])
    graphics.setColor(red, green, blue, alpha or 1)
  end

  --- ( text:string x:number y:number height:number anchor:number? -- ) Writes capitals of that height.
  --- `anchor` is the share of the text that lies left of `x`: a half centres it.
  function pen.write(text, x, y, height, anchor)
    local scale = height / CAP_HEIGHT
    graphics.setFont(font)
    graphics.print(text, math.floor(x - font:getWidth(text) * scale * (anchor or 0)), y, 0, scale)
  end

  return pen
end
