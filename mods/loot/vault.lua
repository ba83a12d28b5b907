-- The vault, and a game mode round it: open it, and gather more of its forty drops than the rest of the party.

local bag = require("bag")
local burst = require("burst")
local things = require("things")

local mode = define.mode("vault", {
  name = "Vault",
  track = "vault",
  driver = "loot:looter",
  description = "Open the vault, and gather more of its loot than the others.",
  freeze = 8,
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
  look = { shape = "box", color = "#ffc420", size = 3.2, glow = 0.8, opacity = 0.55, beam = true },
  mode = "interact",
  radius = 11,
  can_collect = function(bike)
    return bike.is_player
  end,
  on_collect = function(_, pickup)
    fx.blast({ position = pickup.position, color = "#ffc420", radius = 5 })
    fx.burst({ position = pickup.position, color = "#ffe690", count = 160, speed = 22, size = 0.35, lifetime = 1.2 })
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

---@param pickup Pickup
---@return boolean
local function is_wanted(pickup)
  for _, bike in ipairs(world.bikes) do
    if pickup.phase ~= "idle" or ((pickup.owner or bike) == bike and bag.room(bike, pickup) > 0) then
      return true
    end
  end
  return false
end

-- A track without a vault gets one.
on.start(function()
  if race.mode == mode and #world.pickups_near(vector.zero, 1e6, vault) == 0 then
    local middle = track.length > 0 and track.at(40).position or vector.zero
    world.drop(vault, { position = middle + vec(0, 0, 2) })
  end
end)

on.tick(function()
  if race.phase ~= "running" then
    return
  end
  for _, bike in ipairs(world.bikes) do
    bike:set_score(bike.state.worth or 0)
  end
  local is_done = state.treasure ~= nil
  for index = #(state.treasure or {}), 1, -1 do
    if not state.treasure[index].valid then
      table.remove(state.treasure, index)
    elseif is_done then
      is_done = not is_wanted(state.treasure[index])
    end
  end
  if is_done or race.time > params(mode).time_limit then
    race.finish()
  end
end, { mode = mode })

---Where a rider should go next, once few drops are left.
---@param bike Bike
---@return string
local function pointer(bike)
  local pickup = #state.treasure <= 5 and goal(bike)
  if not pickup then
    return ""
  end
  local way = pickup.position - bike.position
  local ahead, right = vector.dot(way, bike.forward), vector.dot(way, bike.right)
  return math.abs(ahead) > math.abs(right) and (ahead > 0 and "  ↑" or "  ↓") or (right > 0 and "  →" or "  ←")
end

on.draw(function(bike)
  local left = state.treasure and #state.treasure
  local text = left and left .. (left == 1 and " DROP LEFT" or " DROPS LEFT") .. pointer(bike) or "OPEN THE VAULT"
  hud.panel({ anchor = "top", y = 22, width = 250, height = 42 })
  hud.text({ anchor = "top", y = 31, size = 20, text = text, color = "#ffc420" })
end, { mode = mode })
