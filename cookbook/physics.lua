--- # Stack crates with physics
--- A world holds bodies, and a fixture gives a body its shape. A body is static unless it is `"dynamic"`.
local Cart = {}
local world
local boxes = {}

local function add_box(x, y, width, height, kind)
  local body = physics.newBody(world, x, y, kind)
  local shape = physics.newRectangleShape(width, height)
  physics.newFixture(body, shape)
  table.insert(boxes, { body = body, shape = shape })
end

function Cart:setup()
  world = physics.newWorld(0, 600)
  add_box(400, 560, 700, 30, "static")
  for row = 1, 4 do
    for column = 1, 5 - row do
      add_box(190 + row * 35 + column * 70, 560 - row * 90, 60, 60, "dynamic")
    end
  end
end

--- Step it with [World:update], and draw each shape where its body is. Click to drop another crate.
function Cart:update(dt)
  world:update(dt)
end

function Cart:mousepressed(x, y)
  add_box(x, y, 60, 60, "dynamic")
end

function Cart:render()
  graphics.clear(0.07, 0.08, 0.15)
  for _, box in ipairs(boxes) do
    graphics.setColor(box.body:getType() == "static" and { 0.3, 0.35, 0.55 } or { 0.93, 0.66, 0.36 })
    graphics.polygon("fill", box.body:getWorldPoints(box.shape:getPoints()))
  end
end

return Cart
