-- The vault, and a game mode round it: open it, and gather more of its forty drops than the rest of the party.

local bag = require("bag")
local burst = require("burst")
local things = require("things")

local mode = define.mode("vault", {
  name = "Vault",
  track = "vault",
  driver = "loot:looter",
  bikes = 3,
  teams = 1,
  laps = false,
  params = { drops = 40, radius = 20, coin_value = 5, time_limit = 180 },
})

---@type [string, integer, integer][] The kind, how many drops of it, and the count of each.
local TREASURE = {
  { "loot:core", 1, 1 },
  { "loot:turbine", 2, 1 },
  { "loot:cell", 3, 1 },
  { "loot:dust", 3, 2 },
  { "loot:alloy", 6, 3 },
}

---@return Lot[] lots A seal for each player, the treasure, and coins to make up the number, shuffled.
local function contents()
  local lots, p = {}, params(mode)
  ---@param lot Lot
  local function add(lot)
    table.insert(lots, math.random(#lots + 1), lot)
  end
  for _, bike in ipairs(world.bikes) do
    if bike.is_player then
      add({ kind = "loot:seal", owner = bike })
    end
  end
  for _, entry in ipairs(TREASURE) do
    for _ = 1, entry[2] do
      add({ kind = entry[1], count = entry[3] })
    end
  end
  while #lots < p.drops do
    add({ kind = "loot:coin", count = p.coin_value })
  end
  return lots
end

local vault = define.pickup("vault", {
  name = "Open the vault",
  look = { shape = "box", color = "#ffc420", size = 3.2, glow = 0.35, beam = true },
  mode = "interact",
  radius = 11,
  can_collect = function(bike)
    return bike.is_player
  end,
  on_collect = function(_, pickup)
    fx.blast({ position = pickup.position, color = "#ffc420", radius = 3 })
    fx.sound("blast", { position = pickup.position, pitch = 1.6 })
    state.treasure = burst(pickup.position, params(mode).radius, contents())
  end,
})

---@param bike Bike
---@return Pickup? pickup The nearest that is worth driving to.
local function goal(bike)
  for _, pickup in ipairs(world.pickups_near(bike.position, 300)) do
    local is_loot = things.BY_ID[pickup.kind] and (pickup.owner or bike) == bike
    local wanted = is_loot and bag.room(bike, pickup) > 0 or pickup.kind == vault and bike.is_player
    if pickup.phase == "idle" and wanted then
      return pickup
    end
  end
  return nil
end

define.driver("looter", {
  params = { throttle = 0.45 },
  drive = function(bike, input)
    local pickup = goal(bike)
    if pickup then
      local route = bike:route_to(pickup.position)
      input.throttle, input.steer, input.brake = route.throttle, route.steer, route.brake
    end
    input.throttle = math.min(input.throttle, params("loot:looter").throttle)
  end,
})

on.tick(function()
  if race.mode ~= mode or race.phase ~= "running" then
    return
  end
  for _, bike in ipairs(world.bikes) do
    bike:set_score(bike.state.worth or 0)
  end
  for index = #(state.treasure or {}), 1, -1 do
    if not state.treasure[index].valid then
      table.remove(state.treasure, index)
    end
  end
  if (state.treasure and #state.treasure == 0) or race.time > params(mode).time_limit then
    race.finish()
  end
end)

on.draw(function()
  if race.mode == mode then
    local text = state.treasure and #state.treasure .. " DROPS LEFT" or "DRIVE TO THE VAULT"
    hud.panel({ anchor = "top", y = 22, width = 250, height = 42 })
    hud.text({ anchor = "top", y = 31, size = 20, text = text, color = "#ffc420" })
  end
end)
