--- Rigid bodies, simulated by Box2D as in LÖVE. Lengths are in pixels, angles in radians and masses in kilograms.

--- ( -- pixels:number ) How many pixels make a metre, 30 at first.
function love.physics.getMeter() end

--- ( pixels:number -- ) Sets how many pixels make a metre, 30 at first. Do it before making anything; moving bodies work best from 0.1 to 10 metres across.
function love.physics.setMeter() end

--- ( gravity_x:number? gravity_y:number? sleep:boolean? -- world:World ) An empty world, whose resting bodies may sleep unless told otherwise.
function love.physics.newWorld() end

--- ( world:World x:number? y:number? kind:string? -- body:Body ) A body that is "static" (the default), "dynamic" or "kinematic". It collides once it has a fixture.
function love.physics.newBody() end

--- ( body:Body shape:Shape density:number? -- fixture:Fixture ) Attaches a copy of a shape to a body, with density 1 by default.
function love.physics.newFixture() end

--- ( x:number? y:number? radius:number -- shape:CircleShape ) A circle, from a radius alone or a centre and a radius.
function love.physics.newCircleShape() end

--- ( x:number? y:number? width:number height:number angle:number? -- shape:PolygonShape ) A rectangle about its centre, from a size alone or a centre, a size and an angle.
function love.physics.newRectangleShape() end

--- ( ... -- shape:PolygonShape ) The convex outline of 3 to 8 points: x and y in turn, as arguments or one table.
function love.physics.newPolygonShape() end

--- ( x1:number y1:number x2:number y2:number -- shape:EdgeShape ) A line, for terrain. It has no mass, and does not collide with other edges.
function love.physics.newEdgeShape() end

--- ( loop:boolean ... -- shape:ChainShape ) Connected edges that bodies slide along without catching.
function love.physics.newChainShape() end

--- ( first:Fixture second:Fixture -- distance:number x1:number y1:number x2:number y2:number ) The gap between two fixtures, and the nearest point of each.
function love.physics.getDistance() end

--- ( first:Body second:Body x1:number y1:number x2:number y2:number collide:boolean? -- joint:DistanceJoint ) Keeps two points as far apart as they are now, as a rod or a spring.
function love.physics.newDistanceJoint() end

--- ( first:Body second:Body x1:number y1:number x2:number y2:number length:number collide:boolean? -- joint:RopeJoint ) Keeps two points at most `length` apart.
function love.physics.newRopeJoint() end

--- ( first:Body second:Body x:number y:number ... -- joint:RevoluteJoint ) A hinge. Next comes `collide`, or else the second body's own anchor, `collide` and a reference angle.
function love.physics.newRevoluteJoint() end

--- ( first:Body second:Body x:number y:number ... -- joint:WeldJoint ) Glues two bodies together. Next comes `collide`, or else the second body's own anchor, `collide` and a reference angle.
function love.physics.newWeldJoint() end

--- ( first:Body second:Body x:number y:number ... -- joint:FrictionJoint ) Resists movement between two bodies, as a floor seen from above does. Next come the second body's own anchor, if any, and `collide`.
function love.physics.newFrictionJoint() end

--- ( first:Body second:Body x:number y:number ... -- joint:PrismaticJoint ) A slider, at first limited to 0 to 100 metres. Next come the second body's own anchor, if any, the axis, `collide` and a reference angle.
function love.physics.newPrismaticJoint() end

--- ( first:Body second:Body x:number y:number ... -- joint:WheelJoint ) A wheel on a sprung slider. Next come the second body's own anchor, if any, the axis and `collide`.
function love.physics.newWheelJoint() end

--- ( first:Body second:Body gx1:number gy1:number gx2:number gy2:number x1:number y1:number x2:number y2:number ratio:number? collide:boolean? -- joint:PulleyJoint ) Hangs two bodies from one rope that runs over two fixed points.
function love.physics.newPulleyJoint() end

--- ( first:Joint second:Joint ratio:number? collide:boolean? -- joint:GearJoint ) Couples two revolute or prismatic joints. It is destroyed with either.
function love.physics.newGearJoint() end

--- ( first:Body second:Body correction:number? collide:boolean? -- joint:MotorJoint ) Drives the second body toward an offset from the first.
function love.physics.newMotorJoint() end

--- ( body:Body x:number y:number -- joint:MouseJoint ) Pulls a point of a body toward a target, for dragging.
function love.physics.newMouseJoint() end

--- ( dt:number velocity_iterations:number? position_iterations:number? -- ) Advances the simulation, with 8 and 3 iterations by default, and calls the callbacks.
function World:update() end

--- ( -- begin:function? finish:function? pre_solve:function? post_solve:function? ) The four contact callbacks.
function World:getCallbacks() end

--- ( begin:function? finish:function? pre_solve:function? post_solve:function? -- ) Each gets two fixtures and their Contact, and the last also the impulses. In them the world is locked: destroying waits, and making or moving a body is an error.
function World:setCallbacks() end

--- ( -- filter:function ) The function that says whether two fixtures should collide.
function World:getContactFilter() end

--- ( filter:function? -- ) Sets the function that says whether two fixtures should collide.
function World:setContactFilter() end

--- ( -- x:number y:number ) Its gravity, in pixels a second each second.
function World:getGravity() end

--- ( x:number y:number -- ) Sets its gravity, in pixels a second each second.
function World:setGravity() end

--- ( -- allowed:boolean ) Whether resting bodies may sleep.
function World:isSleepingAllowed() end

--- ( allowed:boolean -- ) Sets whether resting bodies may sleep.
function World:setSleepingAllowed() end

--- ( left:number top:number right:number bottom:number visit:function -- ) Calls `visit(fixture)` for each fixture in or near a box, for as long as it returns true.
function World:queryBoundingBox() end

--- ( x1:number y1:number x2:number y2:number visit:function -- ) Calls `visit(fixture, x, y, nx, ny, fraction)` for each hit, in no order. Return 1 to go on, 0 to stop, `fraction` to look only nearer, or -1 to ignore the hit.
function World:rayCast() end

--- ( x:number y:number -- ) Moves the origin to this point, which keeps a far-flung world precise.
function World:translateOrigin() end

--- ( -- locked:boolean ) Whether a contact callback is running.
function World:isLocked() end

--- ( -- bodies:table ) Its bodies, newest first.
function World:getBodies() end

--- ( -- joints:table ) Its joints, newest first.
function World:getJoints() end

--- ( -- contacts:table ) Its contacts, those that only nearly touch included.
function World:getContacts() end

--- ( -- count:number ) How many bodies it has.
function World:getBodyCount() end

--- ( -- count:number ) How many joints it has.
function World:getJointCount() end

--- ( -- count:number ) How many contacts it has.
function World:getContactCount() end

--- ( -- bodies:table ) Its bodies. @deprecated Use [World:getBodies].
function World:getBodyList() end

--- ( -- joints:table ) Its joints. @deprecated Use [World:getJoints].
function World:getJointList() end

--- ( -- contacts:table ) Its contacts. @deprecated Use [World:getContacts].
function World:getContactList() end

--- ( -- ) Destroys it and all that is in it.
function World:destroy() end

--- ( -- destroyed:boolean ) Whether it has been destroyed, after which any other use is an error.
function World:isDestroyed() end

--- ( -- destroyed:boolean ) Whether it has been destroyed, after which any other use is an error.
function Body:isDestroyed() end

--- ( -- value ) The value of your own that it carries.
function Body:getUserData() end

--- ( value -- ) Sets the value of your own that it carries.
function Body:setUserData() end

--- ( -- x:number y:number ) Where its origin is.
function Body:getPosition() end

--- ( x:number y:number -- ) Sets where its origin is.
function Body:setPosition() end

--- ( -- x:number ) The x of its position.
function Body:getX() end

--- ( x:number -- ) Sets the x of its position.
function Body:setX() end

--- ( -- y:number ) The y of its position.
function Body:getY() end

--- ( y:number -- ) Sets the y of its position.
function Body:setY() end

--- ( -- angle:number ) Its angle.
function Body:getAngle() end

--- ( angle:number -- ) Sets its angle.
function Body:setAngle() end

--- ( -- x:number y:number angle:number ) Its position and angle.
function Body:getTransform() end

--- ( x:number y:number angle:number -- ) Sets its position and angle.
function Body:setTransform() end

--- ( -- x:number y:number ) Its velocity, in pixels a second.
function Body:getLinearVelocity() end

--- ( x:number y:number -- ) Sets its velocity, in pixels a second.
function Body:setLinearVelocity() end

--- ( -- velocity:number ) How fast it turns, in radians a second.
function Body:getAngularVelocity() end

--- ( velocity:number -- ) Sets how fast it turns, in radians a second.
function Body:setAngularVelocity() end

--- ( x:number y:number at_x:number? at_y:number? -- ) Pushes it during the next update, at its centre of mass or at a point of the world.
function Body:applyForce() end

--- ( x:number y:number at_x:number? at_y:number? -- ) Changes its momentum at once, as a jump or a blow does.
function Body:applyLinearImpulse() end

--- ( torque:number -- ) Twists it during the next update.
function Body:applyTorque() end

--- ( impulse:number -- ) Changes its spin at once.
function Body:applyAngularImpulse() end

--- ( -- damping:number ) How quickly it slows down by itself.
function Body:getLinearDamping() end

--- ( damping:number -- ) Sets how quickly it slows down by itself.
function Body:setLinearDamping() end

--- ( -- damping:number ) How quickly it stops turning by itself.
function Body:getAngularDamping() end

--- ( damping:number -- ) Sets how quickly it stops turning by itself.
function Body:setAngularDamping() end

--- ( -- scale:number ) How strongly gravity pulls it, 1 at first.
function Body:getGravityScale() end

--- ( scale:number -- ) Sets how strongly gravity pulls it, 1 at first.
function Body:setGravityScale() end

--- ( -- kind:string ) Whether it is "static", "dynamic" or "kinematic".
function Body:getType() end

--- ( kind:string -- ) Sets whether it is "static", "dynamic" or "kinematic".
function Body:setType() end

--- ( -- active:boolean ) Whether it takes part in the simulation.
function Body:isActive() end

--- ( active:boolean -- ) Sets whether it takes part in the simulation.
function Body:setActive() end

--- ( -- awake:boolean ) Whether it is awake.
function Body:isAwake() end

--- ( awake:boolean -- ) Sets whether it is awake.
function Body:setAwake() end

--- ( -- allowed:boolean ) Whether it may sleep when it rests.
function Body:isSleepingAllowed() end

--- ( allowed:boolean -- ) Sets whether it may sleep when it rests.
function Body:setSleepingAllowed() end

--- ( -- bullet:boolean ) Whether it is kept from passing through other moving bodies at speed.
function Body:isBullet() end

--- ( bullet:boolean -- ) Sets whether it is kept from passing through other moving bodies at speed.
function Body:setBullet() end

--- ( -- fixed:boolean ) Whether it is kept from turning.
function Body:isFixedRotation() end

--- ( fixed:boolean -- ) Sets whether it is kept from turning.
function Body:setFixedRotation() end

--- ( -- mass:number ) Its mass.
function Body:getMass() end

--- ( mass:number -- ) Sets its mass.
function Body:setMass() end

--- ( -- inertia:number ) Its resistance to turning about its origin.
function Body:getInertia() end

--- ( inertia:number -- ) Sets its resistance to turning about its origin.
function Body:setInertia() end

--- ( -- x:number y:number mass:number inertia:number ) Its local centre of mass, mass and inertia.
function Body:getMassData() end

--- ( x:number y:number mass:number inertia:number -- ) Sets its local centre of mass, mass and inertia.
function Body:setMassData() end

--- ( -- ) Works out its mass from its fixtures again, as is needed after a change of density.
function Body:resetMassData() end

--- ( -- x:number y:number ) Its centre of mass in the world.
function Body:getWorldCenter() end

--- ( -- x:number y:number ) Its centre of mass from its origin.
function Body:getLocalCenter() end

--- ( x:number y:number -- x:number y:number ) Where one of its own points is in the world.
function Body:getWorldPoint() end

--- ( ... -- ... ) Where several of its own points are in the world, as for drawing a polygon.
function Body:getWorldPoints() end

--- ( x:number y:number -- x:number y:number ) One of its own directions, as the world sees it.
function Body:getWorldVector() end

--- ( x:number y:number -- x:number y:number ) A point of the world in its own coordinates.
function Body:getLocalPoint() end

--- ( ... -- ... ) Several points of the world in its own coordinates.
function Body:getLocalPoints() end

--- ( x:number y:number -- x:number y:number ) A direction of the world in its own coordinates.
function Body:getLocalVector() end

--- ( x:number y:number -- x:number y:number ) How fast it moves at a point of the world, turning included.
function Body:getLinearVelocityFromWorldPoint() end

--- ( x:number y:number -- x:number y:number ) How fast one of its own points moves, turning included.
function Body:getLinearVelocityFromLocalPoint() end

--- ( other:Body -- touching:boolean ) Whether it touches another body.
function Body:isTouching() end

--- ( -- world:World ) Its world.
function Body:getWorld() end

--- ( -- fixtures:table ) Its fixtures, newest first.
function Body:getFixtures() end

--- ( -- joints:table ) Its joints.
function Body:getJoints() end

--- ( -- contacts:table ) Its contacts, those that only nearly touch included.
function Body:getContacts() end

--- ( -- fixtures:table ) Its fixtures. @deprecated Use [Body:getFixtures].
function Body:getFixtureList() end

--- ( -- joints:table ) Its joints. @deprecated Use [Body:getJoints].
function Body:getJointList() end

--- ( -- contacts:table ) Its contacts. @deprecated Use [Body:getContacts].
function Body:getContactList() end

--- ( -- ) Destroys it with its fixtures and joints; in a contact callback, once the update is over.
function Body:destroy() end

--- ( -- released:boolean ) Gives up this handle. It stays in its world, which [Body:destroy] takes it out of.
function Body:release() end

--- ( -- destroyed:boolean ) Whether it has been destroyed, after which any other use is an error.
function Fixture:isDestroyed() end

--- ( -- value ) The value of your own that it carries.
function Fixture:getUserData() end

--- ( value -- ) Sets the value of your own that it carries.
function Fixture:setUserData() end

--- ( -- body:Body ) Its body.
function Fixture:getBody() end

--- ( -- shape:Shape ) Its own copy of the shape, which is destroyed with it.
function Fixture:getShape() end

--- ( -- kind:string ) "circle", "polygon", "edge" or "chain".
function Fixture:getType() end

--- ( -- friction:number ) Its friction, 0.2 at first.
function Fixture:getFriction() end

--- ( friction:number -- ) Sets its friction, 0.2 at first.
function Fixture:setFriction() end

--- ( -- restitution:number ) How much it bounces, from 0 to 1.
function Fixture:getRestitution() end

--- ( restitution:number -- ) Sets how much it bounces, from 0 to 1.
function Fixture:setRestitution() end

--- ( -- density:number ) Its mass for each square metre.
function Fixture:getDensity() end

--- ( density:number -- ) Sets its mass for each square metre. [Body:resetMassData] applies it.
function Fixture:setDensity() end

--- ( -- sensor:boolean ) Whether it only reports contacts, and lets things pass.
function Fixture:isSensor() end

--- ( sensor:boolean -- ) Sets whether it only reports contacts, and lets things pass.
function Fixture:setSensor() end

--- ( -- ... ) The categories, from 1 to 16, that it is in.
function Fixture:getCategory() end

--- ( ... -- ) Sets the categories, from 1 to 16, that it is in.
function Fixture:setCategory() end

--- ( -- ... ) The categories that it does not collide with.
function Fixture:getMask() end

--- ( ... -- ) Sets the categories that it does not collide with.
function Fixture:setMask() end

--- ( -- group:number ) Its group, whose members always collide if it is positive and never if it is negative.
function Fixture:getGroupIndex() end

--- ( group:number -- ) Sets its group, whose members always collide if it is positive and never if it is negative.
function Fixture:setGroupIndex() end

--- ( -- categories:number mask:number group:number ) The bits of its categories, the bits of those that it collides with, and its group.
function Fixture:getFilterData() end

--- ( categories:number mask:number group:number -- ) Sets the bits of its categories, the bits of those that it collides with, and its group.
function Fixture:setFilterData() end

--- ( x:number y:number -- inside:boolean ) Whether a point of the world is inside it.
function Fixture:testPoint() end

--- ( x1:number y1:number x2:number y2:number reach:number child:number? -- nx:number? ny:number? fraction:number? ) The normal where a ray enters it, and how far along the ray that is.
function Fixture:rayCast() end

--- ( child:number? -- left:number top:number right:number bottom:number ) The box around it.
function Fixture:getBoundingBox() end

--- ( -- x:number y:number mass:number inertia:number ) Its centre of mass, mass and inertia.
function Fixture:getMassData() end

--- ( -- ) Takes it off its body; in a contact callback, once the update is over.
function Fixture:destroy() end

--- ( -- released:boolean ) Gives up this handle. It stays on its body, which [Fixture:destroy] takes it off.
function Fixture:release() end

--- ( -- destroyed:boolean ) Whether it has been destroyed, after which any other use is an error.
function Joint:isDestroyed() end

--- ( -- value ) The value of your own that it carries.
function Joint:getUserData() end

--- ( value -- ) Sets the value of your own that it carries.
function Joint:setUserData() end

--- ( -- kind:string ) Its kind, such as "revolute".
function Joint:getType() end

--- ( -- first:Body second:Body? ) The bodies that it joins; a mouse joint has one.
function Joint:getBodies() end

--- ( -- x1:number y1:number x2:number y2:number ) Where it holds each body, in the world.
function Joint:getAnchors() end

--- ( -- collide:boolean ) Whether its bodies still collide with each other.
function Joint:getCollideConnected() end

--- ( steps_per_second:number -- x:number y:number ) The force that it put on the second body in the last update.
function Joint:getReactionForce() end

--- ( steps_per_second:number -- torque:number ) The torque that it put on the second body in the last update.
function Joint:getReactionTorque() end

--- ( -- ) Destroys it; in a contact callback, once the update is over.
function Joint:destroy() end

--- ( -- kind:string ) "circle", "polygon", "edge" or "chain".
function Shape:getType() end

--- ( -- released:boolean ) Gives up this handle. A fixture keeps its own copy.
function Shape:release() end

--- ( -- radius:number ) A circle's radius, or another shape's thin skin.
function Shape:getRadius() end

--- ( -- count:number ) The number of edges of a chain, and otherwise 1.
function Shape:getChildCount() end

--- ( x:number y:number angle:number point_x:number point_y:number -- inside:boolean ) Whether a point would be inside it if it were placed so.
function Shape:testPoint() end

--- ( x1:number y1:number x2:number y2:number reach:number x:number y:number angle:number child:number? -- nx:number? ny:number? fraction:number? ) Where a ray would enter it if it were placed so.
function Shape:rayCast() end

--- ( x:number y:number angle:number child:number? -- left:number top:number right:number bottom:number ) The box around it if it were placed so.
function Shape:computeAABB() end

--- ( density:number -- x:number y:number mass:number inertia:number ) Its centre of mass, mass and inertia at a density.
function Shape:computeMass() end

--- ( radius:number -- ) Sets its radius.
function CircleShape:setRadius() end

--- ( -- x:number y:number ) Its centre.
function CircleShape:getPoint() end

--- ( x:number y:number -- ) Sets its centre.
function CircleShape:setPoint() end

--- ( -- ... ) Its vertices, x and y in turn.
function PolygonShape:getPoints() end

--- ( -- convex:boolean ) True, as only convex polygons are made.
function PolygonShape:validate() end

--- ( -- ... ) Its vertices, x and y in turn.
function EdgeShape:getPoints() end

--- ( -- x:number y:number ) The vertex before its start, if any, which smooths collisions there.
function EdgeShape:getPreviousVertex() end

--- ( x:number? y:number? -- ) Sets the vertex before its start, if any, which smooths collisions there.
function EdgeShape:setPreviousVertex() end

--- ( -- x:number y:number ) The vertex after its end, if any, which smooths collisions there.
function EdgeShape:getNextVertex() end

--- ( x:number? y:number? -- ) Sets the vertex after its end, if any, which smooths collisions there.
function EdgeShape:setNextVertex() end

--- ( -- ... ) Its vertices, x and y in turn.
function ChainShape:getPoints() end

--- ( -- x:number y:number ) The vertex before its start, if any, which smooths collisions there.
function ChainShape:getPreviousVertex() end

--- ( x:number? y:number? -- ) Sets the vertex before its start, if any, which smooths collisions there.
function ChainShape:setPreviousVertex() end

--- ( -- x:number y:number ) The vertex after its end, if any, which smooths collisions there.
function ChainShape:getNextVertex() end

--- ( x:number? y:number? -- ) Sets the vertex after its end, if any, which smooths collisions there.
function ChainShape:setNextVertex() end

--- ( -- count:number ) How many vertices it has; a loop repeats its first.
function ChainShape:getVertexCount() end

--- ( index:number -- x:number y:number ) One vertex, counting from 1.
function ChainShape:getPoint() end

--- ( index:number -- edge:EdgeShape ) One edge, counting from 1.
function ChainShape:getChildEdge() end

--- ( -- first:Fixture second:Fixture ) The two fixtures.
function Contact:getFixtures() end

--- ( -- first:number second:number ) Which child of each shape it is between.
function Contact:getChildren() end

--- ( -- touching:boolean ) Whether they touch, and are not merely near.
function Contact:isTouching() end

--- ( -- x:number y:number ) The direction from the first fixture to the second.
function Contact:getNormal() end

--- ( -- x1:number? y1:number? x2:number? y2:number? ) Up to two points where they touch.
function Contact:getPositions() end

--- ( -- enabled:boolean ) Whether they collide in this step.
function Contact:isEnabled() end

--- ( enabled:boolean -- ) Sets whether they collide in this step. Turn it off in the pre-solve callback for a one-way platform.
function Contact:setEnabled() end

--- ( -- friction:number ) The friction between them.
function Contact:getFriction() end

--- ( friction:number -- ) Sets the friction between them.
function Contact:setFriction() end

--- ( -- ) Goes back to the friction that the fixtures give.
function Contact:resetFriction() end

--- ( -- restitution:number ) The bounce between them.
function Contact:getRestitution() end

--- ( restitution:number -- ) Sets the bounce between them.
function Contact:setRestitution() end

--- ( -- ) Goes back to the bounce that the fixtures give.
function Contact:resetRestitution() end

--- ( -- speed:number ) The speed of the surface as a conveyor belt, in metres a second.
function Contact:getTangentSpeed() end

--- ( speed:number -- ) Sets the speed of the surface as a conveyor belt, in metres a second.
function Contact:setTangentSpeed() end

--- ( -- destroyed:boolean ) Whether the contact has ended, after which any other use is an error.
function Contact:isDestroyed() end

--- ( -- length:number ) The distance that it keeps.
function DistanceJoint:getLength() end

--- ( length:number -- ) Sets the distance that it keeps.
function DistanceJoint:setLength() end

--- ( -- hertz:number ) How stiff it is as a spring, where 0 is rigid.
function DistanceJoint:getFrequency() end

--- ( hertz:number -- ) Sets how stiff it is as a spring, where 0 is rigid.
function DistanceJoint:setFrequency() end

--- ( -- ratio:number ) How quickly it settles, where 1 is without overshooting.
function DistanceJoint:getDampingRatio() end

--- ( ratio:number -- ) Sets how quickly it settles, where 1 is without overshooting.
function DistanceJoint:setDampingRatio() end

--- ( -- hertz:number ) How stiff it is as a spring, where 0 is rigid.
function WeldJoint:getFrequency() end

--- ( hertz:number -- ) Sets how stiff it is as a spring, where 0 is rigid.
function WeldJoint:setFrequency() end

--- ( -- ratio:number ) How quickly it settles, where 1 is without overshooting.
function WeldJoint:getDampingRatio() end

--- ( ratio:number -- ) Sets how quickly it settles, where 1 is without overshooting.
function WeldJoint:setDampingRatio() end

--- ( -- angle:number ) The angle between its bodies that counts as none.
function WeldJoint:getReferenceAngle() end

--- ( -- x:number y:number ) The point that it pulls toward.
function MouseJoint:getTarget() end

--- ( x:number y:number -- ) Sets the point that it pulls toward.
function MouseJoint:setTarget() end

--- ( -- hertz:number ) How quickly it responds.
function MouseJoint:getFrequency() end

--- ( hertz:number -- ) Sets how quickly it responds.
function MouseJoint:setFrequency() end

--- ( -- ratio:number ) How quickly it settles, where 1 is without overshooting.
function MouseJoint:getDampingRatio() end

--- ( ratio:number -- ) Sets how quickly it settles, where 1 is without overshooting.
function MouseJoint:setDampingRatio() end

--- ( -- force:number ) The most force that it uses.
function MouseJoint:getMaxForce() end

--- ( force:number -- ) Sets the most force that it uses.
function MouseJoint:setMaxForce() end

--- ( -- length:number ) The length of the rope.
function RopeJoint:getMaxLength() end

--- ( length:number -- ) Sets the length of the rope.
function RopeJoint:setMaxLength() end

--- ( -- force:number ) The most force that it uses.
function FrictionJoint:getMaxForce() end

--- ( force:number -- ) Sets the most force that it uses.
function FrictionJoint:setMaxForce() end

--- ( -- torque:number ) The most torque that it uses.
function FrictionJoint:getMaxTorque() end

--- ( torque:number -- ) Sets the most torque that it uses.
function FrictionJoint:setMaxTorque() end

--- ( -- force:number ) The most force that it uses.
function MotorJoint:getMaxForce() end

--- ( force:number -- ) Sets the most force that it uses.
function MotorJoint:setMaxForce() end

--- ( -- torque:number ) The most torque that it uses.
function MotorJoint:getMaxTorque() end

--- ( torque:number -- ) Sets the most torque that it uses.
function MotorJoint:setMaxTorque() end

--- ( -- x:number y:number ) Where it wants the second body, in the first one's coordinates.
function MotorJoint:getLinearOffset() end

--- ( x:number y:number -- ) Sets where it wants the second body, in the first one's coordinates.
function MotorJoint:setLinearOffset() end

--- ( -- angle:number ) The angle that it wants between the bodies.
function MotorJoint:getAngularOffset() end

--- ( angle:number -- ) Sets the angle that it wants between the bodies.
function MotorJoint:setAngularOffset() end

--- ( -- factor:number ) How much of the gap it closes in a step, from 0 to 1.
function MotorJoint:getCorrectionFactor() end

--- ( factor:number -- ) Sets how much of the gap it closes in a step, from 0 to 1.
function MotorJoint:setCorrectionFactor() end

--- ( -- ratio:number ) How far the first joint moves for each unit of the second.
function GearJoint:getRatio() end

--- ( ratio:number -- ) Sets how far the first joint moves for each unit of the second.
function GearJoint:setRatio() end

--- ( -- first:Joint second:Joint ) The joints that it couples.
function GearJoint:getJoints() end

--- ( -- x1:number y1:number x2:number y2:number ) The two points that the rope runs over.
function PulleyJoint:getGroundAnchors() end

--- ( -- length:number ) The length of the first side when it was made.
function PulleyJoint:getLengthA() end

--- ( -- length:number ) The length of the second side when it was made.
function PulleyJoint:getLengthB() end

--- ( -- ratio:number ) How far the first side moves for each unit of the second.
function PulleyJoint:getRatio() end

--- ( -- angle:number ) How far it has turned.
function RevoluteJoint:getJointAngle() end

--- ( -- speed:number ) How fast it is moving.
function RevoluteJoint:getJointSpeed() end

--- ( -- enabled:boolean ) Whether its motor runs.
function RevoluteJoint:isMotorEnabled() end

--- ( enabled:boolean -- ) Sets whether its motor runs.
function RevoluteJoint:setMotorEnabled() end

--- ( -- speed:number ) The speed that its motor aims for.
function RevoluteJoint:getMotorSpeed() end

--- ( speed:number -- ) Sets the speed that its motor aims for.
function RevoluteJoint:setMotorSpeed() end

--- ( -- torque:number ) The most torque that its motor uses, 0 at first.
function RevoluteJoint:getMaxMotorTorque() end

--- ( torque:number -- ) Sets the most torque that its motor uses, 0 at first.
function RevoluteJoint:setMaxMotorTorque() end

--- ( steps_per_second:number -- torque:number ) The torque that its motor used in the last update.
function RevoluteJoint:getMotorTorque() end

--- ( -- enabled:boolean ) Whether it keeps within its limits.
function RevoluteJoint:areLimitsEnabled() end

--- ( enabled:boolean -- ) Sets whether it keeps within its limits.
function RevoluteJoint:setLimitsEnabled() end

--- ( -- enabled:boolean ) Whether it keeps within its limits. @deprecated Use `areLimitsEnabled`.
function RevoluteJoint:hasLimitsEnabled() end

--- ( -- lower:number upper:number ) Both of its limits.
function RevoluteJoint:getLimits() end

--- ( lower:number upper:number -- ) Sets both of its limits.
function RevoluteJoint:setLimits() end

--- ( -- lower:number ) Its lower limit.
function RevoluteJoint:getLowerLimit() end

--- ( lower:number -- ) Sets its lower limit.
function RevoluteJoint:setLowerLimit() end

--- ( -- upper:number ) Its upper limit.
function RevoluteJoint:getUpperLimit() end

--- ( upper:number -- ) Sets its upper limit.
function RevoluteJoint:setUpperLimit() end

--- ( -- angle:number ) The angle between its bodies that counts as none.
function RevoluteJoint:getReferenceAngle() end

--- ( -- distance:number ) How far it has slid along its axis.
function PrismaticJoint:getJointTranslation() end

--- ( -- x:number y:number ) The direction of its axis in the world.
function PrismaticJoint:getAxis() end

--- ( -- speed:number ) How fast it is moving.
function PrismaticJoint:getJointSpeed() end

--- ( -- enabled:boolean ) Whether its motor runs.
function PrismaticJoint:isMotorEnabled() end

--- ( enabled:boolean -- ) Sets whether its motor runs.
function PrismaticJoint:setMotorEnabled() end

--- ( -- speed:number ) The speed that its motor aims for.
function PrismaticJoint:getMotorSpeed() end

--- ( speed:number -- ) Sets the speed that its motor aims for.
function PrismaticJoint:setMotorSpeed() end

--- ( -- force:number ) The most force that its motor uses, 0 at first.
function PrismaticJoint:getMaxMotorForce() end

--- ( force:number -- ) Sets the most force that its motor uses, 0 at first.
function PrismaticJoint:setMaxMotorForce() end

--- ( steps_per_second:number -- force:number ) The force that its motor used in the last update.
function PrismaticJoint:getMotorForce() end

--- ( -- enabled:boolean ) Whether it keeps within its limits.
function PrismaticJoint:areLimitsEnabled() end

--- ( enabled:boolean -- ) Sets whether it keeps within its limits.
function PrismaticJoint:setLimitsEnabled() end

--- ( -- enabled:boolean ) Whether it keeps within its limits. @deprecated Use `areLimitsEnabled`.
function PrismaticJoint:hasLimitsEnabled() end

--- ( -- lower:number upper:number ) Both of its limits.
function PrismaticJoint:getLimits() end

--- ( lower:number upper:number -- ) Sets both of its limits.
function PrismaticJoint:setLimits() end

--- ( -- lower:number ) Its lower limit.
function PrismaticJoint:getLowerLimit() end

--- ( lower:number -- ) Sets its lower limit.
function PrismaticJoint:setLowerLimit() end

--- ( -- upper:number ) Its upper limit.
function PrismaticJoint:getUpperLimit() end

--- ( upper:number -- ) Sets its upper limit.
function PrismaticJoint:setUpperLimit() end

--- ( -- angle:number ) The angle between its bodies that counts as none.
function PrismaticJoint:getReferenceAngle() end

--- ( -- distance:number ) How far it has slid along its axis.
function WheelJoint:getJointTranslation() end

--- ( -- x:number y:number ) The direction of its axis in the world.
function WheelJoint:getAxis() end

--- ( -- speed:number ) How fast it is moving.
function WheelJoint:getJointSpeed() end

--- ( -- enabled:boolean ) Whether its motor runs.
function WheelJoint:isMotorEnabled() end

--- ( enabled:boolean -- ) Sets whether its motor runs.
function WheelJoint:setMotorEnabled() end

--- ( -- speed:number ) The speed that its motor aims for.
function WheelJoint:getMotorSpeed() end

--- ( speed:number -- ) Sets the speed that its motor aims for.
function WheelJoint:setMotorSpeed() end

--- ( -- torque:number ) The most torque that its motor uses, 0 at first.
function WheelJoint:getMaxMotorTorque() end

--- ( torque:number -- ) Sets the most torque that its motor uses, 0 at first.
function WheelJoint:setMaxMotorTorque() end

--- ( steps_per_second:number -- torque:number ) The torque that its motor used in the last update.
function WheelJoint:getMotorTorque() end

--- ( -- hertz:number ) How stiff its suspension is.
function WheelJoint:getSpringFrequency() end

--- ( hertz:number -- ) Sets how stiff its suspension is.
function WheelJoint:setSpringFrequency() end

--- ( -- ratio:number ) How quickly its suspension settles.
function WheelJoint:getSpringDampingRatio() end

--- ( ratio:number -- ) Sets how quickly its suspension settles.
function WheelJoint:setSpringDampingRatio() end
