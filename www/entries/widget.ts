// widget.js: defines <forecheck-widget>.

import "../embed/widget.ts";
