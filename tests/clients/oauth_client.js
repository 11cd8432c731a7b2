// The official TypeScript client, signing in by its own OAuth support.

import assert from "node:assert/strict";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/** Has the client meet a 401 at `url`, find the issuer, register, and exchange the code that `agree` gets. */
export async function signInClient(url, redirectUrl, agree, clientMetadataUrl) {
  const kept = {};
  const authProvider = {
    redirectUrl,
    clientMetadataUrl,
    clientMetadata: { client_name: "test", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => Object.assign(kept, { client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => Object.assign(kept, { tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => Object.assign(kept, { verifier }),
    redirectToAuthorization: (asked) => Object.assign(kept, { asked }),
  };
  const transport = new StreamableHTTPClientTransport(url, { authProvider });
  await assert.rejects(new Client({ name: "test", version: "1" }).connect(transport), UnauthorizedError);
  await transport.finishAuth(await agree(kept.asked));
  return { authProvider, asked: kept.asked.searchParams, token: kept.tokens.access_token };
}

export async function connect(t, url, authProvider) {
  const client = new Client({ name: "test", version: "1" });
  t.after(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(url, { authProvider }));
  return client;
}
