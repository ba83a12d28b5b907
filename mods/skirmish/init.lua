-- Skirmish: two teams fight rounds in an arena. The shop also opens on a race's grid.

require("hunter")
require("rounds")
require("shop")
