-- Prints the nanoseconds that each of the calls that games make in every frame takes, at best over some frames.
local g = love.graphics
local FRAMES = 15
local CODE = "extern float t; extern vec2 v;"
  .. "vec4 effect(vec4 c, Image i, vec2 u, vec2 p) { return Texel(i, u + v) * t; }"
local PARAGRAPH = ("The quick brown fox jumps over the lazy dog. "):rep(4)

local outline, vertices = {}, {}
for index = 1, 20 do
  outline[2 * index - 1], outline[2 * index] = 9 * math.cos(index / 3.2), 9 * math.sin(index / 3.2)
end
for index = 1, 100 do vertices[index] = { index, index % 7, 0, 0, 1, 1, 1, 1 } end
local pixels = love.image.newImageData(64, 64)
local image = g.newImage(pixels)
local sparks = g.newParticleSystem(image, 1000)
sparks:setParticleLifetime(1e6)
sparks:setSpeed(10, 50)
sparks:setSizes(0.1, 0.2)
sparks:setSpin(1, 2)
sparks:emit(1000)

local scene = setmetatable({
  g = g, CODE = CODE, PARAGRAPH = PARAGRAPH, outline = outline, vertices = vertices, pixels = pixels, image = image,
  sparks = sparks, fonts = { g.newFont(12), g.newFont(14) }, canvas = g.newCanvas(32, 32), shader = g.newShader(CODE),
  text = g.newText(g.getFont()), mesh = g.newMesh(vertices, "strip"), pair = { 1, 2 },
}, { __index = _G })

-- How often each is done in a frame. Each gets a loop of its own, for LuaJIT to compile.
local CALLS = {
  { 1000, "g.setFont(fonts[i % 2 + 1]) g.print(i * 7, 1, 2)" },
  { 100, "g.printf(PARAGRAPH, 1, 2, 200, 'center')" },
  { 1000, "text:set('Score: ' .. i % 50)" },
  { 1000, "g.line(1, 2, i % 50, 30)" },
  { 200, "g.line(outline)" },
  { 1000, "g.rectangle('line', 1, 2, 10, 10)" },
  { 500, "g.circle('fill', 1, 2, 10)" },
  { 200, "g.circle('line', 1, 2, 10)" },
  { 500, "g.polygon('fill', outline)" },
  { 100, "g.setCanvas(canvas) g.clear() g.draw(image) g.setCanvas()" },
  { 300, "g.setShader(shader) shader:send('t', i) shader:send('v', pair) g.draw(image) g.setShader()" },
  { 2000, "g.push('all') g.pop()" },
  { 2000, "g.getDimensions() image:getDimensions() fonts[1]:getHeight()" },
  { 100, "mesh:setVertices(vertices)" },
  { 2000, "pixels:setPixel(i % 64, 3, pixels:getPixel(3, i % 64))" },
  { 10, "pixels:mapPixel(function(_, _, red, green, blue, alpha) return green, blue, red, alpha end)" },
  { 5, "sparks:update(1 / 60) g.draw(sparks)" },
  { 1000, "g.newQuad(1, 2, 3, 4, 64, 64)" },
  { 10, "g.newImage(pixels)" },
  { 5, "g.newCanvas(128, 128)" },
  { 3, "g.print('Score: 1234', g.newFont(20), 0, 0)" },
  { 1, "g.newShader(CODE)" },
}

function love.run()
  for _, call in ipairs(CALLS) do
    local count, code, best = call[1], call[2], math.huge
    local loop = setfenv(assert(loadstring(("for i = 1, %d do %s end"):format(count, code))), scene)
    for _ = 1, FRAMES do
      love.event.pump()
      local started = love.timer.getTime()
      loop()
      best = math.min(best, love.timer.getTime() - started)
      g.present()
    end
    print(("%9.0f  %s"):format(best / count * 1e9, code))
  end
  return function() return 0 end
end
