-- Each file is one lesson, and stands alone but for the helpers in field.lua.

require("shells")
require("barrier")
require("turret")
require("tether")
require("lightning")
require("ink")
require("swap")
require("odds")
