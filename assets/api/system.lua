--- The computer that the game runs on.

--- ( -- name:string ) "Linux", "Windows" or "OS X".
function love.system.getOS() end

--- ( -- count:integer ) How many processors the game may use.
function love.system.getProcessorCount() end

--- ( -- text:string ) What is on the clipboard. The studio asks first.
function love.system.getClipboardText() end

--- ( text:string -- ) Puts text on the clipboard.
function love.system.setClipboardText() end

--- ( url:string -- accepted:boolean ) Opens an http, https or mailto address. The studio asks first.
function love.system.openURL() end

--- ( -- state:string percent:nil seconds:nil ) Always "unknown".
function love.system.getPowerInfo() end

--- ( -- playing:boolean ) False, as on every desktop.
function love.system.hasBackgroundMusic() end

--- ( seconds:number? -- ) Does nothing, as on every desktop.
function love.system.vibrate() end
