-- Each body here has `fields`, which puts it in the editor's palette. None appears unless a track places it.

require("hammer")
require("gate")
require("jump_pad")
require("lava")
require("scenery")
