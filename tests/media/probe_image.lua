local show = require "show"

local picture = love.image.newImageData(4, 3)
show("blank", picture:getFormat(), picture:getSize(), { picture:getDimensions() }, picture:getPixel(3, 2))
picture:mapPixel(function(x, y) return x / 3, y / 2, 0.5 end)
picture:setPixel(0.9, 1, 2, -1, 0.25, 0.1)
picture:setPixel(1, 1, { 0.2, 0.4, 0.6 })
show("pixels", { picture:getPixel(0, 1) }, { picture:getPixel(1, 1) }, { picture:getPixel(2.7, 2) })
show("outside", (pcall(picture.getPixel, picture, -0.5, 0)), (pcall(picture.setPixel, picture, 4, 0, 1, 1, 1)),
  (pcall(picture.mapPixel, picture, print, 2, 2, 3, 3)))

local copy = love.image.newImageData(3, 3, "rgba16f")
copy:paste(picture, -1, 1)
show("pasted", { copy:getPixel(0, 0) }, { copy:getPixel(0, 2) })
for _, format in ipairs { "png", "tga" } do
  local file = picture:encode(format)
  show(format, file, file:getFilename(), love.image.newImageData(file):getString() == picture:getString())
end
picture:encode("png", "probe.png")
show("saved", love.image.newImageData("probe.png"):getPixel(1, 1))
show("raw", love.image.newImageData(1, 1, "rg8", "\255\51"):getPixel(0, 0))
