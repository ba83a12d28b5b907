-- A pickup for each thing, with the filter, the sounds and the message for a full bag.

local bag = require("bag")
local things = require("things")

local leave_junk = define.setting("leave_junk", {
  name = "Leave junk",
  description = "Your magnet and vacuum leave junk alone.",
  default = true,
})

local STREAK_SECONDS = 1.2

---Each drop in a run ticks a little higher, and a rare one chimes by its rarity.
---@param bike Bike
---@param thing Thing
local function celebrate(bike, thing)
  local own = bike.state
  own.streak = world.time - (own.collected_at or -math.huge) < STREAK_SECONDS and own.streak + 1 or 0
  own.collected_at = world.time
  fx.sound("tick", { to = bike, pitch = 2 ^ (math.min(own.streak, 18) / 12) })
  if thing.rarity.rank >= things.RARITY.rare.rank then
    fx.sound("chime", { to = bike, pitch = 0.25 + 0.25 * thing.rarity.rank })
    hud.feed(thing.name, { to = bike, color = thing.color })
  end
end

for _, thing in ipairs(things.LIST) do
  local is_rare = thing.rarity.rank >= things.RARITY.rare.rank
  local is_gear = thing.stack == 1
  define.pickup(thing.id:sub(#"loot:" + 1), {
    name = thing.name,
    look = {
      shape = thing.shape,
      color = thing.color,
      size = is_rare and 1.3 or 1,
      glow = 0.55,
      beam = is_rare,
      warn = 3,
    },
    mode = thing.mode or "magnet",
    radius = thing.currency and 4 or 3,
    max_radius = 10,
    -- Quest items, then rarity, then currency and stackables; the engine adds "then nearest".
    priority = thing.rarity.rank * 2 + (is_gear and 0 or 1),
    hover = is_rare and 0.4 or 0,
    flight = is_rare and 0.8 or 0.6,
    line_of_sight = true,
    height_band = 4,
    lifetime = is_rare and 120 or 60,
    can_collect = function(bike)
      return thing.rarity ~= things.RARITY.junk or not (bike.is_player and settings.get(leave_junk))
    end,
    room = bag.room,
    on_collect = function(bike, _, count)
      bag.add(bike, thing.id, count)
      celebrate(bike, thing)
    end,
  })
end

on.refuse(function(bike, pickup, code)
  local is_ours = pickup.valid and things.BY_ID[pickup.kind]
  if code == "BAG_FULL" and is_ours and world.tick >= (bike.state.quiet_until or 0) then
    bike.state.quiet_until = world.tick + 60
    hud.feed("Bag full", { to = bike, color = "#ffbe32" })
  end
end)
