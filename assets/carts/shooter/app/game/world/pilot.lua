--- A robot player, for the title screen and the tests. It asks the pool about all the places it could go at once.
return function(shots, tuning)
  local pilot = {}
  local STRIDE, CAUTION = 10, { 5, 12, 24 }

  --- ( ship:Ship enemies:table -- intent:table ) Heads for the emptiest place nearby, and else under an enemy.
  function pilot.steer(ship, enemies)
    local probes = {}
    for move = 0, 8 do
      local x, y = move % 3 - 1, math.floor(move / 3) - 1
      for _, radius in ipairs(CAUTION) do
        probes[#probes + 1] = { x = ship.x + x * STRIDE, y = ship.y + y * STRIDE, radius = radius }
      end
    end
    local _, counts = shots.pool:touch(shots.hostile, probes)

    local home_x, home_y = enemies[1] and enemies[1].x or tuning.field.width / 2, tuning.field.height - 90
    local best, least = nil, math.huge
    for move = 0, 8 do
      local first = move * #CAUTION + 1
      local probe = probes[first]
      local danger = 60 * counts[first] + 8 * counts[first + 1] + counts[first + 2]
      local cost = danger + ((probe.x - home_x) ^ 2 + (probe.y - home_y) ^ 2) / 2500
      if cost < least then
        local focus = danger > 0 or math.abs(ship.x - home_x) < 40
        best, least = { x = move % 3 - 1, y = math.floor(move / 3) - 1, focus = focus }, cost
      end
    end
    return best
  end

  return pilot
end
