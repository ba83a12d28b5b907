test("two wins end it", function(t)
  t:start({ track = "lagoon", bikes = 2 })
  for _ = 1, 2 do
    race.finish({ world.bikes[2] })
    t:run(0.1)
    if race.number == 1 then
      t:next_race()
    end
  end
  t:equal(series[2], 2)
  t:fails(function()
    t:next_race()
  end, "race.next")
end)
