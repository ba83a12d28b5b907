local function start(t, laps, stored)
  t:start({ mode = "trial:time_trial", bikes = 1, laps = laps, storage = stored })
  return world.bikes[1]
end

local function finish(t, bike)
  while not bike.finished do
    t:run(0.5)
  end
end

local function view(t, bike)
  return table.concat(t:hud(bike), "\n")
end

test("there are no boxes, and the medals are the bots' laps in order", function(t)
  start(t, 1)
  t:run(0.1)
  t:equal(#world.pickups_near(vector.zero, 1e6), 0)
  t:near(state.par[2], 40.7, 1)
  assert(state.par[1] < state.par[2] and state.par[2] < state.par[3])
end)

test("the best lap is kept as a ghost, with splits against it and a medal", function(t)
  local bike = start(t, 2)
  finish(t, bike)
  local _, ghost = next(storage.outbox)
  t:near(ghost.time, bike.lap_times[2] - bike.lap_times[1])
  t:equal(#ghost.splits, 4)
  local cues = table.concat(t:cues(bike), "\n")
  assert(cues:find("banner %-%d%.%d%d") and cues:find("MEDAL"), cues)
  assert(view(t, bike):find("Your ghost"))
end)

test("a slower lap leaves the ghost, and a friend's is listed beside it", function(t)
  local ghost = { time = 20, splits = { 5, 10, 15, 20 }, poses = ("4"):rep(3600), number = 1 }
  local bike = start(t, 1)
  local name = ("%s %.0f m"):format(track.name, track.length)
  storage.outbox, storage.inbox = { [name] = ghost }, { [name] = table.clone(ghost) }
  t:run(1)
  assert(view(t, bike):find("Friend"))
  finish(t, bike)
  t:equal(storage.outbox[name].time, 20)
end)

test("storage that has been edited badly still takes a new ghost", function(t)
  local bike = start(t, 1, { inbox = 5, count = "one", outbox = { other = { time = 3 } } })
  finish(t, bike)
  t:equal(storage.count, 1)
end)

test("a damaged ghost from a friend is passed over", function(t)
  local bike = start(t, 1)
  local name = ("%s %.0f m"):format(track.name, track.length)
  for _, ghost in ipairs({ "text", { time = "fast" }, { time = -1, splits = {}, poses = "" } }) do
    storage.inbox = { [name] = ghost }
    t:run(0.5)
    assert(not view(t, bike):find("Friend"))
  end
end)
