--- Scenes: the parts of a game, such as its title and its play, that take turns.

--- ( name:string hooks:table -- hooks:table ) Declares a scene with the hooks `enter`, `update`, `render`, `leave` and those for input. The first one starts.
function scene() end

--- ( name:string ... -- ) Changes to a [scene] before the next update. Its `enter` gets the further values.
function switch() end
