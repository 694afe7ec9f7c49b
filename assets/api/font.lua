--- The glyph pictures that fonts are made from. Most games need only `graphics.newFont`.

--- ( file? ... -- rasterizer:Rasterizer ) Reads glyphs from whatever `graphics.newFont` takes.
function love.font.newRasterizer() end

--- ( file? size:number? hinting:string? dpiscale:number? -- rasterizer:Rasterizer ) Reads glyphs from a TrueType or OpenType file, or from the default font. `hinting` is "normal", "light", "mono" or "none".
function love.font.newTrueTypeRasterizer() end

--- ( file glyphs:string spacing:number? dpiscale:number? -- rasterizer:Rasterizer ) Reads glyphs from a row of pictures, as `graphics.newImageFont` does.
function love.font.newImageRasterizer() end

--- ( file images? dpiscale:number? -- rasterizer:Rasterizer ) Reads glyphs from a BMFont text file, with the images that it names or those given.
function love.font.newBMFontRasterizer() end

--- ( rasterizer:Rasterizer glyph -- data:GlyphData ) The picture and measures of one character or code point.
function love.font.newGlyphData() end

--- ( glyph -- data:GlyphData ) The picture and measures of one character or code point.
function Rasterizer:getGlyphData() end

--- ( -- count:number ) How many glyphs it has.
function Rasterizer:getGlyphCount() end

--- ( ... -- has:boolean ) Whether it has all of these strings and code points.
function Rasterizer:hasGlyphs() end

--- ( -- advance:number ) The room that its widest glyph takes in a line.
function Rasterizer:getAdvance() end

--- ( -- ascent:number ) How many pixels its glyphs reach above the baseline.
function Rasterizer:getAscent() end

--- ( -- descent:number ) How many pixels its glyphs reach below the baseline, as a negative number.
function Rasterizer:getDescent() end

--- ( -- height:number ) The height of its glyphs in pixels.
function Rasterizer:getHeight() end

--- ( -- height:number ) A comfortable distance between lines, in pixels.
function Rasterizer:getLineHeight() end

--- ( -- copy:GlyphData ) A copy of it.
function GlyphData:clone() end

--- ( -- width:number ) The width of its picture.
function GlyphData:getWidth() end

--- ( -- height:number ) The height of its picture.
function GlyphData:getHeight() end

--- ( -- width:number height:number ) The size of its picture.
function GlyphData:getDimensions() end

--- ( -- advance:number ) How far it moves the pen.
function GlyphData:getAdvance() end

--- ( -- x:number y:number ) From the pen to the left edge of its picture, and up to the top edge.
function GlyphData:getBearing() end

--- ( -- x:number y:number width:number height:number ) Its bounds about the pen, as LÖVE reckons them.
function GlyphData:getBoundingBox() end

--- ( -- format:string ) Its pixel format: "la8" from an outline font, else "rgba8".
function GlyphData:getFormat() end

--- ( -- code:number ) Its code point.
function GlyphData:getGlyph() end

--- ( -- character:string ) Its character.
function GlyphData:getGlyphString() end
