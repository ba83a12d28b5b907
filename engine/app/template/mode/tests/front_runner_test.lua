test("whoever leads for long enough wins", function(t)
  t:start({ mode = "{id}:front_runner", bikes = 2 })
  local leader, parked = world.bikes[1], world.bikes[2]
  t:input(parked, {})

  t:run(params("{id}:front_runner").goal + 5)

  t:equal({ race.phase, leader.place, parked.place }, { "over", 1, 2 })
end)
