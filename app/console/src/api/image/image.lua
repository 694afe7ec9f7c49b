-- Pixel access that loops can compile. Anything unusual goes on to the Rust binding, which has the errors and the tape.
local engine = ...
local ImageData, class_of = engine.classes.ImageData, engine.class_of
local read_pixel, write_pixel = engine.native.read_pixel, engine.native.write_pixel
local getPixel, setPixel, getDimensions = ImageData.getPixel, ImageData.setPixel, ImageData.getDimensions
local getFormat, type, floor = ImageData.getFormat, type, math.floor
local color = ffi.new("double[4]")

local function is_plain(image, x, y)
  return not tape.on and class_of(image) == ImageData and type(x) == "number" and type(y) == "number"
end

function ImageData.getPixel(image, x, y)
  if is_plain(image, x, y) and read_pixel(image, x, y, color) then return color[0], color[1], color[2], color[3] end
  return getPixel(image, x, y)
end

local function write(image, x, y, r, g, b, a)
  if a == nil then a = 1 end
  return type(r) == "number" and type(g) == "number" and type(b) == "number" and type(a) == "number"
    and write_pixel(image, x, y, r, g, b, a)
end

function ImageData.setPixel(image, x, y, r, g, b, a)
  if not (is_plain(image, x, y) and write(image, x, y, r, g, b, a)) then setPixel(image, x, y, r, g, b, a) end
end

local function mapPixel(image, change, left, top, width, height)
  if tape.on then return tape.record(mapPixel, image, change, left, top, width, height) end
  local full_width, full_height = getDimensions(image)
  if type(change) ~= "function" then
    raise(("bad argument #2 to 'mapPixel' (function expected, got %s)"):format(type(change)))
  end
  left, top = tonumber(left or 0), tonumber(top or 0)
  width, height = tonumber(width or full_width), tonumber(height or full_height)
  local fits = left and top and width and height and left >= 0 and top >= 0
    and floor(left) + floor(width) <= full_width and floor(top) + floor(height) <= full_height
  if not fits then raise("Invalid rectangle dimensions.") end
  -- A format without these channels needs no value for them.
  local green, blue
  if getFormat(image):find "^rg?%d+f?$" then green, blue = 0, 0 end
  for y = floor(top), floor(top) + floor(height) - 1 do
    for x = floor(left), floor(left) + floor(width) - 1 do
      read_pixel(image, x, y, color)
      local r, g, b, a = change(x, y, color[0], color[1], color[2], color[3])
      if not write(image, x, y, r, g or green, b or blue, a) then
        raise("The function given to mapPixel must return r, g, b and a.")
      end
    end
  end
end
ImageData.mapPixel = tape.declare("ImageData:mapPixel", "act", mapPixel)

engine.leave_out(engine.love.image, { newCompressedData = "compressed textures", newCubeFaces = "cube textures" })
