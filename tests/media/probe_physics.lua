local show, physics = require "show", love.physics

local world = physics.newWorld(0, 300)
local floor = physics.newFixture(physics.newBody(world, 0, 200), physics.newRectangleShape(600, 20))
local body = physics.newBody(world, 10, 100, "dynamic")
local fixture = physics.newFixture(body, physics.newRectangleShape(5, 0, 40, 20, 0.2), 2)
floor:setUserData("floor")
fixture:setUserData("crate")
body:setAngle(0.3)
body:setAngularVelocity(1)
show("world", physics.getMeter(), world:getBodyCount(), world:isSleepingAllowed(), world:getGravity())
show("mass", { body:getMassData() }, { fixture:getMassData() }, body:getInertia(), { body:getWorldCenter() })
show("spaces", { body:getWorldPoints(fixture:getShape():getPoints()) }, { body:getLocalPoint(3, 4) },
  { body:getWorldVector(3, 4) }, { body:getLinearVelocityFromLocalPoint(3, 4) }, { body:getWorldPoint(1, 2) })
show("material", fixture:getFriction(), fixture:getRestitution(), fixture:getType(), fixture:getFilterData())
fixture:setCategory(2, 16)
fixture:setMask { 3, 4 }
show("filter", { fixture:getCategory() }, { fixture:getMask() }, (pcall(fixture.setMask, fixture, 17)))
show("geometry", { fixture:getBoundingBox() }, fixture:testPoint(12, 101), { fixture:rayCast(10, 0, 10, 200, 1) },
  physics.getDistance(fixture, floor))

for _, shape in ipairs {
  physics.newCircleShape(1, 2, 9), physics.newEdgeShape(-9, 0, 9, 3), physics.newChainShape(true, -9, 0, 9, 0, 0, 9),
  physics.newPolygonShape { 0, 0, 4, 4, 9, 0, 9, 9, 8.5, 9.4, 0, 9 },
} do
  show(shape:getType(), shape, shape:getRadius(), shape:getChildCount(), { (shape.getPoints or shape.getPoint)(shape) },
    { shape:computeAABB(1, 2, 0.5) }, { shape:computeMass(2) }, { shape:rayCast(2, -20, 2, 20, 1, 0, 0, 0) },
    shape:testPoint(0, 0, 0, 2, 2), shape.getNextVertex and { shape:getNextVertex() } or false)
end

local events, kept = {}, nil
local function note(name)
  return function(first, second, contact, ...)
    if events[name] then return end
    events[name], kept = true, contact
    show(name, first:getUserData(), second:getUserData(), world:isLocked(), contact:isTouching(),
      { contact:getPositions() }, contact:getFriction(), ...)
  end
end
world:setCallbacks(note "begin", note "end", note "pre", note "post")
body:applyForce(100, 0, 12, 90)
body:applyTorque(500)
body:applyAngularImpulse(30)
for _ = 1, 120 do world:update(1 / 60) end
show("rest", { body:getTransform() }, body:isTouching(floor:getBody()), body:getContacts(), kept:getNormal())

local hits = {}
world:rayCast(body:getX(), 0, body:getX(), 400, function(hit, ...)
  hits[#hits + 1] = { hit:getUserData(), ... }
  return 1
end)
world:queryBoundingBox(-50, 150, 50, 250, function(found)
  hits[#hits + 1] = found:getUserData()
  return true
end)
show("queries", hits)

world:setCallbacks(nil, nil, function(_, _, contact) contact:setEnabled(false) end)
body:setAwake(true)
for _ = 1, 40 do world:update(1 / 60) end
show("one way", body:getY(), kept:isDestroyed())

body:setPosition(0, 150)
world:setCallbacks(function(_, second)
  second:getBody():destroy()
  show("in a callback", body:isDestroyed(), (pcall(body.setPosition, body, 0, 0)))
end, function() show("ended by destroy") end)
for _ = 1, 30 do world:update(1 / 60) end
show("destroyed", body:isDestroyed(), fixture:isDestroyed(), world:getBodyCount(), (pcall(body.getX, body)))

body = physics.newBody(world, 0, 150, "dynamic")
physics.newFixture(body, physics.newCircleShape(8))
world:setContactFilter(function() return false end)
for _ = 1, 60 do world:update(1 / 60) end
show("filtered", body:getY(), world:getContactCount())
world:destroy()
show("gone", world:isDestroyed(), body:isDestroyed(), floor:isDestroyed())

-- Lists are the caller's own, and follow every change.
world = physics.newWorld()
body = physics.newBody(world, 1, 2, "dynamic")
local counts = {}
local function count()
  local bodies, fixtures = world:getBodies(), body:getFixtures()
  counts[#counts + 1] = { #bodies, #fixtures, fixtures[1] and fixtures[1]:getShape():getRadius() or 0 }
  bodies[1], fixtures[1] = nil, nil
end
count()
physics.newFixture(body, physics.newCircleShape(8))
count()
count()
fixture = physics.newFixture(body, physics.newCircleShape(4))
local other = physics.newBody(world)
count()
fixture:destroy()
other:destroy()
count()
body:getFixtures()[1]:getShape():release()
body:getFixtures()[1]:release()
count()
body:setX(7)
body:setY(9)
body:applyTorque(3000)
world:update(0.1)
show("lists", counts, body:getFixtures()[1]:getBody() == body, body:getMass(), body:getTransform())
