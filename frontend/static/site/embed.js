import { mountPlayer } from "./exhibit.js";

mountPlayer();
