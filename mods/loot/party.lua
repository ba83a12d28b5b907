-- Need or greed. A party drop is "deferred", so the engine holds it, grey, until this releases it to the winner.

local bag = require("bag")
local things = require("things")

local NEED, GREED = 2, 1

---@class Vote
---@field pickup Pickup
---@field party Bike[]
---@field ends number
---@field choices table<Bike, integer>

---@param bike Bike
---@return Vote? vote The first that this bike has still to answer.
local function open_vote(bike)
  for _, vote in ipairs(state.votes or {}) do
    if vote.pickup.valid and table.find(vote.party, bike) and not vote.choices[bike] then
      return vote
    end
  end
  return nil
end

---Defines the button for one answer.
---@param name string
---@param choice integer
---@param def ActionDef
---@return string id
local function answer(name, choice, def)
  def.on_press = function(bike)
    local vote = open_vote(bike)
    if vote then
      vote.choices[bike] = choice
    end
  end
  -- A bot thinks for a moment, and needs only what it lacks.
  def.ai_interval = 1
  def.ai = function(bike)
    local vote = open_vote(bike)
    if not vote then
      bike:ai_wait(state.has_loot and 0 or 3)
      return false
    end
    return (bag.contents(bike)[vote.pickup.kind] and GREED or NEED) == choice
  end
  return define.action(name, def)
end

local need = answer("need", NEED, { name = "Need", key = "N", button = "north", params = { seconds = 6, range = 80 } })
local greed = answer("greed", GREED, { name = "Greed", key = "G", button = "east" })

---Need beats greed, and a roll decides between equals. Silence is greed, and a bike without room is passed over.
---@param vote Vote
local function settle(vote)
  local winner, best = nil, 0
  for _, bike in ipairs(vote.party) do
    local bid = (vote.choices[bike] or GREED) + math.random()
    if bid > best and not bike.retired and bag.room(bike, vote.pickup) > 0 then
      winner, best = bike, bid
    end
  end
  vote.pickup:release(winner)
  if winner then
    local thing = things.BY_ID[vote.pickup.kind]
    local bid = best >= NEED and "Need" or "Greed"
    hud.feed(("%s won the %s with %s"):format(winner.name, thing.name:lower(), bid), { color = thing.color })
  end
end

on.pickup(function(step)
  if not things.BY_ID[step.kind] then
    return
  end
  -- Until now the mod has had nothing to draw or to look for.
  state.has_loot = true
  if step.phase == "reserved" and not step.bike and step.pickup.valid then
    local party = world.bikes_near(step.pickup.position, params(need).range)
    local ends = world.time + params(need).seconds
    state.votes = state.votes or {}
    table.insert(state.votes, { pickup = step.pickup, party = party, ends = ends, choices = {} })
  end
end)

on.tick(function()
  local vote = state.votes[1]
  if not vote then
    return
  end
  local waiting = false
  for _, bike in ipairs(vote.party) do
    waiting = waiting or not vote.choices[bike]
  end
  if not (vote.pickup.valid and waiting and world.time < vote.ends) then
    table.remove(state.votes, 1)
    state.votes = state.votes[1] and state.votes
    if vote.pickup.valid then
      settle(vote)
    end
  end
end, { state = "votes" })

on.draw(function(bike)
  local vote = open_vote(bike)
  if not vote then
    return
  end
  local thing, left = things.BY_ID[vote.pickup.kind], (vote.ends - world.time) / params(need).seconds
  hud.panel({ anchor = "right", x = -26, y = -10, width = 250, height = 136 })
  hud.text({ anchor = "right", align = "center", x = -151, y = -56, size = 20, text = thing.name, color = thing.color })
  hud.bar({ anchor = "right", x = -40, y = -32, width = 222, height = 6, value = left, color = thing.color })
  hud.button({ anchor = "right", x = -156, y = 4, width = 106, height = 44, text = "Need", action = need })
  hud.button({ anchor = "right", x = -40, y = 4, width = 106, height = 44, text = "Greed", action = greed })
  hud.text({ anchor = "right", align = "center", x = -151, y = 42, size = 13, text = "Need beats Greed; ties roll" })
end, { state = "votes" })
