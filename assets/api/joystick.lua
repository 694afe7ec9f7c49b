--- Gamepads. Each is laid out as an Xbox controller is. A headless game has none.

--- ( -- joysticks:table ) The pads that are plugged in.
function love.joystick.getJoysticks() end

--- ( -- count:integer ) How many pads are plugged in.
function love.joystick.getJoystickCount() end

--- ( guid:string control:string kind:string number:integer direction:string? -- ok:boolean ) Rebinds a named control.
--- On pads of that model, it then follows the "button", "axis" or "hat" of that number.
function love.joystick.setGamepadMapping() end

--- ( path:string? -- mappings:string ) The mappings that the game has changed, also saved to the file if one is named.
function love.joystick.saveGamepadMappings() end

--- ( mappings:string -- ) Takes saved mappings, or their file. SDL's database is built in, so its lines are skipped.
function love.joystick.loadGamepadMappings() end

--- ( guid:string -- mapping:string? ) That model's mapping as a line of text, if it is known.
function love.joystick.getGamepadMappingString() end

--- ( control:string -- kind:string number:integer direction:string? ) What a named button or axis follows.
function Joystick:getGamepadMapping() end

--- ( -- mapping:string ) Its mapping as a line of text.
function Joystick:getGamepadMappingString() end

--- ( button:string ... -- down:boolean ) Whether any of the buttons is down, by names such as "a", "start" and "dpleft".
function Joystick:isGamepadDown() end

--- ( axis:string -- value:number ) A stick ("leftx", "righty") from -1 to 1, or a trigger ("triggerleft") from 0 to 1.
function Joystick:getGamepadAxis() end

--- ( button:integer ... -- down:boolean ) Whether any of the buttons is down, by number from 1.
function Joystick:isDown() end

--- ( axis:integer -- value:number ) An axis by number from 1.
function Joystick:getAxis() end

--- ( -- ... ) Every axis, the left stick first.
function Joystick:getAxes() end

--- ( hat:integer -- direction:string ) The direction pad: "c" at rest, else "l", "r", "u", "d", "lu", "ld", "ru" or "rd".
function Joystick:getHat() end

--- ( -- count:integer ) How many axes it has.
function Joystick:getAxisCount() end

--- ( -- count:integer ) How many numbered buttons it has.
function Joystick:getButtonCount() end

--- ( -- count:integer ) How many direction pads it has.
function Joystick:getHatCount() end

--- ( -- name:string ) What its maker calls it.
function Joystick:getName() end

--- ( -- id:integer instance:integer? ) Its number in this run; the second result is nil once it is unplugged.
function Joystick:getID() end

--- ( -- guid:string ) What tells its model from others.
function Joystick:getGUID() end

--- ( -- vendor:integer product:integer version:integer ) Its USB numbers. The version is 0.
function Joystick:getDeviceInfo() end

--- ( -- connected:boolean ) Whether it is still plugged in.
function Joystick:isConnected() end

--- ( -- is_gamepad:boolean ) True while it is plugged in.
function Joystick:isGamepad() end

--- ( left:number? right:number? seconds:number? -- ok:boolean ) Runs its motors, from 0 to 1; with nothing, stops them.
function Joystick:setVibration() end

--- ( -- left:number right:number ) The strengths last set.
function Joystick:getVibration() end

--- ( -- supported:boolean ) Whether it has motors.
function Joystick:isVibrationSupported() end
