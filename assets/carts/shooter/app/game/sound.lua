--- Plays a sound for what the world announces. It is left out when there is no audio.
return function(audio, assets, events, tuning)
  local sound = {}
  local muffled = false

  --- ( name:string volume:number pitch:number? -- ) Plays an effect from its start.
  local function play(name, volume, pitch)
    if muffled then
      return
    end
    local source = assets.sounds[name]
    source:stop()
    source:setVolume(volume * tuning.volume.effects)
    source:setPitch(pitch or 1)
    audio.play(source)
  end

  --- ( -- ) Starts the theme, which loops.
  function sound.start_music()
    local theme = assets.music.theme
    theme:setLooping(true)
    theme:setVolume(tuning.volume.music)
    audio.play(theme)
  end

  events.listen {
    began = function(is_demo)
      muffled = is_demo
      play("chime", 0.7)
    end,
    fired = function() play("shot", 0.12) end,
    grazed = function() play("graze", 0.25) end,
    gathered = function() play("pollen", 0.3, 1 + math.random(0, 2) / 4) end,
    destroyed = function(enemy) play(enemy.kind.pollinates and "blast" or "pop", 0.7, 0.9 + math.random() / 5) end,
    flared = function() play("flare", 1) end,
    hurt = function() play("hurt", 1) end,
    headline = function() play("chime", 0.7) end,
  }

  return sound
end
