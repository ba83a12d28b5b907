test("the bots get round it without a rescue", function(t)
  t:start({ track = "{id}:circuit", bikes = 4, laps = 1 })
  t:run(120)
  for _, bike in ipairs(world.bikes) do
    t:equal({ bike.finished, bike.rescues }, { true, 0 })
  end
end)
