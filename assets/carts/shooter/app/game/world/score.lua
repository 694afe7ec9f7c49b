--- Points, the multiplier that grazing builds, and the best score so far.
return function(tuning)
  local score = { points = 0, best = 0, graze = 0 }

  --- ( -- ) Starts again from nothing, and keeps the best.
  function score.reset()
    score.points, score.graze = 0, 0
  end

  --- ( -- multiplier:number progress:number ) The multiplier, and how far it is towards the next, from 0 to 1.
  function score.multiplier()
    return math.modf(math.min(1 + score.graze / tuning.score.graze_per_multiple, tuning.score.top_multiplier))
  end

  --- ( points:number -- ) Adds points, times the multiplier.
  function score.add(points)
    score.points = score.points + points * score.multiplier()
  end

  --- ( count:number -- ) Rewards a step spent close to this many bullets.
  function score.add_graze(count)
    score.graze = score.graze + count
    score.add(count * tuning.score.graze)
  end

  --- ( -- ) Takes the multiplier back to 1.
  function score.break_streak()
    score.graze = 0
  end

  --- ( -- is_record:boolean ) Ends a game, and keeps its points if they are the best.
  function score.record()
    local is_record = score.points > score.best
    score.best = math.max(score.best, score.points)
    return is_record
  end

  return score
end
