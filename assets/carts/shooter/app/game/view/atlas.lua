--- Where each sprite is in sprites/atlas.png.
return function(graphics)
  local atlas = { quads = {} }

  -- Left, top and side. Every sprite is a square, and one that points somewhere points right.
  local SQUARES = {
    { "nightbloom", 0, 0, 192 },
    { "corolla", 192, 0, 192 },
    { "glow", 384, 0, 128 },
    { "lily", 0, 192, 96 },
    { "aster", 96, 192, 96 },
    { "bud", 192, 192, 64 },
    { "moth", 256, 192, 64 },
    { "ship", 320, 192, 64 },
    { "moon", 384, 128, 48 },
    { "bolt", 432, 128, 32 },
    { "thorn", 464, 128, 32 },
    { "petal", 384, 192, 24 },
    { "dew", 408, 192, 20 },
    { "seed", 432, 192, 20 },
    { "pollen", 456, 192, 16 },
    { "spark", 472, 192, 24 },
    { "star", 496, 192, 8 },
  }

  atlas.image = graphics.newImage("sprites/atlas.png")
  atlas.image:setFilter("linear", "linear")
  for _, square in ipairs(SQUARES) do
    local name, x, y, side = unpack(square)
    atlas.quads[name] = graphics.newQuad(x, y, side, side, atlas.image:getDimensions())
  end

  --- ( name:string x:number y:number angle:number? scale:number? squeeze:number? -- ) Draws a sprite by its middle.
  function atlas.draw(name, x, y, angle, scale, squeeze)
    local quad = atlas.quads[name]
    local _, _, side = quad:getViewport()
    scale = scale or 1
    graphics.draw(atlas.image, quad, x, y, angle or 0, scale, scale * (squeeze or 1), side / 2, side / 2)
  end

  return atlas
end
