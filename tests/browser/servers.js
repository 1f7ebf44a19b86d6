// HTTP servers on free loopback ports.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const PATH_PREFIX = "/some/sub/path/";
/** Omits wasm, as many static hosts do. */
const MEDIA_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export async function startServer(handleRequest) {
  const server = createServer(handleRequest);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Serves `directory` under a sub-path, and sets no header but Content-Type. */
export async function startStaticHost(directory) {
  const { origin, close } = await startServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    const file = path.startsWith(PATH_PREFIX) && join(directory, path.slice(PATH_PREFIX.length));
    const body = file && (await readFile(file).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": MEDIA_TYPES[extname(path)] ?? "text/plain" });
    response.end(body || undefined);
  });
  return { url: origin + PATH_PREFIX, close };
}
