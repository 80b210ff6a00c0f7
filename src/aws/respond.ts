import http from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";

const ATTEMPT_MS = 3000;
const PAUSE = { firstMs: 100, atMostMs: 2000 };
const ATTEMPTS = 12;

/** PUTs a custom resource's answer. The URL is a credential, so no error here repeats it. */
export async function respond(url: string, answer: object): Promise<void> {
  const body = Buffer.from(JSON.stringify(answer));
  for (let attempt = 1; ; attempt++) {
    const status = await put(url, body).catch((error: NodeJS.ErrnoException) => error.code);
    if (typeof status === "number" && status < 300) return;
    // Lambda then runs the function again, which the Tagger's ServiceTimeout allows for.
    if (attempt === ATTEMPTS) throw new Error(`CloudFormation did not take the answer: ${status}`);
    await sleep(Math.min(PAUSE.firstMs * 2 ** (attempt - 1), PAUSE.atMostMs));
  }
}

// Not fetch, which loads a second HTTP stack at each cold start.
function put(url: string, body: Buffer): Promise<number | undefined> {
  const headers = { "content-type": "", "content-length": body.length };
  return new Promise((resolve, reject) => {
    (url.startsWith("http:") ? http : https)
      .request(url, { method: "PUT", headers, signal: AbortSignal.timeout(ATTEMPT_MS) }, (response) => {
        resolve(response.resume().statusCode);
      })
      .on("error", reject)
      .end(body);
  });
}
