--- Gamepads. Each is laid out as an Xbox controller is. A headless game has none.

--- ( -- joysticks:table ) The pads that are plugged in.
function love.joystick.getJoysticks() end

--- ( -- count:integer ) How many pads are plugged in.
function love.joystick.getJoystickCount() end

--- ( mappings:string -- ) Accepted and not needed: SDL's database of pads is built in.
function love.joystick.loadGamepadMappings() end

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
