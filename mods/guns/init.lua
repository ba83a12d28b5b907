-- Three classes of bike, and a gun on its own trigger for every bike.

require("classes")
require("gun")
