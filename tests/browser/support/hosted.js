// What the tests of the hosted desk share.

import { once } from "node:events";
import http from "node:http";
import { open, PHONE, press } from "./browser.js";

export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

/** Passes requests on to `url`, as a tunnel or a front door does. `change` may alter the answer's headers. */
export const passOn =
  (url, change = (headers) => headers) =>
  (incoming, outgoing) => {
    const onward = http.request(new URL(incoming.url, url()), { method: incoming.method, headers: incoming.headers });
    incoming.pipe(onward.on("response", (it) => it.pipe(outgoing.writeHead(it.statusCode, change(it.headers)))));
  };

export async function signedIn(t, url, viewport = PHONE) {
  const page = await open(t, url, viewport);
  await press(page, "Sign in");
  await page.locator(".calendar").waitFor();
  return page;
}
