local function run_out(t)
  while race.phase ~= "over" do
    t:run(1)
    assert(race.time < 200, "the race does not end")
  end
end

-- Carries the first bike round, so that it wins.
local function win(t)
  local bike = world.bikes[1]
  while not bike.finished do
    bike:teleport(track.at(bike.distance + 3).position + track.at(bike.distance + 3).up * 1.2)
    t:run(1 / 60)
  end
  run_out(t)
end

local function shows(t, text)
  return table.concat(t:hud(world.bikes[1]), "\n"):find(text, 1, true) ~= nil
end

for _, cup in ipairs({ "coast", "iron" }) do
  test("the " .. cup .. " cup is four races for points, and its winner gets a podium and a trophy", function(t)
    t:start({ mode = "cups:" .. cup, bikes = 4, laps = 1 })
    for number = 1, 4 do
      for _, other in ipairs(number > 1 and world.bikes or {}) do
        assert(other.distance >= world.bikes[1].distance, "the leader starts last")
      end
      win(t)
      t:equal(series.points[1], number * 10)
      if number < 4 then
        assert(shows(t, "Standings after " .. number .. " of 4"))
        t:next_race()
      end
    end
    t:equal(series.points[2] + series.points[3] + series.points[4], 4 * (8 + 6 + 5))
    t:run(2)
    assert(shows(t, "FINAL STANDINGS"))
    t:near(world.bikes[1].position.z - track.at(30).position.z, 3.3, 0.4)
    t:equal(storage["cups:" .. cup], { ["street, normal"] = 1 })
  end)
end

test("a stored trophy is on the cup's card", function(t)
  t:start({ mode = "cups:iron", bikes = 1, storage = { ["cups:iron"] = { ["sport, hard"] = 2, odd = "gold" } } })
  assert(shows(t, "Silver: sport, hard") and shows(t, "None yet: street, normal"))
end)

for class, factor in pairs({ street = 1, sport = 1.4, orbital = 1.9 }) do
  test(class .. " is " .. factor .. " times as fast", function(t)
    local road = { { at = { 0, 0, 0 } }, { at = { 900, 0, 0 } } }
    local line = { version = 2, closed = false, scatter = false, road = road }
    t:start({ track = line, bikes = 1, settings = { ["cups:speed"] = class } })
    t:input(world.bikes[1], { throttle = 1 })
    t:run(6)
    t:near(world.bikes[1].speed, 28 * factor, 0.5)
  end)

  for name in ("lagoon midtown mesa causeway skyloop icefall foundry burrow plunge"):gmatch("%a+") do
    test("bots finish " .. name .. " in " .. class, function(t)
      t:start({ track = name, bikes = 5, laps = 1, settings = { ["cups:speed"] = class } })
      run_out(t)
      for _, bike in ipairs(world.bikes) do
        assert(bike.finished and bike.rescues <= 2, bike.name .. " had " .. bike.rescues .. " rescues")
      end
    end)
  end
end
