--- Particle systems, for smoke, sparks and the like. Where a setting has a least and a most, each particle picks its own between them.

--- ( texture:Texture capacity:number? -- system:ParticleSystem ) A system with room for 1,000 particles by default. Give them a lifetime, update it, and draw it with [love.graphics.draw].
function love.graphics.newParticleSystem() end

--- ( dt:number -- ) Moves, ages and emits particles.
function ParticleSystem:update() end

--- ( count:number -- ) Emits a burst, unless it is stopped or paused.
function ParticleSystem:emit() end

--- ( -- ) Starts emitting.
function ParticleSystem:start() end

--- ( -- ) Stops emitting, and rewinds the emitter's lifetime.
function ParticleSystem:stop() end

--- ( -- ) Stops emitting, and keeps what is left of the emitter's lifetime.
function ParticleSystem:pause() end

--- ( -- ) Removes all particles, and rewinds the emitter's lifetime.
function ParticleSystem:reset() end

--- ( -- active:boolean ) Whether it is emitting.
function ParticleSystem:isActive() end

--- ( -- paused:boolean ) Whether it was paused partway through the emitter's lifetime.
function ParticleSystem:isPaused() end

--- ( -- stopped:boolean ) Whether it is neither emitting nor paused.
function ParticleSystem:isStopped() end

--- ( -- count:number ) How many particles are alive.
function ParticleSystem:getCount() end

--- ( -- copy:ParticleSystem ) A system with the same settings and no particles.
function ParticleSystem:clone() end

--- ( -- texture:Texture ) The picture of each particle.
function ParticleSystem:getTexture() end

--- ( texture:Texture -- ) Sets the picture of each particle.
function ParticleSystem:setTexture() end

--- ( -- quads:table ) The frames that a particle runs through.
function ParticleSystem:getQuads() end

--- ( ... -- ) Sets the frames that a particle runs through in its life, as Quads or one table of them.
function ParticleSystem:setQuads() end

--- ( -- capacity:number ) How many particles can be alive at once.
function ParticleSystem:getBufferSize() end

--- ( capacity:number -- ) Sets how many particles can be alive at once. It resets the system.
function ParticleSystem:setBufferSize() end

--- ( -- mode:string ) Whether new particles are drawn on "top", at the "bottom" or at "random".
function ParticleSystem:getInsertMode() end

--- ( mode:string -- ) Sets whether new particles are drawn on "top", at the "bottom" or at "random".
function ParticleSystem:setInsertMode() end

--- ( -- rate:number ) How many particles it emits a second.
function ParticleSystem:getEmissionRate() end

--- ( rate:number -- ) Sets how many particles it emits a second.
function ParticleSystem:setEmissionRate() end

--- ( -- seconds:number ) How long it emits before it stops, where -1 is for ever.
function ParticleSystem:getEmitterLifetime() end

--- ( seconds:number -- ) Sets how long it emits before it stops, where -1 is for ever.
function ParticleSystem:setEmitterLifetime() end

--- ( -- least:number most:number ) How many seconds a particle lives.
function ParticleSystem:getParticleLifetime() end

--- ( least:number most:number? -- ) Sets how many seconds a particle lives.
function ParticleSystem:setParticleLifetime() end

--- ( -- x:number y:number ) Where the emitter is.
function ParticleSystem:getPosition() end

--- ( x:number y:number -- ) Sets where the emitter is.
function ParticleSystem:setPosition() end

--- ( x:number y:number -- ) Moves the emitter, and spreads the next particles along the way.
function ParticleSystem:moveTo() end

--- ( -- distribution:string dx:number dy:number angle:number outward:boolean ) Where around the emitter particles appear.
function ParticleSystem:getEmissionArea() end

--- ( distribution:string dx:number? dy:number? angle:number? outward:boolean? -- ) Sets where around the emitter particles appear. The distribution is "none", "uniform", "normal", "ellipse", "borderellipse" or "borderrectangle".
function ParticleSystem:setEmissionArea() end

--- ( -- distribution:string dx:number dy:number ) Where particles appear. @deprecated Use [ParticleSystem:getEmissionArea].
function ParticleSystem:getAreaSpread() end

--- ( distribution:string dx:number? dy:number? -- ) Sets where particles appear. @deprecated Use [ParticleSystem:setEmissionArea].
function ParticleSystem:setAreaSpread() end

--- ( -- angle:number ) The direction in which particles leave, in radians.
function ParticleSystem:getDirection() end

--- ( angle:number -- ) Sets the direction in which particles leave, in radians.
function ParticleSystem:setDirection() end

--- ( -- angle:number ) The width of the fan around that direction.
function ParticleSystem:getSpread() end

--- ( angle:number -- ) Sets the width of the fan around that direction.
function ParticleSystem:setSpread() end

--- ( -- least:number most:number ) A particle's speed at birth.
function ParticleSystem:getSpeed() end

--- ( least:number most:number? -- ) Sets a particle's speed at birth.
function ParticleSystem:setSpeed() end

--- ( -- least_x:number least_y:number most_x:number most_y:number ) A particle's steady acceleration, such as gravity.
function ParticleSystem:getLinearAcceleration() end

--- ( least_x:number least_y:number most_x:number? most_y:number? -- ) Sets a particle's steady acceleration, such as gravity.
function ParticleSystem:setLinearAcceleration() end

--- ( -- least:number most:number ) A particle's acceleration away from where it was emitted.
function ParticleSystem:getRadialAcceleration() end

--- ( least:number most:number? -- ) Sets a particle's acceleration away from where it was emitted.
function ParticleSystem:setRadialAcceleration() end

--- ( -- least:number most:number ) A particle's acceleration around where it was emitted.
function ParticleSystem:getTangentialAcceleration() end

--- ( least:number most:number? -- ) Sets a particle's acceleration around where it was emitted.
function ParticleSystem:setTangentialAcceleration() end

--- ( -- least:number most:number ) How quickly a particle slows down.
function ParticleSystem:getLinearDamping() end

--- ( least:number most:number? -- ) Sets how quickly a particle slows down.
function ParticleSystem:setLinearDamping() end

--- ( -- ... ) The scales, up to eight, that a particle runs through in its life.
function ParticleSystem:getSizes() end

--- ( ... -- ) Sets the scales, up to eight, that a particle runs through in its life.
function ParticleSystem:setSizes() end

--- ( -- variation:number ) How much particles differ in size, from 0 to 1.
function ParticleSystem:getSizeVariation() end

--- ( variation:number -- ) Sets how much particles differ in size, from 0 to 1.
function ParticleSystem:setSizeVariation() end

--- ( -- ... ) The colours that a particle runs through, a table each.
function ParticleSystem:getColors() end

--- ( ... -- ) Sets up to eight colours that a particle runs through in its life, as tables or as r, g, b and a in turn.
function ParticleSystem:setColors() end

--- ( -- least:number most:number ) A particle's angle at birth.
function ParticleSystem:getRotation() end

--- ( least:number most:number? -- ) Sets a particle's angle at birth.
function ParticleSystem:setRotation() end

--- ( -- relative:boolean ) Whether a particle turns to face where it is going.
function ParticleSystem:hasRelativeRotation() end

--- ( relative:boolean -- ) Sets whether a particle turns to face where it is going.
function ParticleSystem:setRelativeRotation() end

--- ( -- first:number last:number ) How fast a particle turns at birth and at death, in radians a second.
function ParticleSystem:getSpin() end

--- ( first:number last:number? -- ) Sets how fast a particle turns at birth and at death, in radians a second.
function ParticleSystem:setSpin() end

--- ( -- variation:number ) How much particles differ in spin, from 0 to 1.
function ParticleSystem:getSpinVariation() end

--- ( variation:number -- ) Sets how much particles differ in spin, from 0 to 1.
function ParticleSystem:setSpinVariation() end

--- ( -- x:number y:number ) The point of the picture that a particle turns about, at first its middle.
function ParticleSystem:getOffset() end

--- ( x:number y:number -- ) Sets the point of the picture that a particle turns about, at first its middle.
function ParticleSystem:setOffset() end
