import { mountPlayer } from "./pattern-player.js";

mountPlayer();
