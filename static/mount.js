// The part of the loader that comes with the stories' WASM.

import { Bundle } from "./mounted.js";
import init, { Handle, styles } from "./player.js";

export { showStory } from "./player.js";

export const bundle = new Bundle({ init, Handle, styles });
