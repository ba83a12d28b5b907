-- Hooks that are only called when they have something to do.

local duel = define.mode("duel", { track = "lagoon" })
local dizzy = define.effect("dizzy", { duration = 0.5 })
local rang = define.event("rang")

local function count(name)
  return function()
    state[name] = (state[name] or 0) + 1
  end
end

on.tick(count("in_duel"), { mode = duel })
on.tick(count("while_dizzy"), { effect = dizzy })
on.tick(count("while_armed"), { state = "armed" })
on.tick(count("both"), { effect = dizzy, state = "armed" })
on.event(rang, count("heard"), { state = "armed" })
on.draw(function()
  hud.text({ text = "Dizzy" })
end, { effect = dizzy })

test("a listener for a mode runs in that mode", function(t)
  t:start({ track = "lagoon", mode = duel })
  local before = state.in_duel or 0
  t:run(0.5)
  t:equal(state.in_duel - before, 30)
end)

test("a listener sleeps until all that it asks for is so", function(t)
  local bike = t:bike()
  world.emit(rang)
  t:run(0.5)
  t:equal({ state, t:hud(bike) }, { {}, {} })
  bike:apply(dizzy)
  t:run(0.25)
  t:equal({ state, t:hud(bike) }, { { while_dizzy = 15 }, { "text Dizzy" } })
  state.armed = 0
  world.emit(rang)
  t:run(1)
  t:equal(state, { armed = 0, while_dizzy = 30, while_armed = 60, both = 15, heard = 1 })
  state.armed = false
  t:run(1)
  t:equal(state.while_armed, 60)
end)

local honk, cone = define.action("honk", {}), define.body("cone", {})
on.tick(count("while_honking"), { action = honk })
on.tick(count("with_cone"), { body = cone })

test("a listener can wait for a held button, or for a kind of body", function(t)
  local bike = t:bike()
  t:input(bike, { actions = { [honk] = true } })
  t:run(0.25)
  t:input(bike, {})
  local body = world.spawn(cone, { position = vec(30, 30, 1) })
  t:run(0.5)
  body:remove()
  t:run(0.5)
  t:equal(state, { while_honking = 15, with_cone = 30 })
end)

local function every_other_time(name)
  return function()
    count(name)()
    return state.is_wanted and state[name] % 2 == 1
  end
end

local tapped = define.action("tapped", { ai_interval = 0.25, ai = every_other_time("tapped") })
local held = define.action("held", { ai_interval = 0.25, ai_holds = true, ai = every_other_time("held") })
local slow = define.item("slow", { ai_interval = 0.5, ai = count("slow") })

test("the AI is asked as seldom as a definition says, and can hold a button in between", function(t)
  local bike = t:bike()
  t:autopilot(bike)
  bike:give(slow)
  state.is_wanted = true
  local down = { [tapped] = 0, [held] = 0 }
  for _ = 1, 134 do
    t:run(1 / 60)
    for action, ticks in pairs(down) do
      down[action] = ticks + (bike:holds(action) and 1 or 0)
    end
  end
  t:equal({ state.tapped, state.held, state.slow }, { 8, 8, 4 })
  t:equal({ down[tapped], down[held] }, { 4, 60 })
end)

local patient = define.action("patient", {
  ai = function(bike)
    bike.state.asked = (bike.state.asked or 0) + 1
    bike:ai_wait(bike.state.wait or 0)
    return state.is_keen
  end,
})

test("an `ai` can say how long to leave it alone, for each bike", function(t)
  local first, second = t:bike(), t:bike({ position = vec(20, 20, 1.2) })
  t:autopilot(first)
  t:autopilot(second)
  first.state.wait, state.is_keen = 0.25, true
  t:run(1)
  t:equal({ first.state.asked, second.state.asked }, { 4, 60 })
  t:equal({ first:holds(patient), second:holds(patient) }, { false, true })
  local _, message = pcall(first.ai_wait, first, 1)
  assert(message:find("only inside an `ai` hook"), message)
end)

on.tick(count("while_frozen"), { phase = "freeze" })

test("a listener can wait for a phase", function(t)
  t:start({ track = "lagoon", bikes = 1, freeze = true })
  t:run(5)
  t:equal(state.while_frozen, 180)
end)

test("the quick readings are those of the full ones", function(t)
  t:start({ track = "lagoon", bikes = 1 })
  for distance = -50, track.length, 37 do
    t:equal(track.curvature(distance), track.at(distance).curvature)
  end
  local bike = world.bikes[1]
  t:input(bike, { brake = 0.5 })
  t:run(4)
  t:equal({ bike.brake, bike.input.brake }, { 0.5, 0.5 })
end)
