--- # See the arc of a jump
--- A [World] needs no screen and no keyboard, so a recipe can play one and plot where the hero went.
--- Change `jump_height` or `gravity` in the tuning, and run this again to see how far a jump now carries.
local World = import "../app/world/world"

--- ( held_steps:integer -- points:table ) Jumps at a run.
local function trace(held_steps)
  local world, points = World(), {}
  world:lay_out "@........... ############"
  world.hero.grounded = true
  repeat
    world:update(1 / 60, { right = true, jump = #points < held_steps })
    table.insert(points, { x = world.hero.x - 8, y = world.hero.y - 16 })
  until world.hero.grounded
  return points
end

local tapped, held = trace(4), trace(60)
print(("a tap carries %.1f tiles"):format(tapped[#tapped].x / 16))
print(("a held jump carries %.1f"):format(held[#held].x / 16))

--- Each square of the grid is one tile.
return {
  render = function()
    graphics.clear(0.09, 0.09, 0.18)
    graphics.translate(80, 540)
    graphics.setColor(1, 1, 1, 0.15)
    for i = 0, 19 do
      graphics.rectangle("line", i % 5 * 128, -128 - math.floor(i / 5) * 128, 128, 128)
    end
    graphics.setColor(1, 0.85, 0.35)
    for _, points in ipairs { tapped, held } do
      for _, point in ipairs(points) do
        graphics.circle("fill", point.x * 8, point.y * 8, 5)
      end
    end
  end,
}
