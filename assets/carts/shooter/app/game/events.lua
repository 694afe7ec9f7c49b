--- Lets the world say what happened without knowing who listens.
return function()
  local events = {}
  local listeners = {}

  --- ( handlers:table -- ) Subscribes a table of functions, each named after the event that it handles.
  function events.listen(handlers)
    listeners[#listeners + 1] = handlers
  end

  --- ( name:string ... -- ) Calls every handler of that name, in the order of subscription.
  function events.announce(name, ...)
    for _, handlers in ipairs(listeners) do
      if handlers[name] then
        handlers[name](...)
      end
    end
  end

  return events
end
