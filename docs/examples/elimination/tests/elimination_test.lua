local function retired()
  local count = 0
  for _, bike in ipairs(world.bikes) do
    count = count + (bike.retired and 1 or 0)
  end
  return count
end

test("the last bike is out on each lap, and the one that is left wins", function(t)
  t:start({ mode = "elimination:elimination", track = "lagoon", bikes = 4 })
  local parked = world.bikes[2]
  t:input(parked, {})
  t:run(55)
  t:equal({ retired(), parked.retired, parked.place }, { 1, true, 4 })
  t:run(40)
  t:equal(retired(), 2)
  t:run(45)
  t:equal({ retired(), race.phase, parked.place }, { 3, "over", 4 })
  for _, bike in ipairs(world.bikes) do
    t:equal(bike.finished, bike.place == 1)
  end
end)

test("an ordinary race eliminates nobody", function(t)
  t:start({ track = "lagoon", bikes = 3 })
  t:run(55)
  t:equal({ retired(), race.laps }, { 0, 3 })
end)
