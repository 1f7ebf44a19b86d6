// index.html: the main page.

import "../features/app/app.ts";
import { warmUpRenderer } from "../features/app/render-warm-up.ts";
import { startIdleWork } from "../state/idle-work.ts";

// The first analysis reports any failure that matters.
startIdleWork(warmUpRenderer).catch(() => {});
