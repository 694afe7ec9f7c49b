--- The one pool that holds every bullet, and the pollen too.
return function(bullets, tuning)
  local MARGIN = 40

  local shots = {
    pool = bullets.newPool(20000),
    --- The groups that hurt the ship.
    hostile = { "moon", "dew", "petal", "seed", "thorn" },
  }

  local pool = shots.pool
  pool:setBounds(-MARGIN, -MARGIN, tuning.field.width + 2 * MARGIN, tuning.field.height + 2 * MARGIN)
  pool:setGroup("bolt", { radius = 6 })
  pool:setGroup("pollen", { radius = 4, gravityY = 260, drag = 1.2 })
  pool:setGroup("moon", { radius = 11 })
  pool:setGroup("dew", { radius = 3.5 })
  pool:setGroup("petal", { radius = 3 })
  pool:setGroup("seed", { radius = 3 })
  pool:setGroup("thorn", { radius = 2.5 })

  --- ( x:number y:number radius:number -- ) Turns the hostile bullets in a circle into pollen.
  function shots.pollinate(x, y, radius)
    for index = 1, pool:hit(shots.hostile, { { x = x, y = y, radius = radius } }) do
      local _, hit_x, hit_y = pool:getHit(index)
      pool:spawn("pollen", hit_x, hit_y, (x - hit_x) * 0.3, -60)
    end
  end

  return shots
end
