test("points and money add up over three tracks, and the leader starts last", function(t)
  t:start({ mode = "championship:championship", bikes = 3, storage = { other = 5 } })
  for number, id in ipairs({ "lagoon", "mesa", "midtown" }) do
    t:equal({ race.number, track.id }, { number, id })
    local me = world.bikes[1]
    race.finish({ me })
    t:run(0.1)
    t:equal({ series[1], storage[me.player_id], storage.other }, { 10 * number, 500 * number, 5 })
    assert(table.find(t:hud(me), ("row You +10 %d $%d"):format(10 * number, 500 * number)))
    if number < 3 then
      t:next_race()
      t:equal(world.bikes[1].place, 3)
    end
  end
  t:fails(function()
    t:next_race()
  end, "race.next")
end)
