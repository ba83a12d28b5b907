local function bodies(kind)
  return world.bodies_near(vector.zero, 1e6, kind)
end

local function start(t, mode, bikes)
  t:start({ mode = mode, bikes = bikes })
  for _, bike in ipairs(world.bikes) do
    t:input(bike, {})
  end
  t:run(0.1)
  return table.unpack(world.bikes)
end

local function visit(t, bike, position)
  bike:teleport(vec(position.x, position.y, 1.2))
  t:run(0.1)
end

local function shows(t, bike, line)
  assert(table.find(t:hud(bike), line), table.concat(t:hud(bike), "; "))
end

local function play_out(t, mode, bikes, limit)
  t:start({ mode = mode, bikes = bikes })
  while race.phase ~= "over" and world.time < limit do
    t:run(5)
  end
end

test("elimination puts the last bike out every twenty seconds, until one is left", function(t)
  t:start({ mode = "modes:elimination", bikes = 3 })
  t:equal(track.id, "mesa")
  local slowest = world.bikes[1]
  t:input(slowest, {})
  t:run(19)
  shows(t, slowest, "text YOU ARE OUT IN")
  t:run(2)
  t:equal({ slowest.retired, slowest.place, race.phase }, { true, 3, "running" })
  shows(t, slowest, "results You are out")
  t:run(20)
  t:equal(race.phase, "over")
end)

test("a flag is carried home for a point, but only while one's own is there", function(t)
  local blue, red = start(t, "modes:flag", 2)
  local ours, theirs = state.flags[1], state.flags[2]
  local home, away = ours.position, theirs.position
  visit(t, blue, away)
  visit(t, red, home)
  visit(t, red, vector.zero)
  t:equal({ theirs.attached, ours.attached }, { blue, red })
  visit(t, blue, home)
  t:equal(state.points, nil)
  red:hit({ damage = 1000 })
  t:run(0.1)
  visit(t, blue, vector.zero)
  t:near(ours.position, home)
  visit(t, blue, home)
  t:equal(state.points, { 1, 0 })
  t:near(theirs.position, away)
  t:equal(blue:has("modes:burdened"), false)
  shows(t, red, "results Blue wins, 1 : 0")
end)

test("a dropped flag goes home by itself", function(t)
  local blue = start(t, "modes:flag", 2)
  local away = state.flags[2].position
  visit(t, blue, away)
  visit(t, blue, vec(0, 40, 0))
  shows(t, blue, "banner BRING IT TO YOUR BASE")
  blue:hit({ damage = 1000 })
  race.retire(blue)
  t:run(16)
  t:near(state.flags[2].position, away)
end)

test("bots capture flags", function(t)
  play_out(t, "modes:flag", 6, 250)
  t:equal(race.phase, "over")
  assert(state.points[1] + state.points[2] >= 2)
end)

test("a bike pushes the ball into the goal, and the next round has a new one", function(t)
  local blue = start(t, "modes:ball", 2)
  world.bikes[2]:teleport(vec(0, 30, 1.2))
  blue:teleport(vec(-30, 0, 1.2), 0)
  t:run(3)
  t:input(blue, { throttle = 1 })
  t:run(5)
  t:equal(state.points, { 1, 0 })
  t:input(blue, {})
  t:run(2)
  t:equal({ race.round, #bodies("modes:ball"), blue.state.points }, { 2, 1, 1 })
end)

test("a shot moves the ball, and a dead ball comes back", function(t)
  start(t, "modes:ball", 2)
  t:run(3)
  state.ball:hit({ damage = 30, from = state.ball.position - vec(0, 1, 0) })
  t:run(4)
  assert(state.ball.position.y > 8)
  t:run(8)
  t:near(state.ball.position.y, 0)
end)

test("bots score goals", function(t)
  play_out(t, "modes:ball", 4, 240)
  t:equal(race.phase, "over")
  assert(state.points[1] + state.points[2] >= 3)
end)

test("the boss arrives without a place, and whoever hurts it most wins", function(t)
  t:start({ mode = "modes:boss", bikes = 3 })
  local last = world.bikes[1]
  t:input(last, {})
  t:run(13)
  local boss = state.boss
  t:equal({ #world.bikes, boss.ranked, boss.class, last.place }, { 4, false, "modes:boss", 3 })
  shows(t, last, "text JUGGERNAUT")
  boss:hit({ damage = 5000, by = last, tags = { "piercing" } })
  t:run(0.1)
  t:equal({ race.phase, last.place, #world.bikes }, { "over", 1, 3 })
  shows(t, last, "results The Juggernaut is down")
end)

test("bots hurt the boss, and it gets away at the finish", function(t)
  t:start({ mode = "modes:boss", bikes = 4, laps = 1 })
  t:run(70)
  t:equal(race.phase, "over")
  assert(state.boss.hull < state.boss.max_hull - 50)
  shows(t, world.bikes[1], "results It got away")
end)
