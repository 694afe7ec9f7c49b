--- The game's own time. It follows the studio's speed, stands still in a pause, and is simulated in a headless run.

--- ( -- seconds:number ) The time since the game started.
function love.timer.getTime() end

--- ( -- seconds:number ) The time between the last two frames.
function love.timer.getDelta() end

--- ( -- seconds:number ) The mean length of a frame over the last second.
function love.timer.getAverageDelta() end

--- ( -- fps:integer ) Frames in the last second.
function love.timer.getFPS() end

--- ( -- seconds:number ) Measures the time since it was last called; for a `love.run` of your own.
function love.timer.step() end

--- ( seconds:number -- ) Waits.
function love.timer.sleep() end
