-- The best place that a player has had in each cup, by speed class and difficulty.

local trophies = {}

trophies.METALS = {
  { name = "Gold", color = "#ffc733" },
  { name = "Silver", color = "#dfe6f0" },
  { name = "Bronze", color = "#d0834a" },
}

---@return string
local function conditions()
  return settings.get("cups:speed") .. ", " .. settings.get("base:difficulty")
end

---@param order Bike[] From the winner on.
function trophies.award(order)
  for place, bike in ipairs(order) do
    -- A place counts only if somebody was beaten.
    if bike.is_player and trophies.METALS[place] and place < #order then
      local own = storage[race.mode] or {}
      own[conditions()] = math.min(own[conditions()] or place, place)
      storage[race.mode] = own
    end
  end
end

---On the cup's card in the menu.
function trophies.show()
  for won, place in pairs(storage[race.mode] or {}) do
    local metal = trophies.METALS[place] or trophies.METALS[3]
    hud.summary({ text = metal.name .. " trophy: " .. won, icon = "star", color = metal.color })
  end
  if not (storage[race.mode] or {})[conditions()] then
    hud.summary({ text = "No trophy yet: " .. conditions(), icon = "star", color = "#3c4868" })
  end
end

return trophies
