local show, m = require "show", love.math

for _, seed in ipairs { 0, 1, 42, 2 ^ 40 + 7, -5 } do
  m.setRandomSeed(seed)
  show("random " .. seed, m.random(), m.random(6), m.random(-3, 900), m.getRandomState(), m.getRandomSeed())
end
local generator = m.newRandomGenerator()
show("default generator", generator:random(1e6), generator:randomNormal(2, 5), generator:randomNormal())
generator:setSeed(12, 34)
show("two halves", generator:getState(), generator:getSeed())
generator:setState("0x00000000deadbeef")
show("saved state", generator:random(1e6), (pcall(generator.setState, generator, "12")))

for _, x in ipairs { 0, 0.37, -2.6, 300.01, -7 } do
  show("noise " .. x, m.noise(x), m.noise(x, 1.7), m.noise(0.2, x, -3.3), m.noise(x, 0.6, x * 2, 9.45))
end

local transform = m.newTransform(10, 20, 0.5, 2, 3, 4, 5, 0.1, 0.2)
show("transform", transform:getMatrix())
transform:translate(3, 4):rotate(1):scale(2):shear(0.3, 0.1):apply(m.newTransform(1, 2))
show("points", { transform:transformPoint(7, 8) }, { transform:inverseTransformPoint(7, 8) })
show("product", (transform * transform:inverse()):transformPoint(5, 6))
transform:setMatrix("column", { { 1, 2, 3, 4 }, { 5, 6, 7, 8 }, { 9, 10, 11, 12 }, { 13, 14, 15, 16 } })
show("matrix", transform:isAffine2DTransform(), transform:getMatrix())
show("reset", transform:clone():reset():isAffine2DTransform(), transform:typeOf("Object"))

local curve = m.newBezierCurve(0, 0, 10, 40, 50, -20, 80, 30)
show("curve", curve:getDegree(), { curve:evaluate(0.3) }, { curve:getDerivative():evaluate(0.3) })
show("render", curve:render(2), curve:renderSegment(0.2, 0.7, 2), curve:getSegment(0.25, 0.5):render(0))
curve:insertControlPoint(5, 5)
curve:insertControlPoint(6, 6, 6)
curve:removeControlPoint(2)
curve:setControlPoint(-1, 9, 9)
curve:rotate(1, 2, 3)
curve:scale(2, 1, 1)
curve:translate(1, 2)
show("edited", curve:render(0), curve:getControlPoint(12))

local arrow = { 0, 0, 40, 10, 80, 0, 60, 50, 40, 25, 20, 50 }
show("polygons", m.isConvex(arrow), m.isConvex(0, 0, 4, 0, 4, 4, 0, 4), m.triangulate(arrow))
show("colours", { m.gammaToLinear(0.02, 0.5, 2, 0.5) }, { m.linearToGamma { 0.001, 0.5, 1 } })
show("bytes", { m.colorToBytes(0.5, -1, 0.1) }, { m.colorFromBytes { 128, 300, 7.6, 51 } })

-- Outlines on a coarse grid are full of points in a line, as those from a map editor are.
generator:setSeed(5)
local cut, accepted, digest = 0, 0, 0
local function absorb(numbers)
  for _, number in ipairs(numbers) do digest = (digest * 31 + math.floor(number + 0.5)) % 997 end
end
for _ = 1, 2000 do
  local outline = {}
  for index = 1, 2 * generator:random(3, 8) do outline[index] = 16 * generator:random(0, 4) + 7 end
  local ok, triangles = pcall(m.triangulate, outline)
  for _, triangle in ipairs(ok and triangles or {}) do absorb(triangle) end
  local is_shape, shape = pcall(love.physics.newPolygonShape, outline)
  if is_shape then absorb { shape:getPoints() } end
  cut, accepted = cut + (ok and 1 or 0), accepted + (is_shape and 1 or 0)
end
show("grid outlines", cut, accepted, digest)
