-- Armour: bought in the shop, and worn until a wreck.

local worn = define.effect("armour", {
  name = "Armour",
  params = {
    share = 0.5, -- of a grenade's damage that gets through
  },

  on_hit = function(_, hit)
    if hit.tags and hit.tags.grenade then
      hit.damage = hit.damage * params("grenade:armour").share
    end
  end,
})

local LOOK = { shape = "crest", color = "#b8c4d6" }

define.item("armour", {
  name = "Armour",
  look = LOOK,
  instant = true,
  price = 650,

  can_gain = function(bike)
    return not bike:has(worn)
  end,

  on_use = function(bike)
    bike:apply(worn)
  end,
})

on.draw(function(bike)
  if bike:has(worn) then
    hud.icon({ shape = LOOK.shape, color = LOOK.color, size = 40, anchor = "bottom_left", x = 286, y = -33 })
  end
end, { effect = worn })
