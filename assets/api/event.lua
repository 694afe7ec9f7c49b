--- The queue of input and other events, and the way to quit.

--- ( status? -- ) Asks the game to end with an exit status, or to start afresh with "restart". A `quit` hook may decline.
function love.event.quit() end

--- ( name:string ... -- ok:boolean ) Adds an event, which reaches the hook of that name.
function love.event.push() end

--- ( -- ) Moves new input into the queue.
function love.event.pump() end

--- ( -- iterator:function ) Takes each waiting event: its name, then its values.
function love.event.poll() end

--- ( -- name:string ... ) Takes the next event, waiting for one if need be.
function love.event.wait() end

--- ( -- ) Empties the queue.
function love.event.clear() end
