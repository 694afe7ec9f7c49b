--- The pointer and its buttons, in the game's own pixels however the picture is scaled.

--- ( -- x y ) Where the pointer is.
function love.mouse.getPosition() end

--- ( -- x ) How far the pointer is from the left.
function love.mouse.getX() end

--- ( -- y ) How far the pointer is from the top.
function love.mouse.getY() end

--- ( x y -- ) Moves the pointer.
function love.mouse.setPosition() end

--- ( x -- ) Moves the pointer sideways.
function love.mouse.setX() end

--- ( y -- ) Moves the pointer up or down.
function love.mouse.setY() end

--- ( button:integer ... -- down:boolean ) Whether any of the buttons is down: 1 is the main one, 2 the second, 3 the middle.
function love.mouse.isDown() end

--- ( visible:boolean -- ) Shows or hides the pointer over the game.
function love.mouse.setVisible() end

--- ( -- visible:boolean ) Whether the pointer shows.
function love.mouse.isVisible() end

--- ( grabbed:boolean -- ) Keeps the pointer inside the window while the game has the focus.
function love.mouse.setGrabbed() end

--- ( -- grabbed:boolean ) Whether the pointer is kept inside.
function love.mouse.isGrabbed() end

--- ( enabled:boolean -- ok:boolean ) Hides and holds the pointer; `mousemoved` then tells how far the device moved.
function love.mouse.setRelativeMode() end

--- ( -- enabled:boolean ) Whether relative mode is on.
function love.mouse.getRelativeMode() end

--- ( image hot_x:integer? hot_y:integer? -- cursor:Cursor ) Makes a pointer from an ImageData or a file.
function love.mouse.newCursor() end

--- ( type:string -- cursor:Cursor ) One of the system's pointers, such as "hand", "ibeam" or "crosshair".
function love.mouse.getSystemCursor() end

--- ( cursor:Cursor? -- ) Changes the pointer, or puts the usual one back.
function love.mouse.setCursor() end

--- ( -- cursor:Cursor? ) The pointer that was set.
function love.mouse.getCursor() end

--- ( -- supported:boolean ) True: the pointer can be changed.
function love.mouse.isCursorSupported() end

--- ( -- type:string ) The system pointer's name, or "image".
function Cursor:getType() end
