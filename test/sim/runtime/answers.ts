import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import type { CloudFormationCustomResourceResponse as Answer } from "aws-lambda";
import { listen } from "./listen.ts";

const MAX_ANSWER_BYTES = 4096;
const answers = new Map<string, Answer | undefined>();

/** Answers as S3 does for a presigned URL, and keeps only what CloudFormation would read. */
async function receive(request: IncomingMessage): Promise<number> {
  const body = await buffer(request);
  const { method, url = "", headers } = request;
  if (method !== "PUT" || !answers.has(url) || headers["content-type"]) return 403;
  if (headers["content-length"] === undefined) return 411;
  if (body.length <= MAX_ANSWER_BYTES) answers.set(url, JSON.parse(body.toString()));
  return 200;
}

const answerEndpoint = await listen(
  createServer(async (request, response) => response.writeHead(await receive(request).catch(() => 400)).end()),
);

/** Gives `ask` a response URL, and returns what had been PUT there when it finished. */
export async function collectAnswer(ask: (url: string) => Promise<unknown>): Promise<Answer | undefined> {
  const path = `/${randomUUID()}?X-Amz-Signature=secret`;
  answers.set(path, undefined);
  await ask(answerEndpoint + path);
  const answer = answers.get(path);
  answers.delete(path);
  return answer;
}
