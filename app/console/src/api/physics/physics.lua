-- The calls made for every body or contact in every frame, in a form that loops can compile. Anything unusual
-- goes on to the Rust binding, which has the errors and the tape.
local engine = ...
local Body, PolygonShape, class_of = engine.classes.Body, engine.classes.PolygonShape, engine.class_of
local body_read, body_drive = engine.native.body_read, engine.native.body_drive
local body_world_points, shape_corners = engine.native.body_world_points, engine.native.shape_corners
local type, select = type, select
local meter, out = ffi.cast("const float *", engine.private.meter_address()), ffi.new("float[8]")

local POSITION, VELOCITY, TURN = 0, 1, 2
local FORCE, IMPULSE = 2, 3

local function read(body, what)
  return not tape.on and class_of(body) == Body and body_read(body, what, meter[0], out)
end

local function drive(body, what, x, y, more)
  return more == nil and not tape.on and class_of(body) == Body and type(x) == "number" and type(y) == "number"
    and body_drive(body, what, meter[0], x, y)
end

local checked = {}
for name, binding in pairs(Body) do checked[name] = binding end

function Body.getX(body) return read(body, POSITION) and out[0] or checked.getX(body) end
function Body.getY(body) return read(body, POSITION) and out[1] or checked.getY(body) end
function Body.getAngle(body) return read(body, TURN) and out[0] or checked.getAngle(body) end
function Body.getAngularVelocity(body) return read(body, TURN) and out[1] or checked.getAngularVelocity(body) end

function Body.getPosition(body)
  if read(body, POSITION) then return out[0], out[1] end
  return checked.getPosition(body)
end

function Body.getLinearVelocity(body)
  if read(body, VELOCITY) then return out[0], out[1] end
  return checked.getLinearVelocity(body)
end

function Body.setPosition(body, x, y)
  if not drive(body, POSITION, x, y) then checked.setPosition(body, x, y) end
end

function Body.setLinearVelocity(body, x, y)
  if not drive(body, VELOCITY, x, y) then checked.setLinearVelocity(body, x, y) end
end

function Body.applyForce(body, x, y, at_x, at_y, wake)
  if not drive(body, FORCE, x, y, at_x) then checked.applyForce(body, x, y, at_x, at_y, wake) end
end

function Body.applyLinearImpulse(body, x, y, at_x, at_y, wake)
  if not drive(body, IMPULSE, x, y, at_x) then checked.applyLinearImpulse(body, x, y, at_x, at_y, wake) end
end

local function put(index, x, y)
  if type(x) ~= "number" or type(y) ~= "number" then return false end
  out[index], out[index + 1] = x, y
  return true
end

local function to_world(body, count)
  return not tape.on and class_of(body) == Body and body_world_points(body, meter[0], count, out)
end

function Body.getWorldPoint(body, x, y)
  if put(0, x, y) and to_world(body, 1) then return out[0], out[1] end
  return checked.getWorldPoint(body, x, y)
end

function Body.getWorldPoints(body, ...)
  if select("#", ...) == 8 then
    local x1, y1, x2, y2, x3, y3, x4, y4 = ...
    if put(0, x1, y1) and put(2, x2, y2) and put(4, x3, y3) and put(6, x4, y4) and to_world(body, 4) then
      return out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
    end
  end
  return checked.getWorldPoints(body, ...)
end

local getPoints = PolygonShape.getPoints

function PolygonShape.getPoints(shape)
  if not tape.on and class_of(shape) == PolygonShape and shape_corners(shape, meter[0], out) then
    return out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
  end
  return getPoints(shape)
end

local Fixture, Contact = engine.classes.Fixture, engine.classes.Contact
local fixture_lives, contact_touches = engine.native.fixture_lives, engine.native.contact_touches
local contact_normal = engine.native.contact_normal
local getUserData, isTouching, getNormal = Fixture.getUserData, Contact.isTouching, Contact.getNormal

-- Reading this compiles, which calling `engine.kept` does not.
local kept = setmetatable({}, { __mode = "kv" })

local function user_data_of(object)
  local values = kept[object]
  if not values then
    values = engine.kept(object)
    kept[object] = values
  end
  return values.userData
end

function Fixture.getUserData(fixture)
  if not tape.on and class_of(fixture) == Fixture and fixture_lives(fixture) then return user_data_of(fixture) end
  return getUserData(fixture)
end

function Body.getUserData(body)
  if read(body, POSITION) then return user_data_of(body) end
  return checked.getUserData(body)
end

function Contact.isTouching(contact)
  local answer = not tape.on and class_of(contact) == Contact and contact_touches(contact) or -1
  if answer >= 0 then return answer == 1 end
  return isTouching(contact)
end

function Contact.getNormal(contact)
  if not tape.on and class_of(contact) == Contact and contact_normal(contact, out) then return out[0], out[1] end
  return getNormal(contact)
end
