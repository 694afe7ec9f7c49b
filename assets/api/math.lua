--- Random numbers, noise, transforms, curves, polygons and colour spaces.

--- ( low:number? high:number? -- value:number ) A fraction from 0 up to 1; with one argument a whole number from 1 to it; with two, one between them.
function love.math.random() end

--- ( deviation:number? mean:number? -- value:number ) A number from a bell curve, by default of deviation 1 around 0.
function love.math.randomNormal() end

--- ( -- low:number high:number ) The two halves of the seed.
function love.math.getRandomSeed() end

--- ( low:number high:number? -- ) Starts the sequence that this seed gives, which is the same as in LÖVE.
function love.math.setRandomSeed() end

--- ( -- state:string ) Where the sequence has got to, as text that can be saved.
function love.math.getRandomState() end

--- ( state:string -- ) Goes on from a saved state.
function love.math.setRandomState() end

--- ( low:number? high:number? -- generator:RandomGenerator ) A sequence of random numbers apart from the game's own. Without a seed it is always the same one.
function love.math.newRandomGenerator() end

--- ( x:number y:number? z:number? w:number? -- value:number ) Smooth noise from 0 to 1, the same for the same place. Step by fractions, as whole numbers may all give 0.5.
function love.math.noise() end

--- ( x:number? y:number? angle:number? sx:number? sy:number? ox:number? oy:number? kx:number? ky:number? -- transform:Transform ) A transform that places things as these arguments of a drawing call would.
function love.math.newTransform() end

--- ( ... -- curve:BezierCurve ) A curve from up to 1,000 control points: x and y in turn, as arguments or one table.
function love.math.newBezierCurve() end

--- ( ... -- convex:boolean ) Whether the polygon of these coordinates has no dents.
function love.math.isConvex() end

--- ( ... -- triangles:table ) Cuts the polygon of these coordinates into triangles, each a table of six numbers. It must not cross itself.
function love.math.triangulate() end

--- ( r g:number? b:number? a:number? -- r:number g:number? b:number? a:number? ) An sRGB colour, given as numbers or a table, as linear light.
function love.math.gammaToLinear() end

--- ( r g:number? b:number? a:number? -- r:number g:number? b:number? a:number? ) A colour of linear light, given as numbers or a table, as sRGB.
function love.math.linearToGamma() end

--- ( r g:number? b:number? a:number? -- r:number g:number b:number a:number? ) A colour from 0 to 1 as whole numbers from 0 to 255.
function love.math.colorToBytes() end

--- ( r g:number? b:number? a:number? -- r:number g:number b:number a:number? ) A colour from 0 to 255 as fractions from 0 to 1.
function love.math.colorFromBytes() end

--- ( low:number? high:number? -- value:number ) As [love.math.random], from this sequence.
function RandomGenerator:random() end

--- ( deviation:number? mean:number? -- value:number ) As [love.math.randomNormal], from this sequence.
function RandomGenerator:randomNormal() end

--- ( -- low:number high:number ) The two halves of its seed.
function RandomGenerator:getSeed() end

--- ( low:number high:number? -- ) Starts the sequence that this seed gives.
function RandomGenerator:setSeed() end

--- ( -- state:string ) Where it has got to, as text that can be saved.
function RandomGenerator:getState() end

--- ( state:string -- ) Goes on from a saved state.
function RandomGenerator:setState() end

--- ( -- copy:Transform ) A copy.
function Transform:clone() end

--- ( -- inverse:Transform ) A new transform that undoes this one.
function Transform:inverse() end

--- ( other:Transform -- self:Transform ) Adds another, which acts on points first. `a * b` does the same into a new transform.
function Transform:apply() end

--- ( x:number y:number -- self:Transform ) Adds a shift.
function Transform:translate() end

--- ( angle:number -- self:Transform ) Adds a turn, in radians.
function Transform:rotate() end

--- ( sx:number sy:number? -- self:Transform ) Adds a scaling.
function Transform:scale() end

--- ( kx:number ky:number -- self:Transform ) Adds a slant.
function Transform:shear() end

--- ( -- self:Transform ) Makes it change nothing.
function Transform:reset() end

--- ( x:number y:number angle:number? sx:number? sy:number? ox:number? oy:number? kx:number? ky:number? -- self:Transform ) Replaces it with the one that these arguments of a drawing call give.
function Transform:setTransformation() end

--- ( -- ... ) Its 16 elements, row by row.
function Transform:getMatrix() end

--- ( layout:string? ... -- self:Transform ) Sets its 16 elements, from numbers, a table or four tables, by "row" unless the layout is "column".
function Transform:setMatrix() end

--- ( -- flat:boolean ) Whether it keeps to the plane.
function Transform:isAffine2DTransform() end

--- ( x:number y:number -- x:number y:number ) Where it takes a point.
function Transform:transformPoint() end

--- ( x:number y:number -- x:number y:number ) Which point it takes here: from the screen back to the world, for a camera.
function Transform:inverseTransformPoint() end

--- ( t:number -- x:number y:number ) The point at `t`, from 0 to 1.
function BezierCurve:evaluate() end

--- ( depth:number? -- coordinates:table ) Points along it, for drawing as a line. Each step of depth, 5 by default, doubles their number.
function BezierCurve:render() end

--- ( from:number to:number depth:number? -- coordinates:table ) The part of [BezierCurve:render] between two fractions.
function BezierCurve:renderSegment() end

--- ( from:number to:number -- segment:BezierCurve ) The part between two values of `t`, as a curve of its own.
function BezierCurve:getSegment() end

--- ( -- derivative:BezierCurve ) The curve of its velocity, which gives its direction at each `t`.
function BezierCurve:getDerivative() end

--- ( -- degree:number ) One less than its number of control points.
function BezierCurve:getDegree() end

--- ( -- count:number ) How many control points it has.
function BezierCurve:getControlPointCount() end

--- ( index:number -- x:number y:number ) A control point; -1 is the last.
function BezierCurve:getControlPoint() end

--- ( index:number x:number y:number -- ) Moves a control point.
function BezierCurve:setControlPoint() end

--- ( x:number y:number index:number? -- ) Adds a control point before that index, by default before the last.
function BezierCurve:insertControlPoint() end

--- ( index:number -- ) Takes a control point out.
function BezierCurve:removeControlPoint() end

--- ( x:number y:number -- ) Shifts it.
function BezierCurve:translate() end

--- ( angle:number x:number? y:number? -- ) Turns it about a point, by default the origin.
function BezierCurve:rotate() end

--- ( factor:number x:number? y:number? -- ) Scales it about a point, by default the origin.
function BezierCurve:scale() end

--- ( content format:string? level:number? -- compressed:CompressedData ) Compresses a string or Data, as "lz4" by default. @deprecated Use [love.data.compress].
function love.math.compress() end

--- ( content format:string? -- bytes:string ) Expands a CompressedData, or bytes in the given format. @deprecated Use [love.data.decompress].
function love.math.decompress() end
