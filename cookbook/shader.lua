--- # Write a shader
--- A pixel shader's `effect` gives the colour of each pixel that is drawn. This one makes ripples.
local RIPPLES = [[
  uniform float time;

  vec4 effect(vec4 color, Image picture, vec2 uv, vec2 pixel) {
    float reach = distance(pixel, vec2(400.0, 300.0));
    float wave = 0.5 + 0.5 * sin(reach / 14.0 - time * 4.0);
    return vec4(mix(vec3(0.07, 0.08, 0.15), color.rgb, wave * exp(-reach / 220.0)), 1.0);
  }
]]

local Cart = {}
local shader
local time = 0

function Cart:setup()
  shader = graphics.newShader(RIPPLES)
end

function Cart:update(dt)
  time = time + dt
end

--- [Shader:send] sets a uniform. [love.graphics.setShader] with no argument goes back to plain drawing.
function Cart:render()
  shader:send("time", time)
  graphics.setShader(shader)
  graphics.setColor(0.36, 0.89, 0.72)
  graphics.rectangle("fill", 0, 0, graphics.getDimensions())
  graphics.setShader()
end

return Cart
