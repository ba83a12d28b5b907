local prize = define.pickup("prize", {
  mode = "interact",
  radius = 3,
  on_collect = function(bike)
    state.winner = bike
  end,
})

on.start(function()
  state.heard = {}
end)

on.seat(function(bike)
  table.insert(state.heard, bike.name .. ":" .. tostring(bike.player_id))
end)

on.draw(function(bike)
  hud.text({ text = "for " .. bike.name })
end)

test("a race starts with several players, each with an id and a HUD of their own", function(t)
  t:start({ track = "lagoon", players = 2, bikes = 3 })
  local one, two, bot = table.unpack(world.bikes)
  t:equal(state.heard, { "Player 1:player-1", "Player 2:player-2" })
  t:equal({ two.is_player, two.seat.name, two.seat.color }, { true, "Player 2", two.color })
  t:equal({ bot.is_player, bot.player_id, bot.seat }, { false })
  t:equal({ t:hud(one), t:hud(two) }, { { "text for Player 1" }, { "text for Player 2" } })
end)

test("a lone player is You, and added bikes are different people", function(t)
  local one, two = t:bike(), t:bike()
  t:run(0)
  t:equal({ one.name, one.seat.name }, { "You" })
  assert(one.player_id ~= two.player_id)
end)

test("a person takes a bot's bike and leaves it again", function(t)
  t:start({ track = "lagoon", bikes = 2, players = 0 })
  local bike = world.bikes[2]
  t:seat(bike, "Ada")
  t:seat(bike, "Ada")
  t:equal(bike.is_player, true)
  t:seat(bike)
  t:equal({ state.heard, bike.is_player }, { { "Ada:Ada", "Comet:nil" }, false })
end)

test("each player's cues are their own", function(t)
  t:start({ players = 2 })
  local one, two = table.unpack(world.bikes)
  hud.feed("all")
  hud.feed("second", { to = two })
  fx.sound("beep", { to = one })
  t:run(0)
  local heard = { t:cues(one), t:cues(two), t:cues(two) }
  t:equal(heard, { { "feed all", "sound beep" }, { "feed all", "feed second" }, {} })
  t:equal(t:cues(), { "feed all", "feed second", "sound beep" })
end)

test("a rider behind a delay reaches the race later, and loses a drop to one who reached for it after them", function(t)
  local far, near = t:bike(), t:bike({ position = vec(0, 4, 1.2) })
  t:delay(far, 0.2)
  world.drop(prize, { position = vec(0, 2, 1.2) })
  t:input(far, { interact = true, steer = 1 })
  t:run(0.1)
  t:input(near, { interact = true })
  t:run(0.1)
  t:equal({ far.steer, state.winner }, { 0, near })
  t:run(1 / 60)
  t:equal(far.steer, 1)
end)

on.draw(function()
  hud.banner("Yours", { to = state.told })
end, { state = "told" })

test("a banner that is drawn for one rider is in no other view", function(t)
  local one, two = t:bike(), t:bike({ position = vec(9, 0, 1.2) })
  state.told = two
  t:equal({ t:hud(one)[1] ~= "banner Yours", table.find(t:hud(two), "banner Yours") ~= nil }, { true, true })
end)
