--- A cart's own words: load order, modules and classes. Paths are relative to the calling file, and `.lua` is optional.

--- ( path:string -- value ) Runs a file now, once, and gives what it returned. A cycle is an error.
function import() end

--- ( path:string -- value? ) As [import], but gives nil if the file is absent or withheld by `--without`.
function optional() end

--- ( path:string -- ) Queues a file to run after those already waiting. Cycles are fine.
function requires() end

--- ( path:string -- ... ) Runs a file now, with the caller's globals, each time it is asked for.
function include() end

--- ( -- ) In a file that is included: makes each later [include] of it do nothing.
function once() end

--- ( hook:function weight:number? -- ) Calls `hook` when a boot or refresh has run its files, the heaviest hook first.
function on_reload() end

--- ( folder:string grants:table? -- module:table ) Makes a module of a folder, filling each factory's parameters by name.
function mount() end

--- ( name:string base:Class? -- class:Class ) Makes a class. Calling it, or its `new`, makes an instance and calls `init`.
function class() end

--- ( ... -- instance:table ) Makes an instance, gives it its parts, and passes the arguments to `init`.
function Class.new() end

--- ( class:Class -- yes:boolean ) Whether this is an instance of that class, or of one derived from it.
function Class:is() end

--- ( other:Class -- self:Class ) Takes in the words, parts and shared members of another class, but for those it has.
function Class:using() end

--- ( field:string part:Class ... -- self:Class ) Gives each instance its own `part(...)` in that field, before `init`.
function Class:make() end

--- ( reference:string ... -- self:Class ) Makes the named fields read and write through `self[reference]`.
function Class:via() end
