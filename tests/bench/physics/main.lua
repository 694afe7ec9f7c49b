-- 2,000 bodies that never sleep, in a closed box. Runs in LÖVE and in Cartwright, and prints CPU time a step.
local BODIES, WARM_UP_STEPS, STEPS = 2000, 120, 300
local physics = love.physics

local function build()
  local world, bodies = physics.newWorld(0, 300, false), {}
  physics.newFixture(physics.newBody(world), physics.newChainShape(true, 0, 0, 1200, 0, 1200, 1000, 0, 1000))
  local shapes = { physics.newCircleShape(8), physics.newRectangleShape(15, 15) }
  for index = 1, BODIES do
    local row, column = math.floor((index - 1) / 60), (index - 1) % 60
    bodies[index] = physics.newBody(world, 20 + column * 19 + row % 3, 980 - row * 19, "dynamic")
    physics.newFixture(bodies[index], shapes[(row + column) % 2 + 1]):setRestitution(0.2)
  end
  for _ = 1, WARM_UP_STEPS do world:update(1 / 60) end
  return world, bodies
end

local function measure(name, step)
  local start = os.clock()
  for _ = 1, STEPS do step() end
  print(("%s_ms %.3f"):format(name, (os.clock() - start) * 1000 / STEPS))
end

function love.load()
  local world, bodies = build()
  measure("step", function() world:update(1 / 60) end)

  local checksum = 0
  measure("read_and_push", function()
    for _, body in ipairs(bodies) do
      local x, y = body:getPosition()
      checksum = checksum + x + y + body:getAngle() + body:getLinearVelocity()
      body:applyForce(0, 0)
    end
  end)

  local reports = 0
  world:setCallbacks(nil, nil, function(first, _, contact)
    if not first:getUserData() and contact:isTouching() then reports = reports + 1 end
  end)
  measure("step_with_callback", function() world:update(1 / 60) end)

  -- These are equal in both programs when they have done the same work.
  print(("contacts %d, reports %d, checksum %.0f"):format(world:getContactCount(), reports, checksum))
  love.event.quit()
end
