-- The bag on the HUD, and labels over the drops nearby.

local bag = require("bag")
local things = require("things")

local LABEL_RANGE, MAX_LABELS, PITCH = 26, 8, 30

---@param bike Bike
local function labels(bike)
  local shown = 0
  for index, pickup in ipairs(world.pickups_near(bike.position + bike.forward * LABEL_RANGE / 2, LABEL_RANGE / 2)) do
    if shown == MAX_LABELS or index > 100 then
      return
    end
    local thing = things.BY_ID[pickup.kind]
    if thing and not thing.currency and pickup.phase == "idle" and (pickup.owner or bike) == bike then
      local text = thing.name .. (pickup.count > 1 and " ×" .. pickup.count or "")
      text = thing.mode == "vacuum" and text .. " (vacuum)" or text
      hud.text({ over = pickup.position + vec(0, 0, 1.4), size = 14, text = text, color = thing.color })
      shown = shown + 1
    end
  end
end

on.draw(function(bike)
  labels(bike)
  local counts, y = bag.contents(bike), -60
  for _, thing in ipairs(things.LIST) do
    if counts[thing.id] then
      hud.panel({ anchor = "left", x = 22, y = y, width = 76, height = PITCH - 3, opacity = 0.7 })
      hud.icon({ anchor = "left", x = 27, y = y, size = 21, shape = thing.shape, color = thing.color })
      hud.text({ anchor = "left", x = 55, y = y, size = 16, text = tostring(counts[thing.id]) })
      y = y + PITCH
    end
  end
end, { state = "has_loot" })
