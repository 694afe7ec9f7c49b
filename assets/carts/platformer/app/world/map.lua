--- A grid of letters, and which of them can be stood on.
local Map = class "Map"

Map.TILE = 16 -- pixels a side

--- ( tiles:string -- ) Reads one row of letters from each line.
function Map:init(tiles)
  self.rows, self.columns = {}, 0
  for row in tiles:gmatch("%S+") do
    table.insert(self.rows, row)
    self.columns = math.max(self.columns, #row)
  end
  self.width, self.height = self.columns * Map.TILE, #self.rows * Map.TILE
end

--- ( pixels:number -- index:integer ) The column or row that a coordinate lies in, from 1.
function Map.cell(pixels)
  return math.floor(pixels / Map.TILE) + 1
end

--- ( column row -- letter:string ) The sides of the map are walls; above and below it is air.
function Map:letter(column, row)
  if column < 1 or column > self.columns then
    return "#"
  end
  return (self.rows[row] or ""):sub(column, column)
end

--- ( x y -- letter:string ) The letter at a point.
function Map:at(x, y)
  return self:letter(Map.cell(x), Map.cell(y))
end

--- ( letter:string left top right bottom -- found:boolean ) Whether a rectangle overlaps such a tile.
function Map:touches(letter, left, top, right, bottom)
  for row = Map.cell(top), math.ceil(bottom / Map.TILE) do
    for column = Map.cell(left), math.ceil(right / Map.TILE) do
      if self:letter(column, row) == letter then
        return true
      end
    end
  end
  return false
end

return Map
