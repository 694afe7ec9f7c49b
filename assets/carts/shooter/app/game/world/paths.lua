--- The ways that enemies fly. Each gives a place from an enemy's age and the x at which it entered.
return function(tuning)
  local paths = {}

  --- ( age:number seconds:number -- share:number ) Rises from 0 and slows to a stop at 1.
  local function settle(age, seconds)
    return 1 - (1 - math.min(age / seconds, 1)) ^ 3
  end

  --- ( age:number start:number -- x:number y:number ) Dives, then curves away across the field.
  function paths.swoop(age, start)
    local across = start < tuning.field.width / 2 and 1 or -1
    return start + across * 34 * age ^ 2, -40 + 190 * age - 27 * age ^ 2
  end

  --- ( age:number start:number -- x:number y:number ) Sways down the whole field.
  function paths.weave(age, start)
    return start + 60 * math.sin(age * 2), -40 + 85 * age
  end

  --- ( age:number start:number -- x:number y:number ) Comes in, stays a while, and leaves the way it came.
  function paths.visit(age, start)
    return start + 24 * math.sin(age * 0.8), -50 + 200 * settle(age, 2) - 30 * math.max(age - 11, 0) ^ 2
  end

  --- ( age:number start:number -- x:number y:number ) Comes in, and drifts in a figure of eight for good.
  function paths.reign(age, start)
    return start + 70 * math.sin(age * 0.25), -100 + 275 * settle(age, 2.5) + 14 * math.sin(age * 0.5)
  end

  return paths
end
