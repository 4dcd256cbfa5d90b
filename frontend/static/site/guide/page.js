import { find } from "../dom.js";
import { mountGuide } from "../guide.js";

mountGuide(find("#guide", HTMLElement));
