-- Speed classes. A faster one runs every bike's clock faster, so grip, jumps and the bots all keep up.

local CLASSES = {
  sport = define.effect("sport", { stats = { tempo = 1.4 } }),
  orbital = define.effect("orbital", { stats = { tempo = 1.9 } }),
}

local choice = define.setting("speed", {
  name = "Speed class",
  description = "Street runs at 100 km/h, Sport at 140 and Orbital at 190.",
  default = "street",
  choices = { "street", "sport", "orbital" },
  featured = true,
})

---@param bike Bike
local function tune(bike)
  local effect = CLASSES[settings.get(choice)]
  if effect and track.length > 0 then
    bike:apply(effect)
  end
end

-- A wreck loses its effects.
on.join(tune)
on.revive(tune)
on.round_start(function()
  for _, bike in ipairs(world.bikes) do
    tune(bike)
  end
end)
