import type { Context } from "../src/app/context.ts";
import { awsPorts } from "../src/aws/connect.ts";
import { cloudWatchJournal } from "../src/aws/journal.ts";
import { type Installation, installationFrom } from "../src/model/installation.ts";

export const context: Context = {
  connect: awsPorts(process.env),
  journal: cloudWatchJournal(),
  // Read during a run, so that a mistyped variable fails that run and the deploy still gets its answer.
  get installation(): Installation {
    return installationFrom(process.env);
  },
};
