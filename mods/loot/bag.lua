-- Each bike's bag. Other mods get it with `require("@loot/bag")`.

local things = require("things")
local wallet = require("@skirmish/wallet")

local bag = {}

bag.SIZE = define.setting("bag_slots", {
  name = "Bag slots",
  description = "How many stacks of loot a bike can carry.",
  default = 8,
  min = 0,
  max = 12,
})

---@param bike Bike
---@return table<string, integer> counts By the id of the thing.
function bag.contents(bike)
  return bike.state.bag or {}
end

---How many of a pickup's thing fit. What is already on its way counts as in the bag, so nothing flies in vain.
---@param bike Bike
---@param pickup Pickup
---@return number
function bag.room(bike, pickup)
  local stack = things.BY_ID[pickup.kind].stack
  if not stack then
    return math.huge
  end
  local counts = table.clone(bag.contents(bike))
  for _, other in ipairs(pickup.phase == "idle" and bike.incoming or {}) do
    counts[other.kind] = (counts[other.kind] or 0) + other.count
  end
  local free = math.floor(settings.get(bag.SIZE))
  for _, thing in ipairs(things.LIST) do
    if thing.stack and thing.id ~= pickup.kind then
      free = free - math.ceil((counts[thing.id] or 0) / thing.stack)
    end
  end
  local held = counts[pickup.kind] or 0
  -- A stack that is begun can always be filled.
  local begun = math.ceil((bag.contents(bike)[pickup.kind] or 0) / stack)
  return math.max(math.max(free, begun) * stack - held, 0)
end

---@param bike Bike
---@param id string
---@param count integer
function bag.add(bike, id, count)
  local counts, thing = bag.contents(bike), things.BY_ID[id]
  counts[id] = (counts[id] or 0) + count
  bike.state.bag, state.has_loot = counts, true
  bike.state.worth = (bike.state.worth or 0) + thing.value * count
  if race.mode ~= "loot:vault" then
    bike:report("loot", bike.state.worth)
  end
  if thing.currency and wallet then
    wallet.pay(bike, count)
  end
end

return bag
