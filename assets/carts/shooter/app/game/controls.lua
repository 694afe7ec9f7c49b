--- Turns keys into what the player wants.
return function(maybe_keyboard)
  local controls = {}

  --- ( ... -- held:number ) 1 if any of these keys is down, else 0.
  local function held(...)
    return maybe_keyboard and maybe_keyboard.isDown(...) and 1 or 0
  end

  --- ( -- intent:table ) The direction `x`, `y` to fly in, and whether to `focus`.
  function controls.read()
    return {
      x = held("right", "d") - held("left", "a"),
      y = held("down", "s") - held("up", "w"),
      focus = held("lshift", "rshift") == 1,
    }
  end

  --- ( key:string -- yes:boolean ) Whether this key sets off a flare.
  function controls.is_flare(key)
    return key == "space" or key == "x"
  end

  --- ( key:string -- yes:boolean ) Whether this key starts a game.
  function controls.is_start(key)
    return key == "return" or key == "kpenter"
  end

  return controls
end
