--- The version of LÖVE that this API follows, and what every engine object can do.

--- ( -- major:integer minor:integer revision:integer codename:string ) LÖVE 11.5.
function love.getVersion() end

--- ( version minor:integer? -- compatible:boolean ) Whether a game made for that version of LÖVE runs here.
function love.isVersionCompatible() end

--- ( -- enabled:boolean ) What [love.setDeprecationOutput] was given.
function love.hasDeprecationOutput() end

--- ( enabled:boolean -- ) Only remembered: `check` is what tells of deprecated words.
function love.setDeprecationOutput() end

--- ( -- name:string ) Its type, such as "Image".
function Object:type() end

--- ( name:string -- is:boolean ) Whether it is of that type, or of one derived from it.
function Object:typeOf() end

--- ( -- released:boolean ) Lets go of it now rather than when it is collected. It cannot be used afterwards.
function Object:release() end
