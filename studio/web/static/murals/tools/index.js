// Each of these modules adds its own tools. Buttons stand in this order.

import "./marking.js";
import "./picking.js";
import "./finding.js";
import "./inspecting.js";
import "./steering.js";
import "./cloning.js";
import "./finishing.js";
import "./measuring.js";
