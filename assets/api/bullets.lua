--- Thousands of bullets that move, collide and draw in bulk, with no table for each. This is Cartwright's own.
--- Distances are in pixels, times in seconds, and angles in radians, clockwise from the right.

--- ( capacity:number? -- pool:BulletPool ) Makes an empty pool, for 10,000 bullets unless told otherwise and 4,000,000 at most. Its bounds are the window's.
function love.bullets.newPool() end

--- ( x:number y:number width:number height:number -- ) Sets the rectangle at whose edges bullets are removed, wrapped or bounced, by their centres.
function BulletPool:setBounds() end

--- ( group:string rules:table? -- ) Makes a group, or gives one new rules and keeps its bullets. A pool has up to 64.
--- The rules are `radius` (0), `edges` ("remove", or else "wrap" or "bounce"), `gravityX` and `gravityY` (0), and `drag`
--- (0), the rate at which bullets lose speed.
function BulletPool:setGroup() end

--- ( group:string texture:Texture quad:Quad? look:table? -- ) Draws a group with a picture, centred on each bullet, instead of a disc.
--- The look has `scale` (1), `color` (a list, as for `setColor`), `aligned` (true turns a picture that points right along
--- the bullet's flight) and `fade` (the seconds at the end of a lifetime over which it vanishes).
function BulletPool:setSprite() end

--- ( group:string x:number y:number vx:number? vy:number? lifetime:number? -- added:boolean ) Adds one bullet, unless the pool is full or a number is not finite.
function BulletPool:spawn() end

--- ( group:string x:number y:number pattern:table? aim:number? -- added:number ) Adds a ring or a fan of bullets, turned by `aim`, as far as there is room.
--- The pattern has `count` (1), `angle` (0), `speed` (100) and `spread`, the width of a fan; without that it is a ring.
--- `rows` (1) repeats it, each row faster by `speedStep` and turned by `angleStep`. Each bullet starts `offset` from the
--- centre, speeds up by `acceleration`, curves by `turn` a second, and goes after `lifetime`. Other fields are ignored.
function BulletPool:emit() end

--- ( dt:number -- ) Moves every bullet, and removes those that have expired or left.
function BulletPool:update() end

--- ( groups? -- ) Removes the bullets of a group, of a list of groups, or of all.
function BulletPool:clear() end

--- ( groups targets:table -- total:number counts:table ) Removes each bullet that overlaps a target, and counts it for the first that it does.
--- `groups` is a name, a list of names, or nil for all. `targets` lists up to 10,000 tables with `x`, `y` and `radius`, and
--- `counts` has a number for each. Only present positions are tested, so a very fast bullet can jump a small target.
function BulletPool:hit() end

--- ( groups targets:table -- total:number counts:table ) As [BulletPool:hit], but the bullets fly on, and count for every target that they overlap.
function BulletPool:touch() end

--- ( index:number -- target:number? x:number? y:number? ) Where a bullet of the latest `hit` or `touch` was, and the first target that it overlapped. Nil after the last.
function BulletPool:getHit() end

--- ( groups? -- count:number ) How many bullets are in a group, in a list of groups, or in all.
function BulletPool:getCount() end

--- ( group:string index:number -- x:number? y:number? vx:number? vy:number? ) One bullet of a group, counting from the oldest. Nil after the last.
function BulletPool:getBullet() end

--- ( groups? -- ) Draws a group, a list of groups in that order, or all, with the current colour, transform and blend mode.
function BulletPool:draw() end
