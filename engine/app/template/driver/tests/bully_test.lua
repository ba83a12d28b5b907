test("it swerves at a rival on its right", function(t)
  t:start({ track = "lagoon", bikes = 2 })
  local bike, rival = world.bikes[1], world.bikes[2]
  t:run(0.1)
  local alone = bike.steer

  rival:teleport(bike.position + bike.right * 4)
  t:run(1 / 60)

  assert(bike.steer > alone + 0.3)
end)

test("bullies still finish a lap", function(t)
  t:start({ track = "lagoon", bikes = 4, laps = 1 })
  t:run(90)
  t:equal(race.phase, "over")
end)
