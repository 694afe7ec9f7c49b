-- The workload of ../bullets-lua on a native pool. Prints "bullets targets step_ms hits" and quits.
-- Run it in a window: a headless run's clock is simulated.
local WIDTH, HEIGHT, TARGETS, REACH, STEPS = 1920, 1080, 200, 14, 60

local function step(pool)
  local targets = {}
  for i = 1, TARGETS do
    targets[i] = { x = 40 + i * 97 % (WIDTH - 80), y = 40 + i * 61 % (HEIGHT - 80), radius = REACH }
  end
  pool:update(1 / 60)
  return (pool:touch("shots", targets))
end

function love.load()
  for _, count in ipairs { 3000, 30000, 300000 } do
    local pool, times, hits = love.bullets.newPool(count), {}, 0
    pool:setBounds(0, 0, WIDTH, HEIGHT)
    pool:setGroup("shots", { edges = "wrap" })
    for i = 1, count do
      pool:spawn("shots", i * 7.3 % WIDTH, i * 13.7 % HEIGHT, i % 240 - 120, i % 180 - 90)
    end
    for i = 1, STEPS do
      local started = os.clock()
      hits = step(pool)
      times[i] = os.clock() - started
    end
    table.sort(times)
    print(("%d %d %.3f %d"):format(count, TARGETS, times[STEPS / 2] * 1000, hits))
  end
  love.event.quit()
end
