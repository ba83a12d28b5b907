test("it goes to the leader", function(t)
  t:start({ track = "lagoon", bikes = 3 })
  t:run(0.1)
  local last = world.bikes[1]
  assert(state.crown.attached ~= last)
  last:teleport(track.at(50).position + vec(0, 0, 1.2))
  t:run(0.1)
  t:near(state.crown.position, last.position + last.up * 2.2, 0.01)
end)
