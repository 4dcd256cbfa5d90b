import { serve } from "./playback.js";

serve(self);
