--- A touch screen works as the mouse, so there are never any touches.

--- ( -- ids:table ) An empty list.
function love.touch.getTouches() end

--- ( id -- x y ) An error, as no id is valid.
function love.touch.getPosition() end

--- ( id -- pressure:number ) An error, as no id is valid.
function love.touch.getPressure() end
