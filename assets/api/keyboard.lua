--- The keys that are down. Presses arrive through the `keypressed`, `keyreleased` and `textinput` hooks.

--- ( key:string ... -- down:boolean ) Whether any of the keys is down, by names such as "a", "space" and "left".
function love.keyboard.isDown() end

--- ( scancode:string ... -- down:boolean ) As [love.keyboard.isDown], by the keys' places on a US keyboard.
function love.keyboard.isScancodeDown() end

--- ( scancode:string -- key:string ) The key at that place on a US keyboard.
function love.keyboard.getKeyFromScancode() end

--- ( key:string -- scancode:string ) The place of that key on a US keyboard.
function love.keyboard.getScancodeFromKey() end

--- ( enabled:boolean -- ) Makes a held key call `keypressed` again and again. It is off at first.
function love.keyboard.setKeyRepeat() end

--- ( -- enabled:boolean ) Whether held keys repeat.
function love.keyboard.hasKeyRepeat() end

--- ( enabled:boolean x? y? width? height? -- ) Turns the `textinput` hook on or off. On, it also opens the input
--- method beside that field, which calls `textedited`.
function love.keyboard.setTextInput() end

--- ( -- enabled:boolean ) Whether `textinput` is called.
function love.keyboard.hasTextInput() end

--- ( -- present:boolean ) False: there is no keyboard on the screen.
function love.keyboard.hasScreenKeyboard() end
