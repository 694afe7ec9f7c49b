--- Where each sprite is in sprites/atlas.png.
return function(graphics)
  local atlas = { quads = {} }

  -- Left, top, width and height. A sprite that points somewhere points right. Bullets are cut close, as they are many.
  local PLACES = {
    { "nightbloom", 0, 0, 192, 192 },
    { "corolla", 192, 0, 192, 192 },
    { "glow", 384, 0, 128, 128 },
    { "lily", 0, 192, 96, 96 },
    { "aster", 96, 192, 96, 96 },
    { "bud", 192, 192, 64, 64 },
    { "moth", 256, 192, 64, 64 },
    { "ship", 320, 192, 64, 64 },
    { "moon", 384, 128, 48, 48 },
    { "bolt", 433, 138, 30, 12 },
    { "thorn", 465, 136, 30, 16 },
    { "petal", 385, 194, 22, 20 },
    { "dew", 409, 193, 18, 18 },
    { "seed", 433, 194, 18, 16 },
    { "pollen", 457, 193, 14, 14 },
    { "spark", 473, 201, 22, 6 },
    { "star", 496, 192, 8, 8 },
  }

  atlas.image = graphics.newImage("sprites/atlas.png")
  atlas.image:setFilter("linear", "linear")
  for _, place in ipairs(PLACES) do
    local name, x, y, width, height = unpack(place)
    atlas.quads[name] = graphics.newQuad(x, y, width, height, atlas.image:getDimensions())
  end

  --- ( name:string x:number y:number angle:number? scale:number? squeeze:number? -- ) Draws a sprite by its middle.
  function atlas.draw(name, x, y, angle, scale, squeeze)
    local quad = atlas.quads[name]
    local _, _, width, height = quad:getViewport()
    scale = scale or 1
    graphics.draw(atlas.image, quad, x, y, angle or 0, scale, scale * (squeeze or 1), width / 2, height / 2)
  end

  return atlas
end
