/** Colours and the budget. This attaches them to the page. */

import "./marks.js";
import { addToSlot } from "../ui/slots.js";
import { BudgetMeter } from "./budget.js";

addToSlot("dock", BudgetMeter);
