// Tries the lab's text off the main thread. src/ui/lab/worker.rs has what it is asked and posts.

import start, { answerLab } from "./lab.js";
import { serve } from "./worker.js";

serve(start, answerLab);
