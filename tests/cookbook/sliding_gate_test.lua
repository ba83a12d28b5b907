test("it slides across the road, and the bots get past", function(t)
  t:start({ track = "lagoon", bikes = 4 })
  t:run(math.pi / 2)
  t:near(track.project(state.gate.position).offset, 4, 0.2)
  t:run(8)
  for _, bike in ipairs(world.bikes) do
    assert(bike.distance > 100 and bike.rescues == 0)
  end
end)
