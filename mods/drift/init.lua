-- What there is to learn about riding: drifts, slipstreams, the launch, and keeping off the walls.

require("sliding")
require("bots")
require("slipstream")
require("launch")
require("walls")
