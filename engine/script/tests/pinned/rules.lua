define.bike("bike", {})
define.driver("driver", {})
define.mode("race", { freeze = 0.5 })
define.pickup("box", { pool = "base:box", respawn = 2, scatter = 6 })
