import pMap from "p-map";
import type { Context } from "../app/context.ts";
import type { Connect, Journal } from "../app/ports.ts";
import { accountOf, defaultRegion, ownCredentials, roleCredentials } from "../aws/access.ts";
import { awsPorts } from "../aws/connect.ts";
import { installedEnvironment } from "../aws/installed.ts";
import { type Access, type Session, sessions } from "../aws/session.ts";
import { present } from "../model/collections.ts";
import { type Environment, type Installation, installationFrom } from "../model/installation.ts";
import { DEFAULT_LEDGER_TABLE } from "../model/names.ts";
import { skipFor } from "../model/report.ts";
import type { Options } from "./options.ts";
import { explain, placeOf } from "./result.ts";
import { ASSUMED, ownVariables, POLICY_VARIABLES } from "./settings.ts";

export const PLACES_AT_ONCE = 4;
const OPENING_MS = 60_000;

/** One region of one account, ready for the engine. */
export interface Place {
  readonly account: string;
  readonly region: string;
  readonly context: Context;
  /** What the installed functions go by, whatever the user's variables say. Absent if there are none. */
  readonly installed?: Installation;
  readonly notes: readonly string[];
}

/** The report says what the functions would log. */
const NO_JOURNAL: Journal = { log: () => undefined, count: () => undefined };

/** Each region in each account. One that cannot be opened is an error, and the others go on. */
export async function openPlaces(options: Options, toWrite: boolean): Promise<{ places: Place[]; errors: string[] }> {
  const own = ownVariables([...POLICY_VARIABLES, "LEDGER_TABLE"]);
  installationFrom(own); // a mistake here is the user's and no place's, so it is said once
  const { profile, roleArn: roles = [undefined] } = options;
  const regions = options.region ?? present([await regionFor(profile)]);
  const [first] = regions;
  if (!first) throw new Error("No AWS region. Pass --region, set AWS_REGION, or give your profile a region.");
  const credentials = await ownCredentials(profile, first).catch(
    failing(
      (cause) => `No AWS credentials (${cause}). Sign in, pass --profile, or set AWS_ACCESS_KEY_ID and its secret.`,
    ),
  );

  const outcomes = await pMap(
    roles.flatMap((role) => regions.map((region) => ({ role, region }))),
    async ({ role, region }) => {
      const assumed = role ? roleCredentials(role, credentials, { profile, region }) : credentials;
      const access = { profile, region, credentials: assumed };
      const session = sessions(access)(AbortSignal.timeout(OPENING_MS));
      let account = role;
      try {
        const wayOut = role ? "Check that you may assume the role" : "Check your credentials";
        account = await accountOf(session).catch(
          failing((cause) => `cannot sign in (${cause}). ${wayOut}, and that the region is enabled.`),
        );
        return { account, region, ...(await open(access, session, own, toWrite)) };
      } catch (error) {
        return `${placeOf({ account, region })}: ${explain(skipFor(error))}`;
      }
    },
    { concurrency: PLACES_AT_ONCE },
  );
  const opened = outcomes.filter((outcome) => typeof outcome !== "string");
  return {
    // Two roles may lead to one account.
    places: [...new Map(opened.map((place) => [placeOf(place), place])).values()],
    errors: outcomes.filter((outcome) => typeof outcome === "string"),
  };
}

/** The SDK ignores `AWS_DEFAULT_REGION`, which users of the AWS CLI have set. */
async function regionFor(profile: string | undefined): Promise<string | undefined> {
  return process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || (await defaultRegion(profile));
}

async function open(
  access: Access,
  session: Session,
  own: Environment,
  toWrite: boolean,
): Promise<Omit<Place, "account" | "region">> {
  const notes: string[] = [];
  const theirs = await installedEnvironment(session).catch((error): Environment => {
    const problem = `cannot read the installation's settings (${explain(skipFor(error))})`;
    if (POLICY_VARIABLES.every((name) => name in own)) return own;
    if (toWrite) {
      throw new Error(`${problem}. Allow lambda:GetFunctionConfiguration, or set ${POLICY_VARIABLES.join(", ")}.`);
    }
    notes.push(`${problem}, so this plan assumes the defaults and RoleTagKeys=* where your variables do not say.`);
    return ASSUMED;
  });
  if (!theirs && !("ROLE_TAG_KEYS" in own)) {
    const then = toWrite
      ? "IAM roles and users are left alone unless you set ROLE_TAG_KEYS"
      : "this plan assumes RoleTagKeys=*";
    notes.push(`TagPropagator is not installed, so ${then}.`);
  }

  const env = { ...(theirs ?? (toWrite ? {} : ASSUMED)), ...own };
  const connect = awsPorts(env, access);
  const table = env.LEDGER_TABLE || DEFAULT_LEDGER_TABLE;
  const hasLedger = await ledgerExists(connect, table);
  if (!hasLedger && toWrite) {
    throw new Error(
      `there is no ledger table ${table} to record writes in. Install TagPropagator here with sam deploy.`,
    );
  }
  if (!hasLedger) notes.push("there is no ledger, so no tag counts as written by TagPropagator.");

  const installation = installationFrom(env);
  return {
    context: { connect: hasLedger ? connect : withEmptyLedger(connect), installation, journal: NO_JOURNAL },
    installed: theirs && installationFrom(theirs),
    notes,
  };
}

/** Only a table that is not there is empty. One that cannot be read may hold anything. */
async function ledgerExists(connect: Connect, table: string): Promise<boolean> {
  try {
    await connect(AbortSignal.timeout(OPENING_MS)).ledger.stacks(["any"]);
    return true;
  } catch (error) {
    const skip = skipFor(error);
    if (skip.reason === "ledger-missing") return false;
    const wayOut = skip.reason === "denied" ? "Allow dynamodb:BatchGetItem on it." : "Try again.";
    throw new Error(`cannot read the ledger table ${table} (${explain(skip)}). ${wayOut}`);
  }
}

function withEmptyLedger(connect: Connect): Connect {
  return (signal) => {
    const ports = connect(signal);
    return { ...ports, ledger: { ...ports.ledger, recall: async () => new Map() } };
  };
}

function failing(message: (cause: string) => string): (error: unknown) => never {
  return (error) => {
    throw new Error(message(explain(skipFor(error))));
  };
}
