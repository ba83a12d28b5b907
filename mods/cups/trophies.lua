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

---The storage may have been edited by hand.
---@return table<string, integer> places By their conditions.
local function won()
  local own, places = storage[race.mode], {}
  for key, place in pairs(type(own) == "table" and own or {}) do
    places[tostring(key)] = trophies.METALS[place] and place or nil
  end
  return places
end

---@param order Bike[] From the winner on.
function trophies.award(order)
  for place, bike in ipairs(order) do
    -- A place counts only if somebody was beaten.
    if bike.is_player and trophies.METALS[place] and place < #order then
      local own = won()
      own[conditions()] = math.min(own[conditions()] or place, place)
      storage[race.mode] = own
    end
  end
end

---On the cup's card in the menu.
function trophies.show()
  local places = won()
  for key, place in pairs(places) do
    local metal = trophies.METALS[place]
    hud.summary({ text = metal.name .. ": " .. key, icon = "star", color = metal.color })
  end
  if not places[conditions()] then
    hud.summary({ text = "None yet: " .. conditions(), icon = "star", color = "#3c4868" })
  end
end

return trophies
