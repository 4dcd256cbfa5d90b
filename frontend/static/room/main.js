/** The room page. Each of the bare imports attaches one part of it. */

import "./colours/index.js"; // first, so that its marks lie under what is in hand
import "./board/layers.js";
import "./board/pointer.js";
import "./board/position.js";
import "./board/viewport.js";
import "./actions/tools.js";
import "./actions/board.js";
import "./actions/view.js";
import "./actions/selection.js";
import "./finding/index.js";
import "./actions/keyboard.js";
import "./ui/back-button.js";
import "./editing/news.js";
import "./presence/index.js";
import { render } from "preact";
import { html } from "../shared/ui.js";
import { canvas } from "./board/view.js";
import { connect } from "./session/connection.js";
import { Page } from "./ui/page.js";

render(html`<${Page} />`, /** @type {HTMLElement} */ (document.getElementById("controls")));
canvas.focus();
connect();
