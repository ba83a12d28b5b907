-- The stock game. It is an ordinary mod, and has no powers that yours lacks.

require("racing")
require("box")
require("combat")
require("wrecks")
require("surfaces")

require("items/boost")
require("items/shield")
require("items/mine")
require("items/missile")

require("themes/islands")
require("themes/canyon")
require("themes/city")
require("themes/glacier")
