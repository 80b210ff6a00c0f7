import type { CloudFormationCustomResourceEvent, Context as Invocation } from "aws-lambda";
import { answerTagger } from "../../src/app/answer-tagger.ts";
import { deadlineWithin } from "../../src/app/context.ts";
import { respond } from "../../src/aws/respond.ts";
import { context } from "../context.ts";

export async function handler(event: CloudFormationCustomResourceEvent, invocation: Invocation): Promise<void> {
  const deadline = deadlineWithin(invocation.getRemainingTimeInMillis());
  await respond(event.ResponseURL, await answerTagger(event, context, deadline));
}
